// Makes and deletes the objects that Berth serves, under names that keep coming back, and watches what they are given.
import { messageOf } from "@berth/core/errors";
import { connect, type Connection, hasStatus } from "@berth/kube/connection";
import { type KubeObject, services } from "@berth/kube/objects";
import { pause } from "@berth/kube/queue";
import { Watch } from "@berth/kube/watch";
import { nodePortsOf, service } from "@berth/testing/builders";
import type { Dice } from "@berth/testing/dice";
import { type BackEnd, type BackEndPool, backEndPools } from "./back-ends.ts";
import type { Breach } from "./breaches.ts";
import { forwardSpec, type Sort, sortOf, sorts, targetOf, tenantNamespace } from "./sorts.ts";
import { type Stage, teamNamespace, teamPorts } from "./stage.ts";

const namesEach = 8;

export class Tenants {
  /** Those seen as they happened. */
  readonly breaches: Breach[] = [];
  /** Forwards made over HTTP that were acknowledged, and not released since. */
  readonly httpForwards = new Map<string, number>();
  /** Node ports that a pin has asked for, which a plain Service may be moved off. */
  readonly pinned = new Set<number>();
  /** How many forwards each back end has acknowledged. */
  readonly forwarded: Record<BackEndPool, number> = { nginx: 0, gateway: 0, git: 0 };
  actions = 0;
  readonly #stage: Stage;
  readonly #dice: Dice;
  readonly #closing = new AbortController();
  #forwards = 0;

  constructor(stage: Stage, dice: Dice) {
    this.#stage = stage;
    this.#dice = dice;
  }

  /** On a connection that writes nothing, so that changes come in the order in which they were stored. */
  async watch(): Promise<void> {
    const { signal } = this.#closing;
    const connection: Connection = await connect({ kubeconfig: this.#stage.plane.kubeconfig });
    signal.addEventListener("abort", () => connection.close());
    for (const kind of new Set(sorts.map((each) => each.kind))) {
      new Watch(connection, kind, {}, { signal }).onChange(
        (_, now, before) => now && before && this.#compare(now, before),
      );
    }
  }

  async churn(signal: AbortSignal): Promise<void> {
    const loop = async (dice: Dice, act: (dice: Dice) => Promise<void>, restMs = 200): Promise<void> => {
      for (; !signal.aborted; this.actions++) {
        // Failures are the faults' doing. What they leave behind is judged after the round.
        await act(dice).catch(() => {});
        await pause(dice.between(20, restMs), signal);
      }
    };
    await Promise.all([
      loop(this.#dice.fork(), (dice) => this.#toggle(dice.pick(sorts), dice)),
      loop(this.#dice.fork(), (dice) => this.#toggleMember(dice), 1000),
      ...backEndPools.map((pool) => loop(this.#dice.fork(), (dice) => this.#toggleForward(pool, dice), 600)),
      loop(this.#dice.fork(), (dice) => this.#probeHold(dice)),
    ]);
  }

  close(): void {
    this.#closing.abort();
  }

  #compare(now: KubeObject, before: KubeObject): void {
    const own: Sort | undefined = sortOf(now);
    if (!own || now.metadata.deletionTimestamp) return;
    const [was, is] = [own.valuesOf(before), own.valuesOf(now)];
    if (
      was.length === 0 ||
      String(was) === String(is) ||
      (!own.isClaimed && (this.pinned.has(was[0] as number) || teamPorts.includes(was[0] as number)))
    )
      return;
    const message = `${own.kind.kind} ${now.metadata.name} went from ${was.join(", ")} to ${is.join(", ") || "nothing"}.`;
    this.breaches.push({ promise: own.isClaimed ? 4 : 5, message });
  }

  async #toggle(own: Sort, dice: Dice): Promise<void> {
    const { plane, outages } = this.#stage;
    const object: KubeObject = own.make(`${own.prefix}-${dice.between(1, namesEach)}`, dice);
    try {
      await plane.connection.create(own.kind, object);
    } catch (error) {
      if (hasStatus(error, 409)) await plane.connection.delete(own.kind, object.metadata);
      else if (own.kind === services && outages % 2 === 0 && outages === this.#stage.outages) {
        this.breaches.push({
          promise: 7,
          message: `Service ${object.metadata.name} was refused: ${messageOf(error)}`,
        });
      }
    }
  }

  /** A team's Service may lose its port in the moment of the hand-over, and be refused or moved for that. */
  async #toggleMember(dice: Dice): Promise<void> {
    const { connection } = this.#stage.plane;
    const member = service(`${teamNamespace}/member-${dice.between(1, namesEach)}`);
    if (!(await connection.delete(services, member.metadata))) await connection.create(services, member);
  }

  /** A name is used once, since a release that got no answer may land at any later time. */
  async #toggleForward(pool: BackEndPool, dice: Dice): Promise<void> {
    const stage: Stage = this.#stage;
    const api = dice.pick(stage.apis);
    const path = (name: string): string => `/v1/namespaces/${tenantNamespace}/forwards/${name}`;
    const { body } = await stage.call("GET", `/v1/forwards?pool=${pool}`, undefined, { api });
    const names: string[] = (body.items as { name: string }[])
      .map(({ name }) => name)
      .filter((name) => name.startsWith("http-"));
    if (names.length >= dice.between(1, namesEach)) {
      const name: string = dice.pick(names);
      this.httpForwards.delete(name);
      await stage.call("DELETE", path(name), undefined, { api });
    } else {
      const name = `http-${this.#forwards++}`;
      const { status, values } = await stage.call("PUT", path(name), forwardSpec(name, pool), { api });
      if (status >= 300) return;
      const [port, backEnd]: [number, BackEnd] = [values[0] as number, stage.backEnds[pool]];
      this.httpForwards.set(name, port);
      this.forwarded[pool]++;
      const lines: string[] = await backEnd.read();
      for (const line of backEnd.linesOf(port, targetOf(name))) {
        if (!lines.includes(line))
          this.breaches.push({
            promise: 2,
            message: `Forward ${name} was acknowledged, and ${pool} has no ${line}.`,
          });
      }
    }
  }

  async #probeHold(dice: Dice): Promise<void> {
    const stage: Stage = this.#stage;
    const [key, api] = [`probes/hold-${this.actions}`, dice.pick(stage.apis)];
    const { status, values, body } = await stage.claim(
      key,
      { requests: [{ pool: "node-ports" }], ttlSeconds: 5 },
      { api },
    );
    if (status >= 300) return;
    const holds = await stage.plane.connection.list(services, { namespace: "berth-system" });
    if (
      !holds.flatMap(nodePortsOf).includes(values[0] as number) &&
      Date.now() < Date.parse(String(body.expiresAt))
    ) {
      this.breaches.push({
        promise: 2,
        message: `Node port ${values[0]} was acknowledged for ${key}, and not held.`,
      });
    }
    await stage.release(key, { api });
  }
}
