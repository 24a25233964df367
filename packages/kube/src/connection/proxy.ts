import { BlockList, isIP, isIPv6 } from "node:net";
import { isLoopback } from "@berth/core/loopback";

const familyOf = (address: string): "ipv4" | "ipv6" => (isIPv6(address) ? "ipv6" : "ipv4");

/** An entry of NO_PROXY is `*`, a CIDR, or an address or domain with an optional port. */
function exempts(entry: string, host: string, port: string): boolean {
  const [, network = "", length] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  if (isIP(network) && Number(length) <= (isIPv6(network) ? 128 : 32)) {
    const range = new BlockList();
    range.addSubnet(network, Number(length), familyOf(network));
    return range.check(host, familyOf(host));
  }
  const [, name = entry, only = port] = (isIP(entry) ? null : /^\[?(.+?)\]?(?::(\d+))?$/.exec(entry)) ?? [];
  const suffix: string = name.replace(/^(\*?\.)?/, ".");
  return entry === "*" || (only === port && (host === name || host.endsWith(suffix)));
}

/** The proxy that the environment names for a server, by kubectl's rules. Those allow CIDRs in NO_PROXY. */
export function proxyFor(server: string, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const { protocol, hostname, port } = new URL(server);
  const isTls: boolean = protocol === "https:";
  const host: string = hostname.replace(/^\[|\]$/g, "");
  const setting = (name: string): string => env[name] || env[name.toLowerCase()] || "";
  const proxy: string = setting(isTls ? "HTTPS_PROXY" : "HTTP_PROXY");
  const exemptions: string[] =
    setting("NO_PROXY")
      .toLowerCase()
      .match(/[^\s,]+/g) ?? [];
  if (!proxy || isLoopback(host)) return undefined;
  if (exemptions.some((entry) => exempts(entry, host, port || (isTls ? "443" : "80")))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}
