import type { ForwardSpec } from "@berth/client";
import { type Command, InvalidArgumentError } from "commander";
import { parseDuration, repeatable, wholeNumber } from "../flags.ts";
import { type AddCommand, lazily } from "./command.ts";

type Protocols = NonNullable<ForwardSpec["protocols"]>;

function target(text: string): ForwardSpec["target"] {
  const [, service, port] = /^([^:/]+):([^:]+)$/.exec(text.trim()) ?? [];
  if (!service || !port)
    throw new InvalidArgumentError(
      "Give SERVICE:PORT. The Service is in the forward's namespace, which -n sets.",
    );
  return { service, port: /^\d+$/.test(port) ? Number(port) : port };
}

function protocolList(text: string, earlier: Protocols = []): Protocols {
  const names: string[] = text.split(",").map((name) => name.trim().toUpperCase());
  if (!names.every((name) => name === "TCP" || name === "UDP"))
    throw new InvalidArgumentError("Give tcp, udp or tcp,udp.");
  return [...new Set([...earlier, ...names])];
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
    .option("--port <port>", "this outside port (default: any free one)", wholeNumber)
    .option("--protocol <list>", "tcp, udp or tcp,udp (default: tcp)", protocolList)
    .option("--proxy-decode", "clients send a PROXY header")
    .option("--proxy-encode", "send the Service a PROXY header")
    .option("--wait <time>", "wait this long for it to be ready, and exit 1 if it is not", parseDuration)
    .option("--dry-run", "show which port would be given, and change nothing")
    .action(lazily(async () => (await import("../api/forwards.ts")).add));
  forward
    .command("remove")
    .description("take forwards off their back end and free their ports")
    .argument("<name...>", "the forwards")
    .option("--force", "free the port even if the back end cannot be reached")
    .action(lazily(async () => (await import("../api/forwards.ts")).remove));
  forward
    .command("list")
    .summary("list forwards")
    .description(
      "List forwards, in every namespace you may see unless -n names one. -o value prints only the ports.",
    )
    .option("--pool <name>", "only forwards on this pool")
    .option("-A, --all-namespaces", "ignore -n")
    .action(lazily(async () => (await import("../api/forwards.ts")).list));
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
    .action(lazily(async () => (await import("../api/forward-import.ts")).runImport));
};
