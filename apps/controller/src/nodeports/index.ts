import { messageOf } from "@berth/core/errors";
import { parseNodePortRange, type PortRange } from "@berth/core/nodeports";
import { poolValues } from "@berth/core/resources";
import { RangeSet } from "@berth/core/values";
import { feedNodePortUses, holdEffect } from "@berth/kube/holds";
import { InvalidArgumentError } from "commander";
import { Counter, Gauge } from "prom-client";
import type { Feature, PoolAdmission } from "../feature.ts";
import type { RangeFlags } from "./cluster-range.ts";
import { Leader } from "./leader.ts";
import { type Observer, observerOf } from "./observer.ts";

export { type Observer, observerOf } from "./observer.ts";

const rangeTrustedMs = 30_000;

function rangeFlag(text: string): PortRange {
  try {
    return parseNodePortRange(text);
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

/** A NodePort pool opens only inside the cluster's range, and once the ledger knows every Service's ports. */
function poolAdmission(observer: Observer): PoolAdmission {
  return async ({ spec }) => {
    if (spec.type !== "NodePort") return undefined;
    await observer.services.current();
    const { first, last } = await observer.range.get();
    const outside: RangeSet = poolValues(spec).subtract(RangeSet.parse("NodePort", [`${first}-${last}`]));
    if (outside.isEmpty) return undefined;
    observer.range.doubt(rangeTrustedMs);
    const message = `spec.ranges: ${outside.toString()} lies outside the cluster's node port range ${first}-${last}.`;
    return { reason: "OutOfRange", message };
  };
}

/** Keeps reserved, pinned and claimed node ports held, and moves the Services that are in their way. */
export const nodePortsFeature: Feature<RangeFlags> = {
  name: "nodeports",
  addFlags(program) {
    program.option(
      "--node-port-range <first-last>",
      "the cluster's node port range (default: ask the API server)",
      rangeFlag,
    );
  },
  start(context) {
    const { ledger, namespace, signal } = context;
    const observer: Observer = observerOf(context);
    const { state, services } = observer;
    feedNodePortUses(services, ledger, namespace, signal);
    ledger.addEffect(holdEffect(observer.holds));
    context.poolAdmissions.push(poolAdmission(observer));

    const registers = [context.metrics];
    const moves = new Counter({
      name: "berth_node_port_moves_total",
      help: "Writes that moved a Service's node ports or policy.",
      registers,
    });
    const notReady = new Gauge({
      name: "berth_node_port_not_ready",
      help: "Pins, NodePort Reservations and exclusive Pools that are not Ready.",
      labelNames: ["kind", "reason"],
      registers,
    });
    context.metrics.registerMetric(
      new Gauge({
        name: "berth_node_ports_held",
        help: "Kept node ports that are in a hold.",
        registers: [],
        collect() {
          this.set([...state.keptPorts()].filter((port) => state.isHeld(port)).length);
        },
      }),
    );
    return {
      async lead(term) {
        // A view from before this term could drop ports that the last leader held.
        await Promise.all([ledger.refresh(), services.whenSynced(term.signal)]);
        new Leader(context, term, observer, { moves, notReady }).follow(
          observer,
          context.namespace,
          term.signal,
        );
      },
      whyNotReady: () => (services.synced ? undefined : "The cluster's Services have not been read yet."),
    };
  },
};
