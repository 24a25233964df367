// Decides the node ports of a Service that is about to be written.
import { describeObject } from "../uses/index.ts";
import { freeTeamPort, type Seeker } from "./free.ts";
import { type Refusal, refusalOfPick, refusalOfPort } from "./refusals.ts";
import { fieldOf, isHealthCheck, nodePortsOf, type Policy, type ServicePorts, type Slot } from "./service.ts";
import { type Wish, type Wishes, wishesOf } from "./standing.ts";
import type { NodePortState } from "./state.ts";

export interface Application {
  readonly service: ServicePorts;
  /** The stored Service, on an update. */
  readonly previous?: ServicePorts | undefined;
  /** Ports that this request has tried for and lost. */
  readonly lost?: ReadonlySet<number>;
}

export interface Approval {
  /** The number that each field will have, where that is known. The API server picks the rest. */
  readonly ports: ReadonlyMap<Slot, number>;
  /** Set if the Service must get another policy than it asks for. */
  readonly policy: Policy | undefined;
  /** Ports new to the Service that a hold may have. */
  readonly kept: readonly number[];
  /** Ports that are meant for the Service, but not free for it. Repair gives them later. */
  readonly withheld: readonly number[];
  readonly warnings: readonly string[];
}

export type Admission = Approval | Refusal;

/** What the API server will put in a field that names no number: its old one, by port name, or its twin's. */
function impliedPort({ service, previous }: Application, slot: Slot): number | undefined {
  const isSame = (old: Slot): boolean => isHealthCheck(old) === isHealthCheck(slot) && old.name === slot.name;
  const old: number | undefined = previous?.slots.find(isSame)?.nodePort;
  if (old !== undefined && !service.slots.some(({ nodePort }) => nodePort === old)) return old;
  return service.slots.find((other) => other.port === slot.port && other.nodePort !== undefined)?.nodePort;
}

class Decision {
  readonly #state: NodePortState;
  readonly #application: Application;
  readonly #had: readonly number[];
  readonly #ports = new Map<Slot, number>();
  readonly #withheld: number[] = [];
  readonly #warnings: string[] = [];

  constructor(state: NodePortState, application: Application) {
    this.#state = state;
    this.#application = application;
    this.#had = nodePortsOf(application.previous);
  }

  make(): Admission {
    const { service } = this.#application;
    // The Service counts as existing, with the ports that it has so far.
    const stored: readonly Slot[] = this.#application.previous?.slots ?? [];
    const bare: Slot[] = service.slots.map((slot) => ({
      ...slot,
      nodePort: stored.find(({ id }) => id === slot.id)?.nodePort,
    }));
    this.#state.setService(service.key, { ...service, slots: bare });

    const wishes: Wishes = wishesOf(this.#state, service);
    const policy: Policy | undefined = wishes.policy?.value ?? service.policy;
    const slots: Slot[] = service.slots.filter((slot) => policy === "Local" || !isHealthCheck(slot));
    for (const slot of slots) {
      const port: number | undefined = slot.nodePort ?? impliedPort(this.#application, slot);
      if (port !== undefined) this.#ports.set(slot, port);
    }
    for (const [slot, wish] of wishes.ports) if (slots.includes(slot)) this.#grant(slot, wish, wishes);
    const refusal: Refusal | undefined = this.#checkNamed() ?? this.#draw(slots);
    if (refusal) return refusal;

    const isKept = (port: number): boolean =>
      this.#state.isNodePort(port) && this.#state.keepersOn(port).length > 0;
    const kept: number[] = [...new Set(this.#ports.values())].filter(
      (port) => !this.#had.includes(port) && isKept(port),
    );
    return {
      ports: this.#ports,
      policy: policy === service.policy ? undefined : policy,
      kept,
      withheld: this.#withheld,
      warnings: this.#warnings,
    };
  }

  #grant(slot: Slot, { port, keeper }: Wish, wishes: Wishes): void {
    const { service, previous, lost } = this.#application;
    const current: number | undefined = this.#ports.get(slot);
    if (current === port) return;
    const overrides = (each: Slot): boolean =>
      each.nodePort !== undefined && wishes.ports.get(each)?.keeper.evict === "Always";
    if (current !== undefined && !overrides(slot)) {
      const warning = `${fieldOf(slot)} names ${current}, but ${describeObject(keeper)} gives it ${port}.`;
      if (slot.nodePort !== undefined) this.#warnings.push(warning);
      return;
    }
    const stored: readonly Slot[] = previous?.slots ?? [];
    const isFree: boolean =
      !lost?.has(port) &&
      (this.#state.openHandOver(port)?.owner ?? service.key) === service.key &&
      this.#state.users(port).every((key) => key === service.key) &&
      [...this.#ports].every(([other, has]) => has !== port || other.port === slot.port) &&
      // A health check port can neither change nor trade with an entry in one write. Repair does those.
      stored.every((old) =>
        isHealthCheck(old) === isHealthCheck(slot)
          ? !isHealthCheck(old) || (old.nodePort ?? port) === port
          : old.nodePort !== port,
      );
    if (isFree) this.#ports.set(slot, port);
    else this.#withheld.push(port);
  }

  /** `picked` are the ports settled so far. Those that it gives up, or was already promised, are its own. */
  #seeker(picked: Iterable<number>, slot: Slot): Seeker {
    const { service, previous, lost } = this.#application;
    const { key, namespace } = service;
    const promised: number[] = this.#state
      .poolsOf(namespace)
      .flatMap(({ ports }) => ports.filter((port) => this.#state.openHandOver(port)?.owner === key));
    const alike: number[] =
      previous?.slots.flatMap((old) => (isHealthCheck(old) === isHealthCheck(slot) && old.nodePort) || []) ??
      [];
    return { key, namespace, picked: new Set(picked), own: [...alike, ...promised], lost };
  }

  #checkNamed(): Refusal | undefined {
    const passed: number[] = [...this.#ports.values()].filter((port) => this.#had.includes(port));
    for (const [slot, nodePort] of this.#ports) {
      if (passed.includes(nodePort)) continue;
      const seeker: Seeker = this.#seeker(passed, slot);
      const refusal: Refusal | undefined = refusalOfPort(
        this.#state,
        this.#application.service,
        { ...slot, nodePort },
        seeker,
      );
      if (refusal) return refusal;
      passed.push(nodePort);
    }
    return undefined;
  }

  /** Gives the fields that are still empty ports from the namespace's exclusive pools. */
  #draw(slots: readonly Slot[]): Refusal | undefined {
    const { service } = this.#application;
    if (this.#state.poolsOf(service.namespace).length === 0) return undefined;
    for (const slot of slots) {
      if (this.#ports.has(slot) || !(service.allocates || isHealthCheck(slot))) continue;
      const seeker: Seeker = this.#seeker(this.#ports.values(), slot);
      const twin: number | undefined = [...this.#ports].find(([other]) => other.port === slot.port)?.[1];
      const port: number | undefined = twin ?? freeTeamPort(this.#state, seeker);
      if (port === undefined) return refusalOfPick(this.#state, slot, seeker);
      this.#ports.set(slot, port);
    }
    return undefined;
  }
}

/** A port that the Service already has is never refused, and never changed unless its manifest names it. */
export function admit(state: NodePortState, application: Application): Admission {
  return state.suppose(() => new Decision(state, application).make());
}
