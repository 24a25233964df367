import { createReadStream, readdirSync, readFileSync, type BigIntStats, statSync } from "node:fs";
import { join } from "node:path";
import { getSystemErrorMap } from "node:util";
import { BerthError, messageOf } from "@berth/core/errors";
import { manifestLimits, mebibytes } from "./limits.ts";
import type { ManifestProblem, Manifests } from "./manifest.ts";
import { type Input, parseInputs } from "./parse.ts";

export interface ReadOptions {
  /** What the path `-` reads. Default: this process's standard input. */
  readonly stdin?: AsyncIterable<Uint8Array | string>;
}

/** The name under which standard input is reported. */
export const stdinName = "<stdin>";

const manifestName = /\.(ya?ml|json)$/i;

/**
 * Reads files, folders and `-`. A folder is read with its subfolders in name order, without hidden entries and
 * node_modules. Each file is read once, however many paths lead to it. Bad input is a problem, never a throw.
 */
export async function readManifests(
  paths: readonly string[],
  { stdin }: ReadOptions = {},
): Promise<Manifests> {
  const inputs: (Input | ManifestProblem)[] = [];
  const decoder = new TextDecoder();
  const seen = new Set<string>();
  let total = 0;

  function add(file: string, bytes: Uint8Array, found: boolean): void {
    inputs.push({ file, text: decoder.decode(bytes), found });
  }

  function charge(bytes: number, inFile: number): void {
    const { fileBytes, totalBytes } = manifestLimits;
    if (inFile > fileBytes)
      throw new BerthError("too-large", `is over the limit of ${mebibytes(fileBytes)} a file`);
    total += bytes;
    if (total > totalBytes)
      throw new BerthError("too-large", `takes the input over ${mebibytes(totalBytes)} in all`);
  }

  async function drain(stream: AsyncIterable<Uint8Array | string>): Promise<Uint8Array> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of stream) {
      const bytes: Uint8Array = typeof chunk === "string" ? Buffer.from(chunk) : chunk;
      charge(bytes.length, (size += bytes.length));
      chunks.push(bytes);
    }
    return Buffer.concat(chunks);
  }

  async function visit(path: string, found: boolean): Promise<void> {
    try {
      if (path === "-") return add(stdinName, await drain(stdin ?? process.stdin), false);
      const stats: BigIntStats | undefined = statSync(path, {
        bigint: true,
        throwIfNoEntry: !found || manifestName.test(path),
      });
      if (!stats) return;
      if (!stats.isDirectory()) {
        if (found && !(stats.isFile() && manifestName.test(path))) return;
        if (!stats.isFile()) return add(path, await drain(createReadStream(path)), false);
      }
      const identity = `${stats.dev} ${stats.ino}`;
      if (seen.has(identity)) return;
      seen.add(identity);
      if (stats.isFile()) {
        charge(Number(stats.size), Number(stats.size));
        return add(path, readFileSync(path), found);
      }
      for (const name of readdirSync(path).toSorted()) {
        if (!name.startsWith(".") && name !== "node_modules") await visit(join(path, name), true);
      }
    } catch (error) {
      const cause: string | undefined = getSystemErrorMap().get((error as { errno: number }).errno)?.[1];
      inputs.push({ file: path === "-" ? stdinName : path, message: cause ?? messageOf(error) });
    }
  }

  for (const path of new Set(paths)) await visit(path, false);
  return parseInputs(inputs);
}
