// All Discoveries are planned together, since two may name one Service or one ConfigMap.
import { messageOf } from "../errors/index.ts";
import type { Obstacle } from "../owners/index.ts";
import { componentsOf, type Discovery, parseSpec } from "../resources/index.ts";
import {
  type DiscoveryService,
  makerOf,
  type Mending,
  mendingOf,
  namespaceOf,
  serviceFor,
} from "./services.ts";

export type ServiceStep =
  | { readonly action: "create" | "remove"; readonly service: DiscoveryService }
  | { readonly action: "mend"; readonly service: DiscoveryService; readonly mending: Mending };

/** What one Discovery comes to. */
export interface Upkeep {
  readonly discovery: Discovery;
  readonly steps: readonly ServiceStep[];
  /** The host name of each Service that it keeps, by `namespace/name`. Undefined if its spec is not valid. */
  readonly hostNames: ReadonlyMap<string, string> | undefined;
  readonly obstacles: readonly Obstacle[];
}

export interface DiscoveryPlan {
  readonly upkeeps: readonly Upkeep[];
  /** Every Service that a Discovery names, by `namespace/name`. */
  readonly named: ReadonlySet<string>;
  /** Services that a Discovery made and none wants now. */
  readonly leftOver: readonly DiscoveryService[];
}

export interface DiscoveryObservation {
  readonly discoveries: readonly Discovery[];
  readonly service: (key: string) => DiscoveryService | undefined;
  /** The Services that have a maker. */
  readonly made: readonly DiscoveryService[];
}

const keyOf = ({ metadata }: DiscoveryService): string => `${metadata.namespace}/${metadata.name}`;
const ageOf = ({ metadata }: Discovery): string => `${metadata.creationTimestamp} ${metadata.name}`;

function stepsFor(actual: DiscoveryService | undefined, wanted: DiscoveryService): ServiceStep[] | Obstacle {
  const create: ServiceStep = { action: "create", service: wanted };
  if (!actual) return [create];
  if (actual.spec.clusterIP !== "None") {
    if (makerOf(actual)) return [{ action: "remove", service: actual }, create];
    const message = `Service ${keyOf(actual)} is not headless, and cannot be made so. Delete it, and Berth makes a new one.`;
    return { reason: "Blocked", message };
  }
  const mending: Mending | undefined = mendingOf(actual, wanted);
  return mending ? [{ action: "mend", service: actual, mending }] : [];
}

function upkeepOf(
  discovery: Discovery,
  observation: DiscoveryObservation,
  keepers: Map<string, string>,
): Upkeep {
  const { metadata, spec } = discovery;
  try {
    parseSpec("Discovery", spec);
  } catch (error) {
    return {
      discovery,
      steps: [],
      hostNames: undefined,
      obstacles: [{ reason: "Invalid", message: messageOf(error) }],
    };
  }
  const [steps, obstacles]: [ServiceStep[], Obstacle[]] = [[], []];
  const hostNames = new Map<string, string>();
  for (const component of componentsOf(spec)) {
    const key = `${namespaceOf(discovery)}/${component.service}`;
    if (keepers.has(key)) {
      const message = `Service ${key} is kept by Discovery ${keepers.get(key)}. Take it out of one of the two.`;
      obstacles.push({ reason: "Conflict", message });
      continue;
    }
    keepers.set(key, metadata.name);
    const outcome = stepsFor(observation.service(key), serviceFor(discovery, component));
    if ("reason" in outcome) obstacles.push(outcome);
    else {
      steps.push(...outcome);
      hostNames.set(key, `${component.name}.internal.${spec.clusterName}`);
    }
  }
  return { discovery, steps, hostNames, obstacles };
}

/** Of two Discoveries that name one Service, the older keeps it. One that is not valid leaves its Services be. */
export function planDiscovery(observation: DiscoveryObservation): DiscoveryPlan {
  const keepers = new Map<string, string>();
  const upkeeps: Upkeep[] = observation.discoveries
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .toSorted((a, b) => (ageOf(a) < ageOf(b) ? -1 : 1))
    .map((discovery) => upkeepOf(discovery, observation, keepers));
  // While a Discovery is being deleted, the garbage collector removes or orphans its Services, as the user asked.
  const idle = new Set<string>(observation.discoveries.map(({ metadata }) => metadata.name));
  for (const { discovery, hostNames } of upkeeps) if (hostNames) idle.delete(discovery.metadata.name);
  const leftOver = observation.made.filter(
    (service) => !keepers.has(keyOf(service)) && !idle.has(makerOf(service)!.name),
  );
  return { upkeeps, named: new Set(keepers.keys()), leftOver };
}
