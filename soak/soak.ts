import { messageOf } from "@berth/core/errors";
import type { ClaimSpec } from "@berth/core/resources";
import { pause } from "@berth/kube/queue";
import { Dice } from "@berth/testing/dice";
import { eventually } from "@berth/testing/eventually";
import { checkHistory, type Violation } from "@berth/testing/history";
import { mixedClaims } from "@berth/testing/mixed-claims";
import { Traffic } from "@berth/testing/traffic";
import { type BackEndPool, backEndPools } from "./back-ends.ts";
import type { Breach } from "./breaches.ts";
import { type Fault, type Lane, lanes } from "./faults.ts";
import { checkIdle, checkSettled } from "./settled.ts";
import type { Stage } from "./stage.ts";
import { type Story, tellers } from "./stories.ts";
import { Tenants } from "./tenants.ts";
import { trials } from "./trials.ts";

const promiseOf: Record<Violation["kind"], Breach["promise"]> = {
  "two-holders": 1,
  lost: 2,
  changed: 3,
  "half-claim": 3,
  unclaimed: 3,
};
/** Room for a Lease to run out and for every backoff, on a busy machine. */
const recoveryMs = 90_000;

function anyClaim(dice: Dice): ClaimSpec {
  const { requests } = mixedClaims(dice);
  if (dice.chance(0.2))
    requests.push({ pool: "node-ports", ...(dice.chance(0.3) && { value: dice.between(30_100, 30_299) }) });
  return dice.chance(0.1) ? { requests, ttlSeconds: dice.between(1, 3) } : { requests };
}

/** Rounds of work under faults, each followed by a check of every promise. */
export class Soak {
  readonly traffic: Traffic;
  readonly tenants: Tenants;
  /** How often each has been inflicted. */
  readonly faults: Record<string, number> = {};
  rounds = 0;
  /** The longest wait for claims to be granted again, and for the cluster to settle after the faults. */
  readonly longestMs = { service: 0, settling: 0 };
  readonly #stage: Stage;
  readonly #seed: string;

  constructor(stage: Stage, seed: string) {
    this.#stage = stage;
    this.#seed = seed;
    this.tenants = new Tenants(stage, new Dice(`${seed} tenants`));
    this.traffic = new Traffic({
      servers: () => stage.apis.map(({ url }) => url),
      token: stage.plane.tokenOf("admin"),
      seed,
      clients: 64,
      namespaces: ["red", "blue"],
      spec: anyClaim,
      pauseMs: 100,
    });
  }

  /** Returns the breaches found. The first round has every quick fault once; later ones draw by the seed. */
  async round(chosen: readonly Lane[] = lanes): Promise<Breach[]> {
    const [stage, round, startedAt] = [this.#stage, ++this.rounds, Date.now()];
    if (round === 1) await this.tenants.watch();
    try {
      const stories: Story[] = await Promise.all(tellers.map((tell) => tell(stage, this.tenants, round)));
      await this.#storm(chosen, stories);
      const breaches: Breach[] = await this.#check(stories);
      if (breaches.length > 0) return breaches;
      for (const story of stories) await story.clearAway();
      this.traffic.forget(startedAt);
      return [];
    } catch (error) {
      const cause: unknown = (error as Error).cause;
      return [
        ...this.#witnessed(),
        { promise: 0, message: `${messageOf(error)} ${cause ? messageOf(cause) : ""}` },
      ];
    }
  }

  async #storm(chosen: readonly Lane[], stories: readonly Story[]): Promise<void> {
    const dice = new Dice(`${this.#seed} round ${this.rounds}`);
    const calm = new AbortController();
    const forwarded = { ...this.tenants.forwarded };
    // A back end that served nobody has not been tried.
    const isServed = (pool: BackEndPool): boolean => this.tenants.forwarded[pool] > forwarded[pool];
    this.traffic.start();
    const churning: Promise<void> = this.tenants.churn(calm.signal);
    const outcomes = await Promise.allSettled([
      ...chosen.map((lane) => this.#inflict(lane, dice.fork())),
      eventually("a forward on each back end", () => backEndPools.every(isServed), 2 * recoveryMs),
      ...stories.map(async (story) => {
        await pause(dice.between(500, 4000));
        await eventually("the API server to take a change", () => story.act().then(() => true), recoveryMs);
      }),
    ]);
    calm.abort();
    await Promise.all([this.traffic.stop(), churning]);
    await Promise.all(this.#stage.proxies.map((proxy) => proxy.landed()));
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }

  async #inflict({ faults, slowFaults, perRound }: Lane, dice: Dice): Promise<void> {
    const all: [string, Fault][] = Object.entries({ ...faults, ...slowFaults });
    const drawn =
      this.rounds === 1
        ? Object.entries(faults)
        : Array.from({ length: dice.between(...perRound) }, () => dice.pick(all));
    for (const [name, fault] of drawn) {
      await this.#progress();
      await fault(this.#stage, dice);
      this.faults[name] = (this.faults[name] ?? 0) + 1;
    }
    await this.#progress();
  }

  /** A fault that meets no work proves nothing. */
  async #progress(): Promise<void> {
    const target: number = this.traffic.granted + 60;
    await this.#await("service", () => this.traffic.granted >= target);
  }

  async #await(what: keyof Soak["longestMs"], isOver: () => boolean | Promise<boolean>): Promise<void> {
    const start: number = performance.now();
    await eventually(what, isOver, recoveryMs);
    this.longestMs[what] = Math.max(this.longestMs[what], Math.round(performance.now() - start));
  }

  /** The breaches that no wait can undo. */
  #witnessed(): Breach[] {
    const ended = [...this.#stage.servers].filter(([, { child }]) => !child.running);
    return [
      ...checkHistory(this.traffic.history).map(({ kind, message }): Breach => ({
        promise: promiseOf[kind],
        message,
      })),
      ...this.tenants.breaches,
      ...ended.map(([name]): Breach => ({ promise: 0, message: `${name} ended by itself.` })),
    ];
  }

  async #check(stories: readonly Story[]): Promise<Breach[]> {
    const stage: Stage = this.#stage;
    if (this.#witnessed().length > 0) return this.#witnessed();

    let unsettled: Breach[] = [];
    await this.#await("settling", async () => {
      const checks: Promise<Breach[]>[] = [
        checkSettled(stage, this.tenants),
        ...stories.map((story) => story.check()),
      ];
      unsettled = (await Promise.all(checks)).flat();
      if (unsettled.length === 0) unsettled = await checkIdle(stage);
      else await pause(400);
      return unsettled.length === 0;
    }).catch((error: unknown) => {
      if (unsettled.length === 0) throw error;
    });
    if (unsettled.length > 0) return unsettled;

    const breaches: Breach[] = [];
    for (const trial of trials)
      for await (const breach of trial(stage, this.rounds, this.tenants)) breaches.push(breach);
    for (const { url } of stage.apis)
      await eventually("a replica's list", () => this.traffic.readBack(url).then(() => true));
    return [...breaches, ...this.#witnessed()];
  }
}
