import { setTimeout as sleep } from "node:timers/promises";
import {
  type Admission,
  admit,
  type Application,
  type Approval,
  type ServicePorts,
} from "@berth/core/nodeports";
import type { Context } from "../feature.ts";
import { Locks } from "../locks.ts";
import type { Observer } from "../nodeports/index.ts";
import { applicationOf } from "./application.ts";
import { timeoutSeconds } from "./configuration.ts";
import { messageFor } from "./disclosure.ts";
import { earlierEntries, withPortsFor } from "./earlier-ports.ts";
import { freshenNamespace, freshenPorts } from "./fresh-view.ts";
import { type Answer, notePatchFor, patchFor, type ReviewRequest } from "./review.ts";

/** Two replicas that both overstep a quota both step back. They try again this often before either refuses. */
const quotaRounds = 4;

const until = (deadline: number): AbortSignal =>
  AbortSignal.timeout(Math.max(0, Math.ceil(deadline - performance.now())));

/** Answers the API server: asks `admit`, and has the holds hand over what it approves. */
export class Admitter {
  readonly #context: Context;
  readonly #observer: Observer;
  /** By namespace. Requests that share a quota take turns, or a burst would overstep it as one and step back as one. */
  readonly #turns = new Locks();

  constructor(context: Context, observer: Observer) {
    this.#context = context;
    this.#observer = observer;
  }

  async answer(request: ReviewRequest): Promise<Answer> {
    // From then on the API server has gone on without the answer, and nothing may be handed over.
    const deadline: number = performance.now() + timeoutSeconds * 1000;
    const { state } = this.#observer;
    const { namespace } = request;
    await this.#observer.catchUpWithLedger(namespace);
    if (this.#observer.namespaces && !state.namespace(namespace))
      await freshenNamespace(this.#context, this.#observer, namespace, until(deadline));

    const hasQuota: boolean = state.poolsOf(namespace).some(({ spec }) => spec.quota !== undefined);
    const decide = (): Promise<Answer> => this.#decide(request, hasQuota, deadline);
    return hasQuota ? this.#turns.hold(namespace, decide) : decide();
  }

  async #decide(request: ReviewRequest, hasQuota: boolean, deadline: number): Promise<Answer> {
    const { state, holds, services: watch } = this.#observer;
    const [won, lost] = [new Set<number>(), new Set<number>()];
    let application: Application = applicationOf(state, request);
    let isFresh = false;
    const freshen = async (ports: readonly number[]): Promise<void> => {
      await freshenPorts(
        this.#context,
        this.#observer,
        { namespace: request.namespace, ports },
        until(deadline),
      );
      application = applicationOf(state, request);
      isFresh = true;
      lost.clear();
    };
    for (let round = 0; performance.now() < deadline;) {
      const { service } = application;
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
      const missed: number[] = due.length > 0 ? await this.#handOver(service, admission, due) : [];
      for (const port of due) (missed.includes(port) ? lost : won).add(port);
      if (due.length === 0 || (missed.length === 0 && !hasQuota))
        return this.#allow(request, application, admission);
      // Whatever another replica handed over before this one did is now in view, and counts in the next round.
      await watch.settled(until(deadline));
    }
    throw new Error("No answer was reached in time.");
  }

  async #allow(
    { uid, namespace, dryRun = false }: ReviewRequest,
    application: Application,
    approval: Approval,
  ): Promise<Answer> {
    const { state, range } = this.#observer;
    const { service } = application;
    const entries = dryRun ? [] : earlierEntries(service, approval);
    const canPick: boolean = entries.length > 0 && (await range.get().catch(() => undefined)) !== undefined;
    const whole: Approval = canPick
      ? withPortsFor(state, approval, entries, { key: uid, namespace })
      : approval;
    return {
      allowed: true,
      patch: [...patchFor(service, whole, dryRun), ...notePatchFor(application)],
      warnings: approval.warnings,
    };
  }

  #handOver(service: ServicePorts, { ports }: Approval, due: readonly number[]): Promise<number[]> {
    const { state, holds } = this.#observer;
    const named = new Set([...ports].flatMap(([slot, port]) => (slot.nodePort === port ? port : [])));
    const seen = new Map(
      due.map((port) => [port, { keepers: state.keepersOn(port), held: state.isHeld(port) }]),
    );
    return holds.handOver(due, service.key, {
      confirm(port, isOurs) {
        const { keepers, held } = seen.get(port)!;
        // A port that was picked for being held, and no longer is, has gone to another Service.
        const wasPicked: boolean = !named.has(port) && keepers.every(({ kind }) => kind === "Pool");
        return keepers === state.keepersOn(port) && (isOurs || !held || !wasPicked);
      },
    });
  }
}
