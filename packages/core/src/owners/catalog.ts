import type { Configuration, Named } from "../ledger/index.ts";
import { type PinSpec, type PoolSpec, poolValues } from "../resources/index.ts";
import { canonical, type Family, familyOf, rangeOf, type RangeSet } from "../values/index.ts";

export type OwnedType = "Address" | "Subnet";

export interface KnownPool extends Named<PoolSpec> {
  /** Its ranges without what it excludes. */
  readonly values: RangeSet;
  /** In the order of its ranges. */
  readonly families: readonly Family[];
}

/** A pin's `loadBalancer`, with canonical addresses. */
export interface AddressPin extends Named<PinSpec> {
  readonly addresses: readonly string[];
  readonly nodeAddresses: boolean;
}

export function familyOfText(text: string): Family {
  return familyOf(text)!;
}

function know({ name, spec }: Named<PoolSpec>): KnownPool {
  const families: Family[] = (spec.ranges ?? []).map((range) => familyOfText(String(range)));
  return { name, spec, values: poolValues(spec), families: [...new Set(families)] };
}

const catalogs = new WeakMap<Configuration, Catalog>();

/** The Address and Subnet pools and the address pins of one configuration, ready for look-ups. */
export class Catalog {
  /** By name. */
  readonly pools: readonly KnownPool[];
  readonly pins: readonly AddressPin[];
  readonly #pinsByService = new Map<string, AddressPin[]>();
  readonly #pinned: ReadonlySet<string>;

  private constructor({ pools, pins }: Configuration) {
    this.pools = pools.filter(({ spec }) => spec.type === "Address" || spec.type === "Subnet").map(know);
    this.pins = pins.flatMap(({ name, spec }) => {
      if (!spec.loadBalancer) return [];
      const { addresses = [], nodeAddresses = false } = spec.loadBalancer;
      const unique = new Set(addresses.map((address) => String(canonical("Address", address))));
      return [{ name, spec, addresses: [...unique], nodeAddresses }];
    });
    this.#pinned = new Set(this.pins.flatMap(({ addresses }) => addresses));
    for (const pin of this.pins) {
      const { namespace, name } = pin.spec.service;
      this.#pinsByService.set(`${namespace}/${name}`, [...this.pinsOf(namespace, name), pin]);
    }
  }

  static of(configuration: Configuration): Catalog {
    if (!catalogs.has(configuration)) catalogs.set(configuration, new Catalog(configuration));
    return catalogs.get(configuration)!;
  }

  pool(name: string | undefined): KnownPool | undefined {
    return this.pools.find((pool) => pool.name === name);
  }

  /** The pool that has the value, or a part of it. */
  poolOf(type: OwnedType, value: string): KnownPool | undefined {
    const range = rangeOf(type, value);
    return this.pools.find(({ spec, values }) => spec.type === type && values.overlaps(range));
  }

  pinsOf(namespace: string, name: string): readonly AddressPin[] {
    return this.#pinsByService.get(`${namespace}/${name}`) ?? [];
  }

  /** Whether Berth could give the value to someone, and so must know when it is in use. */
  concerns(type: OwnedType, value: string): boolean {
    if (type === "Address" && this.#pinned.has(value)) return true;
    if (type === "Subnet" && this.pools.some(({ spec }) => spec.nodes)) return true;
    return this.poolOf(type, value) !== undefined;
  }
}
