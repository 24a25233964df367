import type { ClaimKeeper, PinKeeper } from "./keeper.ts";
import { isHealthCheck, type ServicePorts, type Slot } from "./service.ts";

/** Why a pin or claim cannot apply to its Service as that now is. */
export interface Misfit {
  readonly reason: "NoNodePorts" | "NoSuchPort";
  /** Completes "Service a/b ...". */
  readonly cause: string;
}

/** Which field gets which number. */
export type Fit = ReadonlyMap<Slot, number>;

function entriesOf(service: ServicePorts): Slot[] {
  return service.slots.filter((slot) => !isHealthCheck(slot));
}

function entriesCalled(service: ServicePorts, key: number | string): Slot[] {
  const entries: Slot[] = entriesOf(service);
  const named: Slot[] = entries.filter(({ name }) => name === key);
  return named.length > 0 ? named : entries.filter(({ port }) => String(port) === String(key));
}

function noSuchPort(service: ServicePorts, complaint: string): Misfit {
  const names: string[] = entriesOf(service).map(({ name, port }) => name || String(port));
  return { reason: "NoSuchPort", cause: `${complaint}; it has ${names.join(", ") || "none"}` };
}

function fitPin({ spec }: PinKeeper, service: ServicePorts): Fit | Misfit {
  const fit = new Map<Slot, number>();
  const servicePorts = new Map<number, number>();
  for (const [key, nodePort] of Object.entries(spec.nodePorts ?? {})) {
    const entries: Slot[] = entriesCalled(service, key);
    if (entries.length === 0) return noSuchPort(service, `has no port ${key}`);
    for (const entry of entries) {
      const other: number = servicePorts.get(nodePort) ?? entry.port;
      if (other !== entry.port) {
        return {
          reason: "NoSuchPort",
          cause: `cannot have node port ${nodePort} for both ${other} and ${entry.port}`,
        };
      }
      servicePorts.set(nodePort, entry.port);
      fit.set(entry, nodePort);
    }
  }
  if (spec.healthCheckNodePort) {
    const slot: Slot | undefined = service.slots.find(isHealthCheck);
    if (!slot || (spec.externalTrafficPolicy ?? service.policy) !== "Local") {
      return {
        reason: "NoSuchPort",
        cause: "has no health check port: only a LoadBalancer with policy Local does",
      };
    }
    fit.set(slot, spec.healthCheckNodePort);
  }
  return fit;
}

function fitClaim({ servicePort, ports }: ClaimKeeper, service: ServicePorts): Fit | Misfit {
  const entries: Slot[] =
    servicePort === undefined ? entriesOf(service) : entriesCalled(service, servicePort);
  if (new Set(entries.map(({ port }) => port)).size === 1)
    return new Map(entries.map((entry) => [entry, ports[0]!]));
  return noSuchPort(
    service,
    servicePort === undefined ? "needs one of its ports named" : `has no port ${servicePort}`,
  );
}

/** Lays a pin or claim over its Service. It fits as a whole or not at all. */
export function fitOf(keeper: PinKeeper | ClaimKeeper, service: ServicePorts): Fit | Misfit {
  const asks: boolean =
    keeper.ports.length > 0 || (keeper.kind === "Pin" && !!keeper.spec.externalTrafficPolicy);
  if (asks && service.type !== "NodePort" && service.type !== "LoadBalancer") {
    return { reason: "NoNodePorts", cause: `is of type ${service.type}, which has no node ports` };
  }
  return keeper.kind === "Pin" ? fitPin(keeper, service) : fitClaim(keeper, service);
}

export function isMisfit(fit: Fit | Misfit): fit is Misfit {
  return "cause" in fit;
}
