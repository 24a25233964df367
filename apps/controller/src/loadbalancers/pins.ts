import { type Situation, whyPinIsIdle, whyPinIsNotKept } from "@berth/core/loadbalancers";
import { type AddressPin, Catalog, type Obstacle } from "@berth/core/owners";
import { keyOf, pins, refOf } from "@berth/kube/objects";
import type { Readiness } from "@berth/kube/status";
import type { Context } from "../feature.ts";
import type { AddressVerdicts } from "./pin-verdicts.ts";

const blocking: ReadonlySet<string> = new Set(["Taken", "Reserved"]);

function notReady({ reason, message }: Obstacle): Readiness {
  return { ready: false, reason: blocking.has(reason) ? "Blocked" : reason, message };
}

/** Judges the `loadBalancer` of each Pin. */
export class AddressPins {
  readonly #context: Context;
  readonly #verdicts: AddressVerdicts;

  constructor(context: Context) {
    this.#context = context;
    this.#verdicts = context.addressVerdicts;
  }

  get all(): readonly AddressPin[] {
    return this.#catalog.pins;
  }

  /** The pinned Services, those of older pins first, since the first to ask gets an address that two pins name. */
  services(): string[] {
    this.#verdicts.keep(this.all);
    const inOrder = this.all.toSorted((a, b) => (this.#ageOf(a.name) < this.#ageOf(b.name) ? -1 : 1));
    return inOrder.map(({ spec }) => keyOf(spec.service));
  }

  judgePresent(situation: Situation, obstacle: Obstacle | undefined): void {
    const { namespace, name } = situation.owner.id;
    for (const pin of situation.catalog.pinsOf(namespace, name)) {
      const why: Obstacle | undefined = whyPinIsIdle(pin, situation) ?? obstacle;
      const message = `Service ${namespace}/${name} holds its pinned addresses.`;
      this.#verdicts.set(pin, why ? notReady(why) : { ready: true, reason: "Pinned", message });
    }
  }

  judgeRefused(key: string, obstacle: Obstacle): void {
    const { namespace = "", name } = refOf(key);
    for (const pin of this.#catalog.pinsOf(namespace, name)) this.#verdicts.set(pin, notReady(obstacle));
  }

  /** Whether any pin names the Service. */
  judgeAbsent(key: string): boolean {
    const { namespace = "", name } = refOf(key);
    const own: readonly AddressPin[] = this.#catalog.pinsOf(namespace, name);
    for (const pin of own) {
      const isOlder = (other: string): boolean => this.#ageOf(other) < this.#ageOf(pin.name);
      const why: Obstacle | undefined = whyPinIsNotKept(pin, this.#context.ledger.view, isOlder);
      const message = `The addresses are kept for Service ${key}, which does not exist yet.`;
      this.#verdicts.set(pin, why ? notReady(why) : { ready: true, reason: "Held", message });
    }
    return own.length > 0;
  }

  get #catalog(): Catalog {
    return Catalog.of(this.#context.ledger.view.configuration);
  }

  #ageOf(name: string): string {
    return `${this.#context.watches.of(pins).get(name)?.metadata.creationTimestamp} ${name}`;
  }
}
