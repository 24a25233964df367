import { Picker } from "../allocator/index.ts";
import {
  pinnedNodePorts,
  type PinSpec,
  type PoolSpec,
  type ReservationSpec,
  reservedValues,
} from "../resources/index.ts";
import { canonical, rangeOf, RangeSet, type Value, type ValueType } from "../values/index.ts";
import type { Holdings } from "./holdings.ts";
import type { Configuration, Named } from "./records.ts";
import type { Holder } from "./view.ts";

export interface OpenPool extends Named<PoolSpec> {
  readonly picker: Picker;
}

function pinnedValues(pin: PinSpec, type: ValueType): Value[] {
  if (type === "NodePort") return pinnedNodePorts(pin);
  return type === "Address"
    ? (pin.loadBalancer?.addresses ?? []).map((address) => canonical(type, address))
    : [];
}

/** What is set aside within one type of value. */
interface SetAside {
  readonly all: RangeSet;
  readonly reservations: readonly (Named<ReservationSpec> & { readonly values: RangeSet })[];
  readonly pins: Map<Value, Named<PinSpec>[]>;
}

/** One Configuration, made ready for deciding. Each part is worked out when it is first needed. */
export class Rules {
  readonly configuration: Configuration;
  readonly #holdings: Holdings;
  readonly #pools = new Map<string, OpenPool>();
  readonly #setAside = new Map<ValueType, SetAside>();

  constructor(configuration: Configuration, holdings: Holdings) {
    this.configuration = configuration;
    this.#holdings = holdings;
  }

  pool(name: string): OpenPool | undefined {
    let pool: OpenPool | undefined = this.#pools.get(name);
    if (pool) return pool;
    const spec: PoolSpec | undefined = this.configuration.pools.find((entry) => entry.name === name)?.spec;
    if (!spec) return undefined;
    const space = this.#holdings.space({ type: spec.type, backEnd: spec.forward });
    const picker = new Picker(space, { ...spec, ranges: spec.ranges ?? [] }, this.#of(spec.type).all);
    this.#pools.set(name, (pool = { name, spec, picker }));
    return pool;
  }

  /** The reservations and pins that touch a value. A pin's `namespace` is its Service's. */
  holders(type: ValueType, value: Value): (Holder & { readonly service?: string })[] {
    const { all, reservations, pins } = this.#of(type);
    const range = rangeOf(type, value);
    if (!all.overlaps(range)) return [];
    return [
      ...reservations
        .filter(({ values }) => values.overlaps(range))
        .map(({ name, spec: { reason, preset } }) => ({
          kind: "Reservation",
          name,
          by: "reservation" as const,
          type,
          value,
          reason: reason ?? (preset && `well-known ${preset} ports`),
        })),
      ...(pins.get(value) ?? []).map(({ name, spec: { service } }) => ({
        kind: "Pin",
        namespace: service.namespace,
        name,
        by: "pin" as const,
        type,
        value,
        reason: `kept for Service ${service.namespace}/${service.name}`,
        service: service.name,
      })),
    ];
  }

  setAside(type: ValueType): { reserved: RangeSet; pinned: Value[] } {
    const { all, pins } = this.#of(type);
    return { reserved: all, pinned: [...pins.keys()] };
  }

  #of(type: ValueType): SetAside {
    let setAside: SetAside | undefined = this.#setAside.get(type);
    if (setAside) return setAside;
    const reservations = this.configuration.reservations
      .filter(({ spec }) => spec.type === type)
      .map((entry) => ({ ...entry, values: reservedValues(entry.spec) }));
    const pins = new Map<Value, Named<PinSpec>[]>();
    for (const pin of this.configuration.pins) {
      for (const value of pinnedValues(pin.spec, type)) pins.set(value, [...(pins.get(value) ?? []), pin]);
    }
    const all: RangeSet = RangeSet.of([
      ...reservations.flatMap(({ values }) => values.ranges),
      ...[...pins.keys()].map((value) => rangeOf(type, value)),
    ]);
    this.#setAside.set(type, (setAside = { all, reservations, pins }));
    return setAside;
  }
}
