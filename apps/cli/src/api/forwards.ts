import type { BerthClient, ForwardReport, ForwardSpec } from "@berth/client";
import type { GlobalFlags } from "../flags.ts";
import { lines, printable, printer, table } from "../output.ts";
import { connectApi } from "./connect.ts";
import { filterOf, type ListFlags } from "./list-flags.ts";

interface AddFlags extends GlobalFlags {
  readonly pool: string;
  readonly to: ForwardSpec["target"];
  readonly port?: number;
  readonly protocol?: ForwardSpec["protocols"];
  readonly proxyDecode?: boolean;
  readonly proxyEncode?: boolean;
  readonly wait?: number;
  readonly dryRun?: boolean;
}

function connectAt({ endpoint, nodePort, port }: ForwardReport): string {
  if (nodePort === undefined) return endpoint ?? `<ingress>:${port}`;
  return endpoint?.endsWith(`:${nodePort}`)
    ? endpoint
    : [endpoint ?? [], `<node>:${nodePort}`].flat().join(",");
}

function forwardTable(forwards: readonly ForwardReport[]): string {
  const rows: string[][] = forwards.map((forward) => {
    const { namespace, name, pool, port, protocols, target: to, ready, reason } = forward;
    return [
      namespace,
      name,
      pool,
      `${port}/${protocols.join(",")}`,
      `${to.service}:${to.port}`,
      connectAt(forward),
      ready ? "True" : `False (${reason})`,
    ];
  });
  return table([["NAMESPACE", "NAME", "POOL", "PORT", "TARGET", "CONNECT", "READY"], ...rows]);
}

async function whenReady(client: BerthClient, first: ForwardReport, seconds: number): Promise<ForwardReport> {
  let forward: ForwardReport = first;
  for (const deadline: number = Date.now() + seconds * 1000; !forward.ready && Date.now() < deadline;) {
    await new Promise((resolve) => setTimeout(resolve, 250));
    forward = (await client.forwards.get(first.namespace, first.name)) ?? forward;
  }
  return forward;
}

export async function add(flags: AddFlags, name: string): Promise<void> {
  const {
    pool,
    port,
    protocol: protocols,
    to,
    proxyDecode: decode,
    proxyEncode: encode,
    wait,
    dryRun,
  } = flags;
  const print = printer<ForwardReport>(flags, {
    table: (one) => forwardTable([one]),
    value: (one) => lines([one.port]),
  });
  const spec: ForwardSpec = {
    pool,
    port,
    protocols,
    target: to,
    proxyProtocol: decode || encode ? { decode, encode } : undefined,
  };
  const { client, namespace } = await connectApi(flags);
  const added: ForwardReport = await client.forwards.put(namespace, name, spec, { dryRun });
  const forward: ForwardReport = dryRun ? added : await whenReady(client, added, wait ?? 0);
  await print(forward);
  if (dryRun) console.error("Dry run: nothing was forwarded.");
  else if (!forward.ready) {
    console.error(`Not ready: ${printable(forward.message)}`);
    if (wait !== undefined) process.exitCode = 1;
  }
}

export async function remove(flags: GlobalFlags & { force?: boolean }, names: string[]): Promise<void> {
  const { client, namespace } = await connectApi(flags);
  for (const name of names) {
    const existed: boolean =
      flags.force || (await client.forwards.get(namespace, name).then(Boolean, () => true));
    await (flags.force ? client.forwards.abandon(namespace, name) : client.forwards.delete(namespace, name));
    console.error(existed ? `Removed ${namespace}/${name}.` : `There was no forward ${namespace}/${name}.`);
  }
}

export async function list(flags: ListFlags): Promise<void> {
  const print = printer<{ items: ForwardReport[] }>(flags, {
    table: ({ items }) => (items.length > 0 ? forwardTable(items) : ""),
    value: ({ items }) => lines(items.map(({ port }) => port)),
  });
  const { client } = await connectApi(flags);
  const items: ForwardReport[] = await client.forwards.list(filterOf(flags));
  if (items.length === 0) console.error("No forwards.");
  await print({ items });
}
