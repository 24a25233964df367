import { isDeepStrictEqual } from "node:util";
import type { Named } from "@berth/core/ledger";
import type { ReservationSpec } from "@berth/core/resources";

const suffix = ".berth.dev";

export function isImplied(name: string): boolean {
  return name.endsWith(suffix);
}

/** Reservations that follow from the cluster itself, such as its Service ranges, and have no resource. */
export class ImpliedReservations {
  readonly #specs = new Map<string, ReservationSpec | undefined>();
  readonly #changes = new EventTarget();

  /** It is committed no later than any pool admitted after this call. Undefined removes it. */
  set(name: `${string}${typeof suffix}`, spec: ReservationSpec | undefined): void {
    if (this.#specs.has(name) && isDeepStrictEqual(this.#specs.get(name), spec)) return;
    this.#specs.set(name, spec);
    this.#changes.dispatchEvent(new Event("change"));
  }

  onChange(listener: () => void, signal: AbortSignal): void {
    this.#changes.addEventListener("change", listener, { signal });
  }

  /** One that this process has not yet heard of stays as it is `inForce`. */
  list(inForce: readonly Named<ReservationSpec>[]): Named<ReservationSpec>[] {
    return [
      ...inForce.filter(({ name }) => isImplied(name) && !this.#specs.has(name)),
      ...[...this.#specs].flatMap(([name, spec]) => (spec ? [{ name, spec }] : [])),
    ];
  }
}
