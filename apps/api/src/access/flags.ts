import { lookup } from "node:dns/promises";
import { BerthError } from "@berth/core/errors";
import { isLoopback } from "@berth/core/loopback";
import { type Command, InvalidArgumentError } from "commander";
import type { Authenticator } from "./credentials.ts";
import { FollowedFiles } from "./followed-files.ts";
import type { AccessOptions } from "./register.ts";
import type { ThrottleLimits } from "./throttle.ts";
import { openKeyPair } from "./tls.ts";
import { parseTokens } from "./token-file.ts";

export interface AccessFlags extends Partial<ThrottleLimits> {
  readonly tokens?: string;
  readonly tokenAudience?: string;
  readonly tlsCertFile?: string;
  readonly tlsKeyFile?: string;
}

export const defaultLimits: ThrottleLimits = { rateLimit: 50_000, maxInFlight: 10_000 };

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
}

export function addAccessFlags(program: Command): Command {
  return program
    .option("--tokens <file>", "a YAML list of {token, namespaces}; reloaded when it changes")
    .option("--token-audience <name>", "accept only cluster tokens made for this audience")
    .option("--tls-cert-file <file>", "serve HTTPS with this PEM certificate chain; reloaded when it changes")
    .option("--tls-key-file <file>", "the certificate's PEM key")
    .option("--rate-limit <n>", "requests a second for each caller", wholeNumber, defaultLimits.rateLimit)
    .option(
      "--max-in-flight <n>",
      "requests served at once; one caller may have half",
      wholeNumber,
      defaultLimits.maxInFlight,
    );
}

/**
 * Reads the files that the flags name. `address` is what to listen on: `host` resolved, so that the address checked
 * is the address used. `reviewer` checks cluster tokens.
 */
export async function loadAccess(
  { tokens, tlsCertFile, tlsKeyFile, rateLimit, maxInFlight }: AccessFlags,
  host: string,
  reviewer?: Authenticator,
): Promise<AccessOptions & { readonly address: string }> {
  const { address } = await lookup(host, { order: "ipv4first" }).catch((cause: unknown) => {
    throw new BerthError("invalid", `--listen names the host "${host}", which has no address.`, { cause });
  });
  if (tokens === undefined && !reviewer && !isLoopback(address)) {
    throw new BerthError(
      "invalid",
      `Listening on ${host} would let anyone who can reach it change claims. Give --tokens, or listen on 127.0.0.1.`,
    );
  }
  if ((tlsCertFile === undefined) !== (tlsKeyFile === undefined)) {
    throw new BerthError("invalid", "Give both --tls-cert-file and --tls-key-file, or neither.");
  }
  return {
    address,
    reviewer,
    limits: {
      rateLimit: rateLimit ?? defaultLimits.rateLimit,
      maxInFlight: maxInFlight ?? defaultLimits.maxInFlight,
    },
    tokens:
      tokens === undefined
        ? undefined
        : await FollowedFiles.open([tokens], (text) => parseTokens(tokens, text)),
    tls: tlsCertFile === undefined ? undefined : await openKeyPair(tlsCertFile, tlsKeyFile!),
  };
}
