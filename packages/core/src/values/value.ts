import { type Block, firstOf } from "./block.ts";
import { formatAddress, formatSubnet } from "./format.ts";
import { parseAddress, parseCidr, parsePort, parseSubnet, refusal, textOf } from "./parse.ts";

export type ValueType = "Port" | "NodePort" | "Address" | "Subnet";

/** A port is a number. An address or a subnet is a string. */
export type Value = number | string;

export function isPortType(type: ValueType): type is "Port" | "NodePort" {
  return type === "Port" || type === "NodePort";
}

/** Reads any accepted spelling of a value into bits. */
export function parseValue(type: ValueType, input: number | string): Block {
  if (isPortType(type)) return { family: "Port", key: [parsePort(input)], length: 16 };
  return type === "Address" ? parseAddress(input) : parseSubnet(input);
}

export function formatValue(type: ValueType, { key, length }: Block): Value {
  if (isPortType(type)) return key[0]!;
  return type === "Address" ? formatAddress(key) : formatSubnet(key, length);
}

/**
 * The one spelling of a value: a number for a port, RFC 5952 for an IPv6 address, a CIDR for a subnet.
 * An IPv4-mapped address such as ::ffff:192.0.2.1 is the IPv4 address, so that it cannot have two holders.
 */
export function canonical(type: ValueType, input: number | string): Value {
  return formatValue(type, parseValue(type, input));
}

/** Reads a value whose type only its form tells. */
export function readValue(input: string): { type: "Port" | "Address" | "Subnet"; value: Value } {
  const what = "a port, an address or a subnet";
  const text: string = textOf(input, what);
  if (!/^\d+$|[.:]/.test(text)) throw refusal(text, what, "write it like 8080, 192.0.2.1 or 10.0.0.0/24");
  const type = text.includes("/") ? "Subnet" : /[.:]/.test(text) ? "Address" : "Port";
  return { type, value: canonical(type, text) };
}

/** The family of a canonical value. Ports have none. */
export function familyOf(value: Value): "IPv4" | "IPv6" | undefined {
  if (typeof value === "number") return undefined;
  return value.includes(":") ? "IPv6" : "IPv4";
}

/** The canonical subnet that a CIDR lies in. Kubernetes accepts 10.0.0.1/24 in older fields, and means 10.0.0.0/24. */
export function maskSubnet(cidr: string): string {
  const { key, length } = parseCidr(cidr);
  return formatSubnet(firstOf(key, length), length);
}
