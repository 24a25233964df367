// The planner. It tries each step on the state and judges again, so a plan ends where a second pass would begin.
import type { Finding } from "../findings/index.ts";
import { belongsInHold } from "./holding.ts";
import { judgeNodePorts } from "./judge.ts";
import { afterMove, nextMove } from "./move.ts";
import { canVacate, isInterrupted, needsOf } from "./needs.ts";
import { isHealthCheck, nodePortsOf, type ServicePorts } from "./service.ts";
import type { NodePortState } from "./state.ts";
import { type Step, targetOf } from "./steps.ts";

export interface ServicePlan {
  readonly steps: readonly Step[];
  /** Something had to move and found no free port. */
  readonly starved: boolean;
}

export interface Plan {
  readonly steps: readonly Step[];
  /** The findings that remain after the steps. */
  readonly left: readonly Finding[];
}

class Planner {
  readonly steps: Step[] = [];
  readonly starved = new Set<string>();
  readonly #state: NodePortState;
  readonly #due = new Set<string>();
  /** Services that wait, each for the next to get out of its way. */
  readonly #waiting = new Set<string>();

  constructor(state: NodePortState) {
    this.#state = state;
  }

  run(keys: readonly string[]): void {
    for (const key of keys) this.#finishEarlierWork(this.#state.service(key));
    let due: readonly string[] = keys;
    for (let planned = -1; planned < this.steps.length; due = [...this.starved]) {
      planned = this.steps.length;
      for (const key of due) this.#due.add(key);
      for (const key of this.#due) {
        this.#due.delete(key);
        this.#mend(key);
      }
    }
  }

  #finishEarlierWork(service: ServicePorts | undefined): void {
    if (!service?.resourceVersion) return;
    if (!isInterrupted(service)) {
      if (service.untidy || service.moved?.resume !== undefined)
        this.steps.push({ kind: "tidy", service: targetOf(service) });
      return;
    }
    const port: number = service.moved!.resume!;
    this.steps.push({ kind: "resume", service: targetOf(service), port });
    const nodePort: number | undefined = this.#state.users(port).length === 0 ? port : undefined;
    const slots = service.slots.map((slot) => (isHealthCheck(slot) ? { ...slot, nodePort } : slot));
    this.#state.setService(service.key, {
      ...service,
      slots,
      policy: "Local",
      moved: { from: service.moved!.from },
    });
  }

  #mend(key: string): void {
    if (!this.#state.service(key)) return;
    this.#waiting.add(key);
    for (const { id } of this.#state.service(key)!.slots) this.#clearWayFor(key, id);
    if (this.#write(key)) this.#due.add(key);
    else this.#breakOwnCycle(key);
    this.#waiting.delete(key);
  }

  /** The port that a field is to get, if those on it can all be moved. */
  #attainable(key: string, id: string): number | undefined {
    const service: ServicePorts = this.#state.service(key)!;
    if (this.#state.benefactors(key).length === 0) return undefined;
    const slot = service.slots.find((each) => each.id === id)!;
    const port: number | undefined = needsOf(this.#state, service).arrivals.get(slot)?.port;
    return port !== undefined && canVacate(this.#state, port, slot) ? port : undefined;
  }

  #clearWayFor(key: string, id: string): void {
    const port: number | undefined = this.#attainable(key, id);
    if (port === undefined) return;
    for (const other of this.#state.users(port)) {
      if (other === key) continue;
      if (this.#waiting.has(other)) this.#write(other, port);
      else this.#mend(other);
    }
  }

  /** An entry that wants its own Service's health check port, while that wants the entry's, needs a spare too. */
  #breakOwnCycle(key: string): void {
    const { slots } = this.#state.service(key)!;
    const port: number | undefined = slots.find(isHealthCheck)?.nodePort;
    if (port === undefined || !slots.some(({ id }) => this.#attainable(key, id) === port)) return;
    if (this.#write(key, port)) this.#due.add(key);
  }

  #write(key: string, clear?: number): boolean {
    const service: ServicePorts = this.#state.service(key)!;
    const { step, starved } = nextMove(this.#state, service, clear);
    if (starved) this.starved.add(key);
    else if (clear === undefined) this.starved.delete(key);
    if (!step) return false;
    this.steps.push(step);
    this.#state.setService(key, afterMove(service, step));
    for (const keeper of nodePortsOf(service).flatMap((port) => this.#state.keepersOn(port))) {
      if ("service" in keeper && keeper.service) this.#due.add(keeper.service);
    }
    return true;
  }
}

/** The steps that mend one Service, with those of any other that is in its way or waits for its port. */
export function planService(state: NodePortState, key: string): ServicePlan {
  return state.suppose(() => {
    const planner = new Planner(state);
    planner.run([key]);
    return { steps: planner.steps, starved: planner.starved.size > 0 };
  });
}

/** The steps that mend every Service and hold every kept port. It releases nothing from a hold but to its owner. */
export function planNodePorts(state: NodePortState): Plan {
  const unheld = (): number[] =>
    [...state.keptPorts()].filter((port) => belongsInHold(state, port) && !state.isHeld(port));
  const hold = (ports: number[]): Step[] =>
    ports.length > 0 ? [{ kind: "hold", ports: ports.sort((a, b) => a - b) }] : [];
  const freeBefore = new Set(unheld());
  return state.suppose(() => {
    const planner = new Planner(state);
    planner.run([...state.services()].map(({ key }) => key));
    const toHold: number[] = unheld();
    const steps: Step[] = [
      ...hold(toHold.filter((port) => freeBefore.has(port))),
      ...planner.steps,
      ...hold(toHold.filter((port) => !freeBefore.has(port))),
    ];
    return { steps, left: judgeNodePorts(state) };
  });
}
