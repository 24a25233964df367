// The allocator's rules, written the slow and plain way.
import fc from "fast-check";
import { formatRange, rangeOf, type Range, type Value, type ValueType } from "../../src/values/index.ts";

/** 512 cells that a test plays in. A cell is one port or address, or a subnet of 2^shift addresses. */
export interface Field {
  type: ValueType;
  family: Range["family"];
  origin: bigint;
  shift: number;
}

export const cells = 512;

/** Placed over page, group and word borders, and at both ends of each family. */
export const fields: Field[] = [
  { type: "Port", family: "Port", origin: 1n, shift: 0 },
  { type: "NodePort", family: "Port", origin: 0x7f00n, shift: 0 },
  { type: "Port", family: "Port", origin: 0xfe00n, shift: 0 },
  { type: "Address", family: "IPv4", origin: 0x0a00_ff00n, shift: 0 },
  { type: "Address", family: "IPv4", origin: 0xffff_fe00n, shift: 0 },
  { type: "Address", family: "IPv6", origin: (0x2001_0db9n << 96n) - 256n, shift: 0 },
  { type: "Address", family: "IPv6", origin: (1n << 128n) - 512n, shift: 0 },
  { type: "Subnet", family: "IPv4", origin: 0x0a00_ff00n, shift: 0 },
  { type: "Subnet", family: "IPv4", origin: 0x0a80_0000n, shift: 8 },
  { type: "Subnet", family: "IPv4", origin: 0n, shift: 23 },
  { type: "Subnet", family: "IPv6", origin: 0xfd00n << 112n, shift: 61 },
  { type: "Subnet", family: "IPv6", origin: 0xfd00n << 112n, shift: 93 },
  { type: "Subnet", family: "IPv6", origin: (1n << 128n) - 512n, shift: 0 },
];

export const widthOf = (field: Field) => ({ Port: 16, IPv4: 32, IPv6: 128 })[field.family];
export const addressAt = (field: Field, cell: number) => field.origin + (BigInt(cell) << BigInt(field.shift));
export const overlap = (a: Range, b: Range) => a.first <= b.last && b.first <= a.last;

/** The value of 2^bits addresses around an address. */
export function valueAt(field: Field, address: bigint, bits: number): Value {
  if (field.family === "Port") return Number(address);
  const first = (address >> BigInt(bits)) << BigInt(bits);
  const text = formatRange({ family: field.family, first, last: first });
  return field.type === "Address" ? text : `${text}/${widthOf(field) - bits}`;
}

const cell = fc.noBias(fc.nat(cells - 1));

export function values(field: Field): fc.Arbitrary<Value> {
  if (field.type !== "Subnet") return cell.map((at) => valueAt(field, addressAt(field, at), 0));
  const { shift } = field;
  const bits = fc.oneof(
    { weight: 30, arbitrary: fc.integer({ min: shift, max: shift + 4 }) },
    { weight: 8, arbitrary: fc.nat(shift) },
    { weight: 1, arbitrary: fc.nat(widthOf(field)) },
  );
  const inside = fc.bigInt(0n, (1n << BigInt(shift)) - 1n);
  return fc
    .tuple(cell, inside, bits)
    .map(([at, offset, size]) => valueAt(field, addressAt(field, at) + offset, size));
}

/** Lists of first-last ranges, each of up to `longest` cells. */
export function rangeLists(field: Field, longest: number, minLength = 0): fc.Arbitrary<string[]> {
  const range = fc.tuple(cell, fc.noBias(fc.integer({ min: 1, max: longest }))).map(([middle, size]) => {
    const at = Math.max(0, middle - (size >> 1));
    const ends = [addressAt(field, at), addressAt(field, Math.min(cells, at + size)) - 1n];
    return ends.map((end) => formatRange({ family: field.family, first: end, last: end })).join("-");
  });
  return fc.array(range, { minLength, maxLength: 3 });
}

export class Model {
  marks: (Range & { value: Value })[] = [];
  readonly field: Field;

  constructor(field: Field) {
    this.field = field;
  }

  mark(value: Value) {
    this.marks.push({ ...rangeOf(this.field.type, value), value });
  }

  unmark(value: Value) {
    const at = this.marks.findIndex((mark) => mark.value === value);
    if (at >= 0) this.marks.splice(at, 1);
    return at >= 0;
  }

  values(within?: Value) {
    const range = within === undefined ? undefined : rangeOf(this.field.type, within);
    const marks = this.marks.filter((mark) => !range || overlap(mark, range));
    marks.sort((a, b) => Number(a.first - b.first) || Number(b.last - a.last));
    return [...new Set(marks.map(({ value }) => value))];
  }

  /** For each cell, whether any of the ranges touches it. */
  touched(ranges: readonly Range[] = this.marks): boolean[] {
    const { origin, shift } = this.field;
    const flags = Array.from({ length: cells }, () => false);
    for (const { first, last } of ranges) {
      if (last < origin) continue;
      const [from, to] = [first, last].map((end) => Number((end - origin) >> BigInt(shift)));
      flags.fill(true, Math.max(0, from!), to! + 1);
    }
    return flags;
  }

  /** What a pick of blocks of 2^order cells must return, given the cells that the pool picks from. */
  pick(open: boolean[], request: { count: number; contiguous: boolean; order: number; after?: Value }) {
    const { field } = this;
    const { count, contiguous, order, after } = request;
    const size = 1 << order;
    const taken = this.touched();
    const free = open.map((is, at) => is && !taken[at]);
    const isFree = (at: number, span: number) =>
      at >= 0 && at + span <= cells && free.slice(at, at + span).every(Boolean);
    // How far a cell lies into the aligned block of `span` cells around it.
    const offset = (at: number, span: number) =>
      (Number((field.origin >> BigInt(field.shift)) % 1024n) + at) % span;
    const starts = [...free.keys()].filter((at) => offset(at, size) === 0);
    const inTurn = (past: bigint) => [...starts.filter((at) => addressAt(field, at) > past), ...starts];
    const value = (at: number) => valueAt(field, addressAt(field, at), field.shift + order);
    const room = (at: number) => {
      let span = size;
      while (field.type === "Subnet" && isFree(at - offset(at, 2 * span), 2 * span)) span *= 2;
      // The two halves of a whole family count as two holes.
      return Math.min(span, 256 * (field.origin === 0n ? 1 : 2));
    };

    let past = after === undefined ? -1n : rangeOf(field.type, after).last;
    if (contiguous && count > 1) {
      const start = inTurn(past).find((at) => isFree(at, size * count));
      return start === undefined
        ? undefined
        : Array.from({ length: count }, (_, n) => value(start + n * size));
    }
    const picked: Value[] = [];
    while (picked.length < count) {
      let best: { at: number; room: number } | undefined;
      for (const at of inTurn(past)) {
        if (isFree(at, size) && room(at) < (best?.room ?? Infinity)) best = { at, room: room(at) };
        if (best?.room === size) break;
      }
      if (!best) return undefined;
      picked.push(value(best.at));
      free.fill(false, best.at, best.at + size);
      past = addressAt(field, best.at + size) - 1n;
    }
    return picked;
  }
}
