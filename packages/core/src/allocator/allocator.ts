import { BerthError } from "../errors/index.ts";
import type { Block, Family } from "../values/block.ts";
import { formatAddress, formatSubnet } from "../values/format.ts";
import { canonical, formatValue, parseValue, type Value, type ValueType } from "../values/value.ts";
import { Cooling } from "./cooling.ts";
import { Cursor } from "./cursor.ts";
import { Picker, type PickOptions, type Usage } from "./picker.ts";
import { drainingRefusal, exhaustedRefusal, rangeRefusal } from "./refusals.ts";
import { Space } from "./space.ts";
import { type AllocatorSpec, checkFields, checkSpec, rangesAt } from "./spec.ts";
import type { Supply } from "./supply.ts";

/** What a pool of this type gives out. */
export type ValueOf<T extends ValueType> = T extends "Port" | "NodePort" ? number : string;

export type AllocateOptions = Pick<PickOptions, "family" | "prefixLength">;

export interface AllocatorOptions {
  /** Values that nobody may have. Each entry is a value, first-last, or a CIDR. */
  readonly reserved?: readonly (number | string)[] | undefined;
  /** Values that have a holder already. They keep it even if they are now reserved or outside the pool. */
  readonly held?: Iterable<number | string> | undefined;
  /** The clock for `reuseAfterSeconds`, in milliseconds. Default: `performance.now`, which never steps back. */
  readonly now?: (() => number) | undefined;
}

/** Gives out the ports, addresses or subnets of one pool, in memory. Every refusal is a {@link BerthError}. */
export class Allocator<T extends ValueType = ValueType> implements Iterable<ValueOf<T>> {
  readonly type: T;
  readonly #space: Space;
  readonly #picker: Picker;
  readonly #draining: boolean;
  readonly #cooling: Cooling | undefined;
  readonly #usual: Cursor;
  readonly #cursors = new Map<Supply, Cursor>();

  constructor(spec: AllocatorSpec<T>, options: AllocatorOptions = {}) {
    checkSpec(spec);
    checkFields("options", options, ["reserved", "held", "now"]);
    const { type, reuseAfterSeconds } = spec;
    const { reserved, held = [], now = () => performance.now() } = options;
    if (typeof held !== "object" || !held?.[Symbol.iterator]) {
      throw new BerthError("invalid", "options.held: must be a list of values.");
    }
    this.type = type;
    this.#space = new Space(type);
    this.#picker = new Picker(
      this.#space,
      { ...spec, prefixLength: { ...spec.prefixLength } },
      rangesAt("options.reserved", type, reserved),
    );
    this.#draining = spec.draining ?? false;
    this.#cooling = reuseAfterSeconds ? new Cooling(this.#space, reuseAfterSeconds, now) : undefined;
    this.#usual = this.#cursor(undefined);
    for (const value of held) if (!this.has(value)) this.#space.mark(value);
  }

  /** Holds and returns a free value. */
  allocate(options?: AllocateOptions): ValueOf<T> {
    if (options !== undefined || this.type === "Subnet") return this.#allocateWith(options ?? noOptions);
    this.#open();
    return this.#single(this.#usual, noOptions);
  }

  /** Holds and returns `count` free values, or holds none and throws. */
  allocateMany(count: number, options: AllocateOptions & Pick<PickOptions, "contiguous"> = {}): ValueOf<T>[] {
    checkFields("options", options, manyFields);
    this.#open();
    const cursor: Cursor = this.#cursor(options.family);
    const request: PickOptions = { ...options, count: count ?? Number.NaN };
    const blocks: Block[] | undefined = this.#picker.blocks(request, cursor.from());
    if (!blocks) throw this.#exhausted(request);
    for (const { key, length } of blocks) cursor.takeAt(key, length);
    return blocks.map((block) => formatValue(this.type, block) as ValueOf<T>);
  }

  /** Holds exactly this value, and returns its canonical form. */
  take(input: ValueOf<T> | string): ValueOf<T> {
    const value: Value = canonical(this.type, input);
    this.#open();
    const verdict = this.#picker.verdict(value);
    if (verdict === "reserved") {
      const message = `${value} ${this.type === "Subnet" ? "overlaps a reservation" : "is reserved"}. Ask for another value, or remove the reservation.`;
      throw new BerthError("reserved", message, { value });
    }
    if (verdict !== "ok") throw rangeRefusal(this.#picker, value);
    if (!this.#space.isFree(value)) throw this.#taken(value);
    this.#space.mark(value);
    return value as ValueOf<T>;
  }

  /** Whether exactly this value has a holder. */
  has(value: Value): boolean {
    const block: Block = parseValue(this.type, value);
    const marked: boolean = this.#space.tree(block.family).has(block.key, block.length);
    return marked && !this.#cooling?.has(formatValue(this.type, block));
  }

  /** Lets go of exactly this value. False if it had no holder. */
  release(value: ValueOf<T> | string): boolean {
    if (this.#cooling === undefined) return this.#space.unmark(value);
    const held: boolean = this.has(value);
    if (held) this.#cooling.add(canonical(this.type, value));
    return held;
  }

  /** Values that wait out `reuseAfterSeconds` count as used. */
  usage(): Usage {
    this.#cooling?.expire();
    return this.#picker.usage();
  }

  /** The values that have a holder when iteration starts, in order. */
  [Symbol.iterator](): IterableIterator<ValueOf<T>> {
    return ([...this.#space].filter((value) => !this.#cooling?.has(value)) as ValueOf<T>[]).values();
  }

  #open(): void {
    if (this.#draining) throw drainingRefusal();
    this.#cooling?.expire();
  }

  #allocateWith(options: AllocateOptions): ValueOf<T> {
    if (options !== noOptions) checkFields("options", options, oneFields);
    this.#open();
    const cursor: Cursor = options.family === undefined ? this.#usual : this.#cursor(options.family);
    const length: number = this.#picker.length(cursor.supply, options.prefixLength);
    if (this.type !== "Subnet") return this.#single(cursor, options);
    if (!cursor.takeSubnet(length)) throw this.#exhausted(options);
    return formatSubnet(cursor.key, length) as ValueOf<T>;
  }

  #single(cursor: Cursor, options: AllocateOptions): ValueOf<T> {
    if (!cursor.takeSingle()) throw this.#exhausted(options);
    const { key } = cursor;
    return (key.length === 1 ? key[0]! : formatAddress(key)) as ValueOf<T>;
  }

  #cursor(family: Family | undefined): Cursor {
    const supply: Supply = this.#picker.supply(family);
    let cursor: Cursor | undefined = this.#cursors.get(supply);
    if (!cursor) this.#cursors.set(supply, (cursor = new Cursor(supply)));
    return cursor;
  }

  #exhausted(request: PickOptions): BerthError {
    const refusal: BerthError = exhaustedRefusal(this.#picker, request);
    const retryAfterSeconds: number | undefined = this.#cooling?.secondsLeft();
    if (retryAfterSeconds === undefined) return refusal;
    const message = `${refusal.message} A released value comes back in ${retryAfterSeconds} s.`;
    return new BerthError("exhausted", message, { retryAfterSeconds });
  }

  #taken(value: Value): BerthError {
    const other: Value = this.#space.overlapping(value, 1)[0]!;
    const subject: string = other === value ? `${value}` : `${value} overlaps ${other}, which`;
    const retryAfterSeconds: number | undefined = this.#cooling?.secondsLeft(other);
    const message: string =
      retryAfterSeconds === undefined
        ? `${subject} is taken. Release it first, or ask for another value.`
        : `${subject} was released less than reuseAfterSeconds ago. Wait ${retryAfterSeconds} s, or ask for another value.`;
    return new BerthError("taken", message, { value, retryAfterSeconds });
  }
}

const noOptions: AllocateOptions = {};
const oneFields: readonly string[] = ["family", "prefixLength"];
const manyFields: readonly string[] = [...oneFields, "contiguous"];
