// Watches and the ledger's view lag behind a request. These reads bring them up to it.
import { setTimeout as sleep } from "node:timers/promises";
import { holdNameOf } from "@berth/core/nodeports";
import { keyOf, namespaces, refOf, type Service, services } from "@berth/kube/objects";
import type { Context } from "../feature.ts";
import type { Observer } from "../nodeports/index.ts";

const pollMs = 5;

export async function freshenNamespace(
  { connection }: Context,
  observer: Observer,
  name: string,
  signal: AbortSignal,
): Promise<void> {
  const object = await connection.get(namespaces, { name }, { signal });
  if (object) await observer.namespaces!.reached(object.metadata.resourceVersion!, signal);
}

/** Covers all that stands between a namespace's Service and these ports, or its pool. */
export async function freshenPorts(
  context: Context,
  observer: Observer,
  { namespace, ports }: { readonly namespace: string; readonly ports: readonly number[] },
  signal: AbortSignal,
): Promise<void> {
  const { connection, ledger, namespace: holdNamespace } = context;
  const { state, range, services: watch } = observer;
  const isTeam: boolean = state.poolsOf(namespace).length > 0;
  const holders = new Set(
    ports.flatMap((port) => [...state.users(port), `${holdNamespace}/${holdNameOf(port)}`]),
  );
  const known: string[] = [...(isTeam ? state.residents(namespace) : []), ...holders];
  const before = new Map(known.map((key) => [key, watch.get(key)?.metadata.resourceVersion]));
  const [team, others] = await Promise.all([
    isTeam ? connection.list(services, { namespace, metadataOnly: true, signal }) : [],
    Promise.all([...holders].map((key) => connection.get(services, refOf(key), { signal }))),
    ledger.refresh(),
    range.get(),
    observer.namespaces && freshenNamespace(context, observer, namespace, signal),
  ]);
  const stored: Service[] = [...team, ...others.filter((each) => each !== undefined)];
  const versions = new Map(stored.map(({ metadata }) => [keyOf(metadata), metadata.resourceVersion!]));
  for (const version of versions.values()) await watch.reached(version, signal);
  // A deletion leaves no version to wait for.
  const lingers = (key: string): boolean =>
    !versions.has(key) &&
    watch.get(key) !== undefined &&
    watch.get(key)!.metadata.resourceVersion === before.get(key);
  while (known.some(lingers)) await sleep(pollMs, undefined, { signal });
}
