import { isDeepStrictEqual } from "node:util";
import type { ClaimRecord, Ledger } from "@berth/core/ledger";
import { backEndId, type BackEndSpec } from "@berth/core/resources";
import { delayAfter, pause } from "@berth/kube/queue";
import { type Means, openBackEnd } from "../back-ends.ts";
import { Lane } from "./lane.ts";

interface Open {
  readonly lane: Lane;
  readonly closing: AbortController;
}

/** Lets a burst of changes to a watched back end be read once. */
const gatherMs = 50;

/** The lanes of the back ends that pools or forwards name. */
export class Lanes {
  readonly #ledger: Ledger;
  readonly #means: Means;
  readonly #onStanding: (claim: ClaimRecord) => void;
  readonly #open = new Map<string, Open>();
  readonly #closed = new Set<Promise<void>>();
  #pollMs: number | undefined;

  constructor(ledger: Ledger, means: Means, onStanding: (claim: ClaimRecord) => void) {
    this.#ledger = ledger;
    this.#means = means;
    this.#onStanding = onStanding;
  }

  of(named: BackEndSpec): Lane {
    const id: string = backEndId(named);
    const known: Lane | undefined = this.#open.get(id)?.lane;
    const spec: BackEndSpec = this.#complete(named, known?.spec);
    if (known && isDeepStrictEqual(known.spec.ingressNginx, spec.ingressNginx)) return known;
    this.#close(id);
    const lane = new Lane(
      spec,
      openBackEnd(spec, this.#means),
      this.#ledger,
      this.#means.log,
      this.#onStanding,
    );
    const open: Open = { lane, closing: new AbortController() };
    this.#open.set(id, open);
    if (this.#pollMs !== undefined) void this.#mend(open, this.#pollMs);
    return lane;
  }

  /** Until `signal` aborts, reads every back end when it changes, and at least every `pollMs`, and mends it. */
  maintain(pollMs: number, signal: AbortSignal): void {
    this.#pollMs = pollMs;
    for (const open of this.#open.values()) void this.#mend(open, pollMs);
    const unsubscribe = this.#ledger.subscribe(({ configuration }) => configuration && this.#review());
    const timer: NodeJS.Timeout = setInterval(() => this.#review(), pollMs).unref();
    this.#review();
    signal.addEventListener("abort", () => {
      this.#pollMs = undefined;
      unsubscribe();
      clearInterval(timer);
      for (const id of this.#open.keys()) this.#close(id);
    });
  }

  async close(): Promise<void> {
    for (const id of this.#open.keys()) this.#close(id);
    await Promise.all(this.#closed);
  }

  /** An ingress-nginx's ID leaves out its ConfigMaps. Its pools say which they are, or else its forwards do. */
  #complete(named: BackEndSpec, known: BackEndSpec | undefined): BackEndSpec {
    if (!named.ingressNginx) return named;
    const id: string = backEndId(named);
    const ingressNginx = { ...named.ingressNginx, ...known?.ingressNginx };
    for (const { spec } of this.#ledger.view.configuration.pools) {
      if (spec.forward && backEndId(spec.forward) === id)
        Object.assign(ingressNginx, spec.forward.ingressNginx);
    }
    return { ingressNginx };
  }

  #review(): void {
    const { view } = this.#ledger;
    const specs = new Map<string, BackEndSpec>();
    const add = (spec: BackEndSpec | undefined): unknown => spec && specs.set(JSON.stringify(spec), spec);
    for (const { spec } of view.configuration.pools) add(spec.forward);
    for (const { allocations } of view.claims({ kind: "Forward" })) add(allocations[0]?.backEnd);
    const wanted = new Set([...specs.values()].map((spec) => backEndId(this.of(spec).spec)));
    for (const id of this.#open.keys()) {
      if (wanted.has(id)) continue;
      this.#close(id, (lane) => this.#open.has(id) || lane.forgetUses());
    }
  }

  #close(id: string, then?: (lane: Lane) => unknown): void {
    const open: Open | undefined = this.#open.get(id);
    if (!open) return;
    this.#open.delete(id);
    open.closing.abort();
    const closed: Promise<void> = open.lane
      .close()
      .catch((err: unknown) => this.#means.log.warn({ err, backEnd: id }, "cannot close a back end"))
      .finally(() => {
        this.#closed.delete(closed);
        then?.(open.lane);
      });
    this.#closed.add(closed);
  }

  async #mend({ lane, closing: { signal } }: Open, pollMs: number): Promise<void> {
    let changed = new AbortController();
    lane.backEnd.watch?.(() => changed.abort(), signal);
    signal.addEventListener("abort", () => changed.abort());
    for (let failures = 0; !signal.aborted;) {
      changed = new AbortController();
      // The lane has logged its failure.
      await lane.run().catch(() => {});
      failures = lane.failure ? failures + 1 : 0;
      await pause(
        failures > 0 ? delayAfter(failures, { firstMs: 500, longestMs: pollMs }) : pollMs,
        changed.signal,
      );
      await pause(failures > 0 ? 1000 : gatherMs, signal);
    }
  }
}
