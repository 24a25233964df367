import { type Finding, finding } from "../findings/index.ts";
import { describeObject, objectKey, type Place, roles } from "../uses/index.ts";
import type { Audited } from "./audited.ts";
import { amongObjects, askersFirst, groupBy, holderOf, isAskedFor, placeIn, type SeenUse } from "./seen.ts";
import { capitalised, listObjects } from "./wording.ts";

/** Linux's default net.ipv4.ip_local_port_range. */
const ephemeral = { first: 32_768, last: 60_999 } as const;

/** The node ports that nothing has or keeps, from the low end, which the API server gives out last. */
function* freeNodePorts({
  nodePortRange,
  nodePorts,
  hostPorts,
  view,
}: Audited): Generator<number, undefined> {
  // With an exclusive pool, which port would do depends on who asks.
  if (view.configuration.pools.some(({ spec }) => spec.exclusive)) return;
  const onHosts = new Set(hostPorts.map(({ value }) => value));
  for (let port = nodePortRange.first; port <= nodePortRange.last; port++) {
    if (!nodePorts.has(port) && !onHosts.has(port) && view.holders("NodePort", port).length === 0) yield port;
  }
}

/** Entries of one Service may share a number across protocols. A health check port shares with nothing. */
function clashesWithin(uses: readonly SeenUse<number>[]): SeenUse<number>[] {
  const clashing = [...groupBy(uses, ({ on }) => on).values()].filter(
    (own) =>
      own.length > 1 &&
      (own.some(({ role }) => role === "healthCheckNodePort") ||
        new Set(own.map(({ protocol = "TCP" }) => protocol)).size < own.length),
  );
  return clashing.flat();
}

export function* judgeDuplicateNodePorts(audited: Audited): Iterable<Finding> {
  const free: Generator<number, undefined> = freeNodePorts(audited);
  for (const [value, uses] of audited.nodePorts) {
    if (uses.length < 2) continue;
    const several: boolean = amongObjects(uses);
    const clashing: SeenUse<number>[] = askersFirst(several ? uses : clashesWithin(uses));
    if (clashing.length === 0) continue;
    const holders: Place[] = clashing.map(holderOf);
    const askers: Place[] = clashing.filter(isAskedFor).map(({ place }) => place);
    const owners: Place[] = clashing.filter((use) => !isAskedFor(use)).map(({ place }) => place);
    const cause: string = !several
      ? `is on ${clashing.length} entries of ${listObjects(holders)}`
      : askers.length === 0
        ? `is on ${listObjects(owners)}`
        : `is asked for by ${listObjects(askers)}${owners.length > 0 ? `, but ${listObjects(owners)} has it` : ""}`;
    const { value: spare } = free.next();
    const who: string =
      several && askers.length > 0 && owners.length > 0 ? listObjects(askers) : "all but one";
    yield finding("duplicate", {
      message: `Node port ${value} ${cause}.`,
      value,
      holders,
      wayOut: `Give ${who} another port${spare ? `, such as ${spare}` : ""}, or leave the number out to get a free one.`,
    });
  }
}

/** Whether the Service has the port in a cluster, whatever a manifest says. */
function isLive({ inventory }: Audited, use: SeenUse<number>): boolean {
  const { ports = [], healthCheckNodePort } =
    inventory.replacedServices.get(objectKey(use.place))?.spec ?? {};
  return (
    !isAskedFor(use) ||
    healthCheckNodePort === use.value ||
    ports.some(({ nodePort }) => nodePort === use.value)
  );
}

/** The node ports in use in the cluster that the range, if it is right, does not have. */
export function livePortsOutside(audited: Audited): SeenUse<number>[] {
  const { nodePorts, nodePortRange } = audited;
  return [...nodePorts].flatMap(([port, uses]) =>
    nodePortRange.has(port) ? [] : uses.filter((use) => isLive(audited, use)),
  );
}

export function* judgeNodePortRange(audited: Audited): Iterable<Finding> {
  const { nodePorts, nodePortRange: range } = audited;
  const strays: SeenUse<number>[] = livePortsOutside(audited);
  const disproved: boolean = range.assumed && strays.length > 0;
  for (const [value, uses] of nodePorts) {
    if (range.has(value)) continue;
    for (const own of groupBy(uses, ({ place }) => objectKey(place)).values()) {
      const live: boolean = isLive(audited, own[0]!);
      if (live && range.assumed) continue;
      const isPort: boolean = value >= 1 && value <= 65_535;
      const ifWrong: string =
        range.assumed && isPort ? " If the cluster has another range, give --node-port-range." : "";
      yield finding("out-of-range", {
        severity: disproved && isPort ? "warning" : "error",
        message: `${capitalised(roles[own[0]!.role].noun)} ${value} of ${describeObject(own[0]!.place)} is outside the ${range.title}.`,
        value,
        holders: own.map(holderOf),
        wayOut: live
          ? "Move it into the range: the Service could not be created again with this port."
          : `Use a port in the range, or leave the number out to get a free one.${ifWrong}`,
      });
    }
  }

  const exposed = (port: number): boolean => ephemeral.first <= port && port <= ephemeral.last;
  const [first, last] = [Math.max(range.first, ephemeral.first), Math.min(range.last, ephemeral.last)];
  const uses: SeenUse<number>[] = range.assumed
    ? strays.filter(({ value }) => exposed(value))
    : [...nodePorts].flatMap(([port, on]) => (exposed(port) && range.has(port) ? on : []));
  if (first > last && uses.length === 0) return;
  const theirs = `Linux's default ephemeral ports, ${ephemeral.first}-${ephemeral.last}`;
  yield finding("ephemeral-overlap", {
    message: range.assumed
      ? `Node ports in use lie among ${theirs}, so a node's own connections may take them.`
      : `The ${range.title} overlaps ${theirs}, so a node's own connections may take a node port.`,
    ...(first <= last && { value: `${first}-${last}` }),
    holders: uses.map(holderOf),
    wayOut: `Add ${first <= last ? `${first}-${last}` : "the node port range"} to net.ipv4.ip_local_reserved_ports on every node, or end the range at ${ephemeral.first - 1}.`,
  });
}

/** The API server drops such a port from a Service that has it, and refuses it on any other. */
export function* judgeStrayNodePorts({ inventory }: Audited): Iterable<Finding> {
  const overlaid = new Set(inventory.otherDefinitions.map(({ place }) => objectKey(place)));
  for (const [key, seen] of inventory.services) {
    const { type, selector, ports = [] } = seen.object.spec;
    // A Service's only definition, complete with a selector, is no patch that could leave the type to another.
    const byDefault: boolean = !!seen.object.untyped && !!selector && !overlaid.has(key);
    if ((type !== "ClusterIP" && !byDefault) || !seen.origin || inventory.replacedServices.has(key)) continue;
    const index: number = ports.findIndex(({ nodePort }) => nodePort);
    if (index < 0) continue;
    yield finding("invalid-value", {
      message: `${describeObject(seen.place)} names a node port, and ${byDefault ? "the default" : "its"} type ClusterIP has none.`,
      value: ports[index]!.nodePort,
      holders: [placeIn(seen, `spec.ports[${index}].nodePort`)],
      wayOut: "Remove nodePort, or set the type to NodePort.",
    });
  }
}
