import { isDeepStrictEqual } from "node:util";
import type { Configuration, Named } from "@berth/core/ledger";
import { editedAt, type Keeper, keeperFrom } from "@berth/core/nodeports";
import type { Pin, Pool, Reservation } from "@berth/core/resources";
import { type Kind, pins, pools, reservations } from "@berth/kube/objects";
import type { Watch } from "@berth/kube/watch";
import type { Context } from "../feature.ts";
import { problemOf } from "../pools/index.ts";

export type Rule = Pool | Reservation | Pin;

export const ruleKinds = {
  Pool: { kind: pools, list: "pools" },
  Reservation: { kind: reservations, list: "reservations" },
  Pin: { kind: pins, list: "pins" },
} as const satisfies Record<Rule["kind"], { kind: Kind; list: keyof Configuration }>;

export function splitSource(source: string): [kind: Rule["kind"], name: string] {
  return source.split("/") as [Rule["kind"], string];
}

export interface RuleListener {
  /** The keeper in force under `source` has changed. */
  changed(source: string, keeper: Keeper | undefined): void;
  /** The resource has changed. `ports` are those that it no longer asks to have kept. */
  edited(source: string, ports: readonly number[]): void;
}

/** Pools, reservations and pins as keepers: their specs from the ledger, their ages from their resources. */
export class Rules {
  readonly #context: Context;
  readonly #listener: RuleListener;
  #specs = new Map<string, unknown>();
  readonly #ages = new Map<string, unknown>();
  /** The ports of valid resources that the ledger does not have as they are. */
  readonly #proposals = new Map<string, ReadonlySet<number>>();

  constructor(context: Context, listener: RuleListener) {
    this.#context = context;
    this.#listener = listener;
  }

  start(): void {
    this.readLedger();
    for (const kind of Object.keys(ruleKinds) as Rule["kind"][]) {
      this.watchOf(kind).onChange((name) => this.#update(`${kind}/${name}`, false), this.#context.signal);
    }
  }

  watchOf(kind: Rule["kind"]): Watch<Rule> {
    return this.#context.watches.of(ruleKinds[kind].kind as Kind<Rule>);
  }

  resource(source: string): Rule | undefined {
    const [kind, name] = splitSource(source);
    return this.watchOf(kind).get(name);
  }

  isInForce(source: string): boolean {
    return isDeepStrictEqual(this.#specs.get(source), this.resource(source)?.spec);
  }

  get hasProposals(): boolean {
    return this.#proposals.size > 0;
  }

  /** Whether a resource that is still on its way into the ledger names a port. */
  isProposed(port: number): boolean {
    for (const ports of this.#proposals.values()) if (ports.has(port)) return true;
    return false;
  }

  readLedger(): void {
    const { configuration } = this.#context.ledger.view;
    const before: Map<string, unknown> = this.#specs;
    this.#specs = new Map(
      Object.entries(ruleKinds).flatMap(([kind, { list }]) =>
        configuration[list].map(({ name, spec }: Named<unknown>) => [`${kind}/${name}`, spec] as const),
      ),
    );
    for (const source of new Set([...before.keys(), ...this.#specs.keys()])) {
      if (!isDeepStrictEqual(before.get(source), this.#specs.get(source))) this.#update(source, true);
    }
  }

  #update(source: string, isNewSpec: boolean): void {
    const [kind, name] = splitSource(source);
    const resource: Rule | undefined = this.resource(source);
    const metadata = resource?.metadata ?? { name };
    const spec: unknown = this.#specs.get(source);
    const age: unknown = kind === "Pool" ? editedAt(metadata) : metadata.creationTimestamp;
    if (isNewSpec || (spec && resource && age !== this.#ages.get(source))) {
      if (spec) this.#ages.set(source, age);
      else this.#ages.delete(source);
      this.#listener.changed(source, spec ? keeperFrom({ kind, metadata, spec } as Rule) : undefined);
    }

    const withdrawn: ReadonlySet<number> | undefined = this.#proposals.get(source);
    const isOurs: boolean =
      resource !== undefined && (!("type" in resource.spec) || resource.spec.type === "NodePort");
    if (resource && isOurs && !this.isInForce(source) && !problemOf(kind, resource)) {
      this.#proposals.set(source, new Set(keeperFrom({ ...resource, kind } as Rule)?.ports));
    } else this.#proposals.delete(source);
    this.#listener.edited(source, [...(withdrawn ?? [])]);
  }
}
