import { isDeepStrictEqual } from "node:util";
import type { Named } from "@berth/core/ledger";
import type { Pin, PinSpec } from "@berth/core/resources";
import type { Readiness } from "@berth/kube/status";

/** Whether each Pin's `loadBalancer` is met. A Pin has one Ready condition, so its writer asks here. */
export class AddressVerdicts {
  readonly #verdicts = new Map<string, { readonly spec: PinSpec; readonly readiness: Readiness }>();
  readonly #listeners = new Set<(pinName: string) => void>();

  /** Undefined until this version of the spec has been judged. */
  of({ metadata, spec }: Pin): Readiness | undefined {
    const verdict = this.#verdicts.get(metadata.name);
    return verdict && isDeepStrictEqual(verdict.spec, spec) ? verdict.readiness : undefined;
  }

  onChange(listener: (pinName: string) => void, signal?: AbortSignal): void {
    this.#listeners.add(listener);
    signal?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  set({ name, spec }: Named<PinSpec>, readiness: Readiness): void {
    if (isDeepStrictEqual(this.#verdicts.get(name), { spec, readiness })) return;
    this.#verdicts.set(name, { spec, readiness });
    for (const listener of this.#listeners) listener(name);
  }

  /** Forgets every pin but these. */
  keep(pins: readonly Named<PinSpec>[]): void {
    const names = new Set<string>(pins.map(({ name }) => name));
    for (const name of this.#verdicts.keys()) if (!names.has(name)) this.#verdicts.delete(name);
  }
}
