import type { BerthClient, ForwardReport, ForwardSpec } from "@berth/client";
import { type Command, InvalidArgumentError } from "commander";
import { connectApi } from "../api.ts";
import { parseDuration } from "../duration.ts";
import { type AddCommand, type GlobalFlags, repeatable } from "../flags.ts";
import { lines, printable, printer, table } from "../output.ts";

type Protocols = NonNullable<ForwardSpec["protocols"]>;

interface AddFlags extends GlobalFlags {
  readonly pool: string;
  readonly to: ForwardSpec["target"];
  readonly port?: number;
  readonly protocol?: Protocols;
  readonly proxyDecode?: boolean;
  readonly proxyEncode?: boolean;
  readonly wait?: number;
  readonly dryRun?: boolean;
}

function target(text: string): ForwardSpec["target"] {
  const [, service, port] = /^([^:/]+):([^:]+)$/.exec(text.trim()) ?? [];
  if (!service || !port)
    throw new InvalidArgumentError(
      "Give SERVICE:PORT. The Service is in the forward's namespace, which -n sets.",
    );
  return { service, port: /^\d+$/.test(port) ? Number(port) : port };
}

function portNumber(text: string): number {
  if (!/^\d+$/.test(text.trim())) throw new InvalidArgumentError("Give a port number.");
  return Number(text);
}

function protocolList(text: string, earlier: Protocols = []): Protocols {
  const names: string[] = text.split(",").map((name) => name.trim().toUpperCase());
  if (!names.every((name) => name === "TCP" || name === "UDP"))
    throw new InvalidArgumentError("Give tcp, udp or tcp,udp.");
  return [...new Set([...earlier, ...names])];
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

async function add(name: string, _: unknown, command: Command): Promise<void> {
  const flags = command.optsWithGlobals<AddFlags>();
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

async function remove(names: string[], _: unknown, command: Command): Promise<void> {
  const flags = command.optsWithGlobals<GlobalFlags & { force?: boolean }>();
  const { client, namespace } = await connectApi(flags);
  const removeOne = async (name: string): Promise<void> => {
    const existed: boolean =
      flags.force || (await client.forwards.get(namespace, name).then(Boolean, () => true));
    await (flags.force ? client.forwards.abandon(namespace, name) : client.forwards.delete(namespace, name));
    console.error(existed ? `Removed ${namespace}/${name}.` : `There was no forward ${namespace}/${name}.`);
  };
  for (const name of names) await removeOne(name);
}

async function list(_: unknown, command: Command): Promise<void> {
  const flags = command.optsWithGlobals<GlobalFlags & { pool?: string; allNamespaces?: boolean }>();
  const print = printer<{ items: ForwardReport[] }>(flags, {
    table: ({ items }) => (items.length > 0 ? forwardTable(items) : ""),
    value: ({ items }) => lines(items.map(({ port }) => port)),
  });
  const { client } = await connectApi(flags);
  const items: ForwardReport[] = await client.forwards.list({
    namespace: flags.allNamespaces ? undefined : flags.namespace,
    pool: flags.pool,
  });
  if (items.length === 0) console.error("No forwards.");
  await print({ items });
}

export const forwardCommand: AddCommand = (program) => {
  const forward: Command = program.command("forward").description("open TCP and UDP ports on an ingress");
  forward
    .command("add")
    .summary("claim a port and route it to a Service")
    .description(
      "Claim a port, route it to a Service, and print where to connect. -o value prints only the port.",
    )
    .argument("<name>", "the forward's name")
    .requiredOption("--pool <name>", "a Port pool with a back end")
    .requiredOption(
      "--to <service:port>",
      "a Service in the namespace, and its port by number or name",
      target,
    )
    .option("--port <port>", "this outside port (default: any free one)", portNumber)
    .option("--protocol <list>", "tcp, udp or tcp,udp (default: tcp)", protocolList)
    .option("--proxy-decode", "clients send a PROXY header")
    .option("--proxy-encode", "send the Service a PROXY header")
    .option("--wait <time>", "wait this long for it to be ready, and exit 1 if it is not", parseDuration)
    .option("--dry-run", "show which port would be given, and change nothing")
    .action(add);
  forward
    .command("remove")
    .description("take forwards off their back end and free their ports")
    .argument("<name...>", "the forwards")
    .option("--force", "free the port even if the back end cannot be reached")
    .action(remove);
  forward
    .command("list")
    .summary("list forwards")
    .description(
      "List forwards, in every namespace you may see unless -n names one. -o value prints only the ports.",
    )
    .option("--pool <name>", "only forwards on this pool")
    .option("-A, --all-namespaces", "ignore -n")
    .action(list);
  forward
    .command("import")
    .summary("turn ingress-nginx entries into Forward resources")
    .description(
      "Print a Forward, on the same port, for each entry of ingress-nginx's ConfigMaps or HelmRelease. " +
        "Reads the files of -f, or else the cluster's ConfigMaps in the namespace of -n (default: ingress-nginx).",
    )
    .requiredOption("--pool <name>", "the pool that the Forwards name")
    .option("-f, --filename <path>", "a file or folder, or - for standard input; repeatable", repeatable)
    .option(
      "--tcp-config-map <[namespace/]name>",
      "the ConfigMap of TCP services (default: any with tcp in its name)",
    )
    .option(
      "--udp-config-map <[namespace/]name>",
      "the ConfigMap of UDP services (default: any with udp in its name)",
    )
    .option("--add", "also add each forward through Berth's API, for a server with no cluster resources")
    .action(async (_: unknown, command: Command) => {
      const { importForwardsCommand } = await import("./forward-import.ts");
      await importForwardsCommand(command.optsWithGlobals());
    });
};
