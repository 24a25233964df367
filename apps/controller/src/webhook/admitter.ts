import { setTimeout as sleep } from "node:timers/promises";
import {
  type Admission,
  admit,
  type Application,
  type Approval,
  holdNameOf,
  type NodePortState,
  readService,
} from "@berth/core/nodeports";
import { keyOf, namespaces, refOf, type Service, services } from "@berth/kube/objects";
import pLimit, { type LimitFunction } from "p-limit";
import type { Context } from "../feature.ts";
import type { Observer } from "../nodeports/index.ts";
import { timeoutSeconds } from "./configuration.ts";
import { messageFor } from "./disclosure.ts";
import { type Answer, patchFor, type ReviewRequest } from "./review.ts";

/** Two replicas that both overstep a quota both step back. They try again this often before either refuses. */
const quotaRounds = 4;
const pollMs = 5;

function applicationOf({ uid, namespace, object, oldObject }: ReviewRequest): Application {
  const name: string = object.metadata.name || `${object.metadata.generateName ?? ""}*${uid}`;
  const service = readService({ ...object, metadata: { name, namespace } });
  return { service, previous: oldObject ? readService(oldObject) : undefined };
}

/** Answers the API server: asks `admit`, and has the holds hand over what it approves. */
export class Admitter {
  readonly #context: Context;
  readonly #observer: Observer;
  /** By namespace. Requests that share a quota take turns, or a burst would overstep it as one and step back as one. */
  readonly #turns = new Map<string, LimitFunction>();

  constructor(context: Context, observer: Observer) {
    this.#context = context;
    this.#observer = observer;
  }

  async answer(request: ReviewRequest): Promise<Answer> {
    const { state } = this.#observer;
    const { namespace } = request;
    const application: Application = applicationOf(request);
    await this.#observer.catchUpWithLedger(namespace);
    if (this.#observer.namespaces && !state.namespace(namespace)) await this.#readNamespace(namespace);

    const deadline: number = performance.now() + timeoutSeconds * 1000;
    const hasQuota: boolean = state.poolsOf(namespace).some(({ spec }) => spec.quota !== undefined);
    const decide = (): Promise<Answer> => this.#decide(request, application, hasQuota, deadline);
    if (!hasQuota) return decide();
    const turn: LimitFunction = this.#turns.get(namespace) ?? pLimit(1);
    this.#turns.set(namespace, turn);
    return turn(decide).finally(
      () => turn.pendingCount + turn.activeCount === 0 && this.#turns.delete(namespace),
    );
  }

  async #decide(
    request: ReviewRequest,
    application: Application,
    hasQuota: boolean,
    deadline: number,
  ): Promise<Answer> {
    const { state, holds, services: watch } = this.#observer;
    const { service } = application;
    const [won, lost] = [new Set<number>(), new Set<number>()];
    const timeLeft = (): AbortSignal =>
      AbortSignal.timeout(Math.max(0, Math.ceil(deadline - performance.now())));
    let isFresh = false;
    const freshen = async (ports: readonly number[]): Promise<void> => {
      await this.#freshen(service.namespace, ports, timeLeft());
      isFresh = true;
      lost.clear();
    };
    for (let round = 0; performance.now() < deadline;) {
      const admission: Admission = admit(state, { ...application, lost });
      if ("refusal" in admission) {
        const stepsBack: boolean = won.size > 0;
        await holds.takeBack(won, service.key);
        won.clear();
        if (stepsBack && ++round < quotaRounds) await sleep(Math.random() * 40 * round);
        else if (isFresh) {
          return {
            allowed: false,
            message: await messageFor(this.#context.connection, request, admission.refusal),
          };
        }
        const { value } = admission.refusal.details;
        await freshen(typeof value === "number" ? [value] : []);
        continue;
      }
      if (admission.withheld.length > 0 && !isFresh) {
        await freshen(admission.withheld);
        continue;
      }
      const due: number[] = request.dryRun ? [] : admission.kept.filter((port) => !won.has(port));
      const missed: number[] = due.length > 0 ? await this.#handOver(state, application, admission, due) : [];
      for (const port of due) (missed.includes(port) ? lost : won).add(port);
      if (due.length === 0 || (missed.length === 0 && !hasQuota)) {
        return {
          allowed: true,
          patch: patchFor(service, admission, request.dryRun === true),
          warnings: admission.warnings,
        };
      }
      // Whatever another replica handed over before this one did is now in view, and counts in the next round.
      await watch.settled(timeLeft());
    }
    throw new Error("No answer was reached in time.");
  }

  #handOver(
    state: NodePortState,
    { service }: Application,
    { ports }: Approval,
    due: readonly number[],
  ): Promise<number[]> {
    const named = new Set([...ports].flatMap(([slot, port]) => (slot.nodePort === port ? port : [])));
    const seen = new Map(
      due.map((port) => [port, { keepers: state.keepersOn(port), held: state.isHeld(port) }]),
    );
    return this.#observer.holds.handOver(due, service.key, {
      confirm(port, isOurs) {
        const { keepers, held } = seen.get(port)!;
        // A port that was picked for being held, and no longer is, has gone to another Service.
        const wasPicked: boolean = !named.has(port) && keepers.every(({ kind }) => kind === "Pool");
        return keepers === state.keepersOn(port) && (isOurs || !held || !wasPicked);
      },
    });
  }

  /** Brings all that stands between a Service and these ports, or its pool, up to the time of the request. */
  async #freshen(namespace: string, ports: readonly number[], signal: AbortSignal): Promise<void> {
    const { connection, ledger, namespace: holdNamespace } = this.#context;
    const { state, range, services: watch } = this.#observer;
    const isTeam: boolean = state.poolsOf(namespace).length > 0;
    const holders = new Set(
      ports.flatMap((port) => [...state.users(port), `${holdNamespace}/${holdNameOf(port)}`]),
    );
    const known: string[] = [...(isTeam ? state.residents(namespace) : []), ...holders];
    const before = new Map(known.map((key) => [key, watch.get(key)?.metadata.resourceVersion]));
    const [team, others] = await Promise.all([
      isTeam ? connection.list(services, { namespace, metadataOnly: true, signal }) : [],
      Promise.all([...holders].map((key) => connection.get(services, refOf(key), { signal }))),
      ledger.refresh(),
      range.get(),
      this.#observer.namespaces && this.#readNamespace(namespace),
    ]);
    const stored: Service[] = [...team, ...others.filter((each) => each !== undefined)];
    const versions = new Map(stored.map(({ metadata }) => [keyOf(metadata), metadata.resourceVersion!]));
    for (const version of versions.values()) await watch.reached(version, signal);
    // A deletion leaves no version to wait for.
    const lingers = (key: string): boolean =>
      !versions.has(key) &&
      watch.get(key) !== undefined &&
      watch.get(key)!.metadata.resourceVersion === before.get(key);
    while (known.some(lingers)) await sleep(pollMs, undefined, { signal });
  }

  async #readNamespace(name: string): Promise<void> {
    const object = await this.#context.connection.get(namespaces, { name });
    if (object)
      await this.#observer.namespaces!.reached(
        object.metadata.resourceVersion!,
        AbortSignal.timeout(timeoutSeconds * 1000),
      );
  }
}
