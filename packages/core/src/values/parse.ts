import { BerthError } from "../errors/index.ts";
import { type Block, firstOf, isAligned, type Key } from "./block.ts";
import { formatSubnet } from "./format.ts";

/** The longest text read as a value or a range. Two IPv6 addresses written in full, with a dash, take 91. */
const maxTextLength = 256;

const dot = 0x2e;
const zero = 0x30;
const colon = 0x3a;

/** Says that `input` is not `what`, and why. */
export function refusal(input: unknown, what: string, cause: string): BerthError {
  let shown: string;
  if (typeof input === "string")
    shown = JSON.stringify(input.length > 100 ? `${input.slice(0, 100)}...` : input);
  else shown = typeof input === "object" && input !== null ? "An object or a list" : String(input);
  return new BerthError("invalid", `${shown} is not ${what}: ${cause}.`);
}

/** The input without surrounding spaces, if it is text of a sane length. */
export function textOf(input: unknown, what: string): string {
  if (typeof input !== "string") throw refusal(input, what, "it must be text");
  if (input.length > maxTextLength)
    throw refusal(input, what, `it is longer than ${maxTextLength} characters`);
  const text: string = input.trim();
  if (text === "") throw refusal(input, what, "it is empty");
  return text;
}

export function parsePort(input: number | string): number {
  return typeof input === "number" && (input & 0xffff) === input && input !== 0
    ? input
    : parsePortText(input);
}

function parsePortText(input: number | string): number {
  const text: string = typeof input === "number" ? String(input) : textOf(input, "a port");
  if (/^0\d+$/.test(text)) throw refusal(input, "a port", "a leading zero could mean octal, so leave it out");
  if (/^[1-9]\d*$/.test(text) && Number(text) <= 0xffff) return Number(text);
  throw refusal(input, "a port", "a port is a whole number from 1 to 65535");
}

export function parseAddress(input: number | string): Block {
  const text: string = textOf(input, "an address");
  const key: Key | string = scanAddress(text, text.length);
  if (typeof key !== "string") return blockOf(key, 16 * key.length);
  throw refusal(text, "an address", text.includes("/") ? "it has a prefix length, so leave that out" : key);
}

/** Reads address/length and keeps any host bits. */
export function parseCidr(input: number | string): Block {
  const text: string = textOf(input, "a subnet");
  let slash: number = text.length - 1;
  while (slash >= 0 && text.charCodeAt(slash) !== 0x2f) slash--;
  if (slash < 0) throw refusal(text, "a subnet", "it has no prefix length, as the /24 in 10.0.0.0/24");
  const key: Key | string = scanAddress(text, slash);
  if (typeof key === "string") throw refusal(text, "a subnet", key);
  const length: number = scanDecimal(text, slash + 1);
  if (length >= 0 && length <= 16 * key.length) return blockOf(key, length);
  throw refusal(
    text,
    "a subnet",
    `the prefix length must be from 0 to ${16 * key.length}, with no leading zero`,
  );
}

export function parseSubnet(input: number | string): Block {
  const block: Block = parseCidr(input);
  const { key, length } = block;
  if (isAligned(key, length)) return block;
  const network: string = formatSubnet(firstOf(key, length), length);
  throw refusal(input, "a subnet", `it has host bits set; the network is ${network}`);
}

/** What lies wholly in ::ffff:0:0/96 is IPv4 in another spelling. */
function blockOf(key: Key, length: number): Block {
  if (key.length === 2) return { family: "IPv4", key, length };
  const mapped: boolean = key[5] === 0xffff && length >= 96 && key.findIndex((group) => group !== 0) === 5;
  return mapped
    ? { family: "IPv4", key: key.slice(6), length: length - 96 }
    : { family: "IPv6", key, length };
}

/** The number that ends the text, or -1. */
function scanDecimal(text: string, start: number): number {
  let number = 0;
  for (let at = start; at < text.length; at++) {
    const digit: number = text.charCodeAt(at) - zero;
    if (digit < 0 || digit > 9 || (at > start && number === 0)) return -1;
    number = number * 10 + digit;
  }
  return start < text.length ? number : -1;
}

// The scanners return a key, or the reason why there is none.

function scanAddress(text: string, end: number): Key | string {
  // The first separator tells the family.
  for (let at = 0; at < end; at++) {
    const code: number = text.charCodeAt(at);
    if (code === dot) return scanIPv4(text, 0, end);
    if (code === colon) return scanIPv6(text, end);
  }
  return "write IPv4 like 192.0.2.1 and IPv6 like 2001:db8::1";
}

function scanIPv4(text: string, start: number, end: number): Key | string {
  const shape = "IPv4 has four numbers with dots between them";
  let bits = 0;
  let dots = 0;
  let octet = -1;
  for (let at = start; at < end; at++) {
    const code: number = text.charCodeAt(at);
    if (code === dot) {
      if (octet < 0) return shape;
      bits = (bits << 8) | octet;
      octet = -1;
      dots++;
      continue;
    }
    if (code < zero || code > zero + 9) return stray(text, at);
    if (octet === 0) return "a leading zero could mean octal, so leave it out";
    octet = Math.max(octet, 0) * 10 + code - zero;
    if (octet > 255) return "each of its four numbers must be from 0 to 255";
  }
  return dots === 3 && octet >= 0 ? [bits >> 8, ((bits & 255) << 8) | octet] : shape;
}

function scanIPv6(text: string, end: number): Key | string {
  const shape = 'IPv6 has eight groups with colons between them, or fewer and one "::"';
  const key: Key = [0, 0, 0, 0, 0, 0, 0, 0];
  let groups = 0;
  let gap = -1;
  let at = 0;
  if (text.charCodeAt(0) === colon && text.charCodeAt(1) === colon) {
    gap = 0;
    at = 2;
  }
  while (at < end) {
    const start: number = at;
    let group = 0;
    let code = 0;
    for (; at < end; at++) {
      code = text.charCodeAt(at);
      const digit: number = hexDigit(code);
      if (digit < 0) break;
      group = (group << 4) | digit;
    }
    if (code === dot) {
      const tail: Key | string = scanIPv4(text, start, end);
      if (typeof tail === "string") return tail;
      key[groups++] = tail[0]!;
      key[groups++] = tail[1]!;
      break;
    }
    if (at < end && code !== colon) return stray(text, at);
    if (at === start) return shape;
    if (at - start > 4) return "a group has at most four hexadecimal digits";
    key[groups++] = group;
    if (at === end) break;
    if (++at === end) return shape;
    if (text.charCodeAt(at) === colon) {
      if (gap >= 0) return shape;
      gap = groups;
      at++;
    }
  }
  if (gap < 0) return groups === 8 ? key : shape;
  if (groups > 7) return shape;
  for (let from = groups - 1, to = 7; from >= gap; from--, to--) {
    key[to] = key[from]!;
    key[from] = 0;
  }
  return key;
}

function hexDigit(code: number): number {
  if (code >= zero && code <= zero + 9) return code - zero;
  const letter: number = (code | 0x20) - 0x61;
  return letter >= 0 && letter < 6 ? letter + 10 : -1;
}

function stray(text: string, at: number): string {
  if (text[at] === "%") return "a zone means something on one host only, so leave it out";
  return `${JSON.stringify(text[at])} does not belong at position ${at + 1}`;
}
