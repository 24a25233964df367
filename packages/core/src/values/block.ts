export type Family = "IPv4" | "IPv6";

/**
 * A port or an address as 16-bit groups, the highest first: one for a port, two for IPv4, eight for IPv6.
 * Small integers keep BigInt off the allocator's common paths.
 */
export type Key = number[];

/** The keys that share the first `length` bits of `key`. Every value is one; a port or an address has all bits fixed. */
export interface Block {
  readonly family: Family | "Port";
  readonly key: Key;
  readonly length: number;
}

/** How many bits a key has. */
export const widths: Readonly<Record<Family | "Port", number>> = { Port: 16, IPv4: 32, IPv6: 128 };

/** The bits of one group that lie past a prefix. */
function hostBits(group: number, length: number): number {
  const fixed: number = length - 16 * group;
  return fixed >= 16 ? 0 : fixed <= 0 ? 0xffff : 0xffff >> fixed;
}

/** The first key with this prefix. */
export function firstOf(key: Key, length: number): Key {
  const first: Key = key.slice();
  for (let group = length >> 4; group < key.length; group++) first[group]! &= ~hostBits(group, length);
  return first;
}

export function copyKey(source: Key, target: Key): void {
  for (let group = 0; group < source.length; group++) target[group] = source[group]!;
}

/** Whether the key is the first with its prefix. */
export function isAligned(key: Key, length: number): boolean {
  for (let group = length >> 4; group < key.length; group++) {
    if (key[group]! & hostBits(group, length)) return false;
  }
  return true;
}

/** Orders two keys by their first `length` bits. */
export function compareKeys(a: Key, b: Key, length: number): number {
  const whole: number = length >> 4;
  for (let group = 0; group < whole; group++) {
    if (a[group] !== b[group]) return a[group]! - b[group]!;
  }
  const rest: number = 16 - (length & 15);
  return rest === 16 ? 0 : (a[whole]! >> rest) - (b[whole]! >> rest);
}

/** Moves `key` to the start of the next block of this length. After the last block it wraps to zero and returns false. */
export function advance(key: Key, length: number): boolean {
  for (let group = key.length - 1; group >= 0; group--) {
    key[group] = ((key[group]! | hostBits(group, length)) + 1) & 0xffff;
    if (key[group] !== 0) return true;
  }
  return false;
}

export function keyToInteger(key: Key): bigint {
  return key.reduce((sum, group) => (sum << 16n) | BigInt(group), 0n);
}

export function integerToKey(family: Family | "Port", integer: bigint): Key {
  const key: Key = [];
  for (let shift = widths[family] - 16; shift >= 0; shift -= 16) {
    key.push(Number((integer >> BigInt(shift)) & 0xffffn));
  }
  return key;
}
