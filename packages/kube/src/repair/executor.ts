import { BerthError, messageOf } from "@berth/core/errors";
import { describeChanges, type MoveStep, readService, type Step, type Target } from "@berth/core/nodeports";
import { type Connection, hasStatus, isInDoubt } from "../connection/index.ts";
import type { EventRecorder } from "../events/index.ts";
import { type Holds, isAllocated, type Refusals } from "../holds/index.ts";
import { keyOf, type Service, services } from "../objects/index.ts";
import { forgetResume, move, resume } from "./move.ts";
import { disown } from "./ownership.ts";

/** Disowning waits behind the moves, so that a vacated port reaches its owner first, but never behind more than this. */
const undisownedLimit = 8;

function changed(what: string, details: { value?: number; cause?: unknown } = {}): BerthError {
  return new BerthError(
    "unavailable",
    `${what} since the plan was made. Nothing is lost: plan again.`,
    details,
  );
}

/** The port that the API server says somebody has: a 422 for a node port, a 500 for a health check port. */
function contestedPort(error: unknown, { changes }: MoveStep): number | undefined {
  if (!hasStatus(error, 422, 500) || !isAllocated(error)) return undefined;
  return changes.find(({ to }) => new RegExp(` ${to}:`).test(error.message))?.to;
}

/** The Services that one run has written. */
interface Progress {
  readonly versions: Map<string, string | undefined>;
  readonly undisowned: Map<string, Service>;
}

/** Carries out plans, for the controller and the CLI alike. Every write checks that the Service is as planned. */
export class Executor {
  readonly #connection: Connection;
  readonly #holds: Holds;
  readonly #events: EventRecorder | undefined;

  constructor(connection: Connection, holds: Holds, events?: EventRecorder) {
    this.#connection = connection;
    this.#holds = holds;
    this.#events = events;
  }

  /**
   * Calls `onStep` after each step, and stops at the first that fails. If the cluster has changed, the error has
   * code `unavailable`, and `details.value` if a port turned out to be taken.
   */
  async carryOut(steps: readonly Step[], onStep?: (step: Step, index: number) => void): Promise<void> {
    const progress: Progress = { versions: new Map(), undisowned: new Map() };
    try {
      for (const [index, step] of steps.entries()) {
        if (step.kind === "hold") await this.#hold(step.ports);
        else await this.#write(step, progress);
        onStep?.(step, index);
        if (progress.undisowned.size >= undisownedLimit) await this.#disown(progress);
      }
    } finally {
      await this.#disown(progress);
    }
  }

  async #hold(ports: readonly number[]): Promise<void> {
    const refusals: Refusals = await this.#holds.hold(ports);
    for (const [value, cause] of refusals) {
      throw isAllocated(cause) ? changed(`Node port ${value} has been taken`, { value, cause }) : cause;
    }
  }

  async #write(step: Exclude<Step, { kind: "hold" }>, progress: Progress): Promise<void> {
    const key: string = keyOf(step.service);
    const service: Service = await this.#read(step.service, progress);
    let written: Service;
    if (step.kind === "move") written = await this.#move(service, step);
    else if (step.kind === "tidy") written = await forgetResume(this.#connection, service);
    else {
      written = await resume(this.#connection, service, step.port);
      this.#events?.normal(
        services,
        step.service,
        "PolicyRestored",
        "Back on policy Local after a health check port's move.",
      );
    }
    progress.versions.set(key, written.metadata.resourceVersion);
    progress.undisowned.set(key, written);
  }

  async #read(target: Target, { versions }: Progress): Promise<Service> {
    const key: string = keyOf(target);
    const service: Service | undefined = await this.#connection.get(services, target);
    if (!service) throw changed(`Service ${key} has been deleted`);
    if (service.metadata.resourceVersion !== (versions.get(key) ?? target.resourceVersion))
      throw changed(`Service ${key} has changed`);
    return service;
  }

  async #move(service: Service, step: MoveStep): Promise<Service> {
    const key: string = keyOf(step.service);
    const kept: number[] = [...new Set(step.changes.flatMap((change) => (change.kept ? change.to : [])))];
    try {
      const [lost] = await this.#holds.handOver(kept, key, { onlyIfHeld: true });
      if (lost !== undefined) throw changed(`Node port ${lost} has been promised to another Service`);
      const written: Service = await move(this.#connection, service, step);
      this.#announce(step);
      return written;
    } catch (cause) {
      // With no controller, nothing else would hold them again. The first failure is the one to report.
      await this.#holds.takeBack(kept, key).catch(() => {});
      if (isInDoubt(cause) && (await this.#hasLanded(step).catch(() => false))) this.#announce(step);
      const value: number | undefined = contestedPort(cause, step);
      if (value !== undefined) throw changed(`Node port ${value} has been taken`, { value, cause });
      if (hasStatus(cause, 404, 409)) throw changed(`Service ${key} has changed`, { cause });
      if (!hasStatus(cause, 400, 403, 422)) throw cause;
      throw new BerthError(
        "back-end-refused",
        `The cluster refuses the change to Service ${key}: ${messageOf(cause)}`,
        { cause },
      );
    }
  }

  #announce(step: MoveStep): void {
    const reason: string = step.changes.length > 0 ? "NodePortMoved" : "PolicyChanged";
    this.#events?.normal(services, step.service, reason, `${describeChanges(step).join("; ")}.`);
  }

  /** A move whose reply was lost is in no later plan, so its Event is due now. */
  async #hasLanded({ service: target, changes, policy }: MoveStep): Promise<boolean> {
    const service: Service | undefined = await this.#connection.get(services, target, { timeoutMs: 3000 });
    if (!service || (policy && service.spec.externalTrafficPolicy !== policy.to)) return false;
    const { slots } = readService(service);
    return changes.every(({ id, to }) => slots.some((slot) => slot.id === id && slot.nodePort === to));
  }

  async #disown({ versions, undisowned }: Progress): Promise<void> {
    const writes = [...undisowned].map(async ([key, written]) => {
      const service: Service | undefined = await disown(this.#connection, written);
      // Another's write in between must still fail the version check of a later step.
      const isOursOnly: boolean = JSON.stringify(service?.spec) === JSON.stringify(written.spec);
      if (isOursOnly) versions.set(key, service!.metadata.resourceVersion);
    });
    undisowned.clear();
    await Promise.all(writes);
  }
}
