import { type Finding, finding } from "../findings/index.ts";
import { describeObject, type Place, roles } from "../uses/index.ts";
import type { Audited } from "./audited.ts";
import { type HostPortUse, withoutCopies } from "./host-port-uses.ts";
import { placeOfHolder } from "./ledger-findings.ts";
import { crowdsOut } from "./placement.ts";
import { groupBy, holderOf, repeats, type SeenUse } from "./seen.ts";
import { capitalised, listObjects } from "./wording.ts";

function covers({ address }: HostPortUse, { address: other }: HostPortUse): boolean {
  return !address || address === other || (address === "::" && !!other?.includes(":"));
}

function meet(a: HostPortUse, b: HostPortUse): boolean {
  return a.family !== b.family && (covers(a, b) || covers(b, a));
}

/** Workloads with one host port are a finding only where they cannot be kept on different nodes. */
export function* judgeHostPorts({ hostPorts }: Audited): Iterable<Finding> {
  const wayOut = "Give one of them another port, or keep them on different nodes with a nodeSelector.";
  const reported = new Set<string>();
  const mark = ({ family, value, protocol }: HostPortUse): string => `${family} ${value} ${protocol}`;

  for (const group of repeats(withoutCopies(hostPorts), ({ value, protocol }) => `${value}/${protocol}`)) {
    const involved = new Set<HostPortUse>();
    let certain = false;
    for (const daemon of group.filter(({ place }) => place.kind === "DaemonSet")) {
      for (const other of group) {
        if (certain && involved.has(daemon) && involved.has(other)) continue;
        if (!meet(daemon, other) || !crowdsOut(daemon.on, other.on)) continue;
        involved.add(other).add(daemon);
        certain ||= other.place.kind === "DaemonSet";
      }
    }
    if (involved.size === 0) continue;
    const holders: Place[] = Array.from(involved, holderOf);
    const { value, protocol } = group[0]!;
    for (const use of involved) reported.add(mark(use));
    yield finding("duplicate", {
      severity: certain ? "error" : "warning",
      message: `Host port ${value}/${protocol} is opened by ${listObjects(holders)}, which select the same nodes.`,
      value,
      holders,
      wayOut,
    });
  }

  const placed: HostPortUse[] = hostPorts.filter(({ on }) => on.object.nodeName);
  for (const group of repeats(
    placed,
    ({ on, value, protocol }) => `${on.object.nodeName} ${value}/${protocol}`,
  )) {
    const clashing: HostPortUse[] = group.filter((use) => group.some((other) => meet(use, other)));
    if (clashing.every((use) => reported.has(mark(use)))) continue;
    const holders: Place[] = clashing.map(holderOf);
    const { value, protocol, on } = group[0]!;
    yield finding("duplicate", {
      message: `Host port ${value}/${protocol} is opened by ${listObjects(holders)} on Node ${on.object.nodeName}.`,
      value,
      holders,
      wayOut,
    });
  }
}

/** A node port is open on every node, so it meets a host port of its number wherever that runs. */
export function* judgeHostPortsAgainstNodePorts({
  hostPorts,
  nodePorts,
  nodePortRange: range,
  view,
}: Audited): Iterable<Finding> {
  for (const [value, uses] of groupBy(withoutCopies(hostPorts), (use) => use.value)) {
    const subject = (): string =>
      `${capitalised(roles[uses[0]!.role].noun)} ${value} of ${listObjects(uses.map(({ place }) => place))}`;
    const rivals: readonly SeenUse<number>[] = nodePorts.get(value) ?? [];
    const reserve = `reserve ${value} with a Reservation so that no Service gets it`;
    if (rivals.length > 0) {
      const collide: boolean = rivals.some((rival) =>
        uses.some(({ protocol }) => protocol === (rival.protocol ?? "TCP")),
      );
      const rival = `the ${roles[rivals[0]!.role].noun} of ${listObjects(rivals.map(({ place }) => place))}`;
      yield finding("host-port-clash", {
        severity: collide ? "error" : "warning",
        message: `${subject()} is also ${rival}${collide ? "" : ", over another protocol"}.`,
        value,
        holders: [...rivals, ...uses].map(holderOf),
        wayOut: `Move the Service to another node port and ${reserve}, or give the workload a port outside ${range.text}.`,
      });
      continue;
    }
    if (!range.has(value)) continue;
    const keepers = view.holders("NodePort", value).filter(({ by }) => by !== "cooling" && by !== "use");
    if (keepers.some(({ by }) => by === "reservation")) continue;
    const places: Place[] = keepers.map(placeOfHolder);
    yield places[0]
      ? finding("host-port-clash", {
          message: `${subject()} is kept as a node port by ${describeObject(places[0])}.`,
          value,
          holders: [...uses.map(holderOf), ...places],
          wayOut: `Give the workload a port outside ${range.text}, or keep another node port.`,
        })
      : finding("host-port-in-range", {
          message: `${subject()} is in the ${range.title}, so any new Service may be given it.`,
          value,
          holders: uses.map(holderOf),
          wayOut: `${capitalised(reserve)}, or give the workload a port outside the range.`,
        });
  }
}
