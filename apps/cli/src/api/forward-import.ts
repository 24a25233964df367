import { BerthError, errorCodes, messageOf } from "@berth/core/errors";
import { type Forward, objectName, parse } from "@berth/core/resources";
import { importForwards, type ImportOptions, type Source } from "@berth/forward/import";
import { connect, type Connection } from "@berth/kube/connection";
import { type ConfigMap, configMaps, keyOf, type Ref, refOf } from "@berth/kube/objects";
import { describeProblem, readManifests } from "@berth/manifests";
import type { GlobalFlags } from "../flags.ts";
import { printable, printer, yamlDocuments } from "../output.ts";
import { connectApi } from "./connect.ts";

interface ImportFlags extends GlobalFlags, ImportOptions {
  readonly filename?: string[];
  readonly add?: boolean;
}

async function fromFiles(paths: readonly string[]): Promise<Source[]> {
  const { manifests, problems } = await readManifests(paths);
  if (problems.length > 0) throw new BerthError("invalid", problems.map(describeProblem).join("\n"));
  return manifests.map((manifest) => ({
    object: manifest.object,
    where: (field) => `${manifest.file}:${manifest.lineOf(field)}`,
  }));
}

async function fromCluster({
  kubeconfig,
  context,
  namespace = "ingress-nginx",
  tcpConfigMap,
  udpConfigMap,
}: ImportFlags): Promise<Source[]> {
  const connection: Connection = await connect({ kubeconfig, context });
  const get = async (ref: Ref): Promise<ConfigMap> => {
    const found: ConfigMap | undefined = await connection.get(configMaps, ref);
    if (found) return found;
    throw new BerthError(
      "invalid",
      `There is no ConfigMap ${keyOf(ref)}. Check its name, and the namespace of -n.`,
    );
  };
  try {
    const named: Ref[] = [tcpConfigMap, udpConfigMap].flatMap((key) =>
      key ? { namespace, ...refOf(key) } : [],
    );
    const found: ConfigMap[] = await (named.length > 0
      ? Promise.all(named.map(get))
      : connection.list(configMaps, { namespace }));
    return found.map((object) => ({
      object: { ...object, kind: "ConfigMap" },
      where: () => `ConfigMap ${keyOf(object.metadata)}`,
    }));
  } finally {
    connection.close();
  }
}

/** All at once, so that a git back end makes few commits. Returns the refusals. */
async function addAll(flags: ImportFlags, forwards: readonly Forward[]): Promise<string[]> {
  const { client } = await connectApi(flags);
  const refusals: string[] = [];
  await Promise.all(
    forwards.map(({ metadata, spec }) =>
      client.forwards.put(metadata.namespace!, metadata.name, spec).catch((error: unknown) => {
        if (!(error instanceof BerthError) || errorCodes[error.code].status >= 500) throw error;
        refusals.push(`${keyOf(metadata)}: ${messageOf(error)}`);
      }),
    ),
  );
  console.error(`Added ${forwards.length - refusals.length} of ${forwards.length} forwards.`);
  return refusals;
}

export async function runImport(flags: ImportFlags): Promise<void> {
  parse(objectName("A pool."), flags.pool, "--pool");
  const print = printer<{ apiVersion: "v1"; kind: "List"; items: Forward[] }>(flags, {
    yaml: yamlDocuments,
  });
  const { forwards, problems } = importForwards(
    await (flags.filename ? fromFiles(flags.filename) : fromCluster(flags)),
    flags,
  );
  if (forwards.length + problems.length === 0) {
    throw new BerthError(
      "not-found",
      "Found no ingress-nginx entries. Name their place with -f, -n, --tcp-config-map or --udp-config-map.",
    );
  }
  await print({ apiVersion: "v1", kind: "List", items: forwards });
  if (flags.add) problems.push(...(await addAll(flags, forwards)));
  for (const problem of problems) console.error(`Left out: ${printable(problem)}`);
  if (problems.length > 0) process.exitCode = 1;
}
