// ingress-nginx's entries for TCP and UDP services: an outside port, and `namespace/service:port[:PROXY[:PROXY]]`.
import type { ForwardSpec, Protocol } from "../resources/index.ts";

/** Where an entry leads. */
export interface StreamTarget extends Pick<ForwardSpec, "target" | "proxyProtocol"> {
  readonly namespace: string;
}

/** The ports that ingress-nginx keeps for itself. It skips entries on them, for either protocol. */
export const skippedPorts: ReadonlyMap<number, string> = new Map([
  [80, "HTTP"],
  [442, "the TLS passthrough proxy"],
  [443, "HTTPS"],
  [8181, "the default server"],
  [10_245, "the profiler"],
  [10_246, "the status page"],
  [10_247, "stream configuration"],
  [10_254, "health checks and metrics"],
]);

/** Reads a port as ingress-nginx does, so `053` is 53. Undefined if it is none. */
export function parseStreamPort(text: string): number | undefined {
  const port: number = /^\+?\d+$/.test(text) ? Number(text) : 0;
  return port >= 1 && port <= 65_535 ? port : undefined;
}

/** Undefined if ingress-nginx could not follow the text. The names in it are not checked further. */
export function parseStreamTarget(text: string, protocol: Protocol = "TCP"): StreamTarget | undefined {
  const match: RegExpExecArray | null = /^([^\s/:]+)\/([^\s/:]+):([^\s:]+)(:.*)?$/.exec(text);
  if (!match) return undefined;
  const [, namespace = "", service = "", port = "", rest = ""] = match;
  const flags: string[] = protocol === "TCP" ? rest.toUpperCase().split(":").slice(1) : [];
  const decode: boolean = flags[0] === "PROXY";
  const encode: boolean = flags[1] === "PROXY" && flags.length === 2;
  return {
    namespace,
    target: { service, port: parseStreamPort(port) ?? port },
    ...((decode || encode) && { proxyProtocol: { ...(decode && { decode }), ...(encode && { encode }) } }),
  };
}

/** The one spelling of a target. Two entries lead to the same place if their spellings are equal. */
export function formatStreamTarget(
  { namespace, target, proxyProtocol }: StreamTarget,
  protocol: Protocol = "TCP",
): string {
  const { decode, encode } = (protocol === "TCP" && proxyProtocol) || {};
  const flags: string = `:${decode ? "PROXY" : ""}:${encode ? "PROXY" : ""}`.replace(/:+$/, "");
  return `${namespace}/${target.service}:${target.port}${flags}`;
}
