import fc from "fast-check";
import { expect, it } from "vitest";
import {
  judgeNodePorts,
  keeperOf,
  type MoveStep,
  type NodePortState,
  objectionsTo,
  planNodePorts,
  planService,
  type Step,
} from "../../src/nodeports/index.ts";
import { claim, cluster, type Entry, local, pin, reservation, stored, team } from "./cast.ts";

const first = 30_000;
const size = 14;
const port = fc.integer({ min: first, max: first + size - 1 });
const evict = fc.constantFrom("Never", "AutoAssigned", "AutoAssigned", "Always");
const key = (index: number) => `${index % 3 === 0 ? "t" : "n"}/s${index}`;
const sometimes = <T>(arbitrary: fc.Arbitrary<T>) =>
  fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary });
const rarely = fc.integer({ min: 0, max: 4 }).map((roll) => roll === 0);

const worlds = fc.record({
  order: fc.shuffledSubarray(
    Array.from({ length: size }, (_, at) => first + at),
    { minLength: size },
  ),
  shapes: fc.array(
    fc.record({
      entries: fc.array(rarely, { minLength: 1, maxLength: 3 }),
      twin: rarely,
      type: fc.constantFrom("NodePort", "Cluster", "Local"),
    }),
    { minLength: 2, maxLength: 6 },
  ),
  pins: fc.array(
    fc.record({
      service: fc.nat(5),
      p0: port,
      p1: sometimes(port),
      health: sometimes(port),
      policy: sometimes(fc.constantFrom("Local", "Cluster")),
      evict,
    }),
    { maxLength: 6 },
  ),
  reservations: fc.array(fc.tuple(port, evict), { maxLength: 2 }),
  pool: sometimes(fc.record({ evict, quota: sometimes(fc.nat(3)) })),
  claimed: sometimes(fc.tuple(port, sometimes(fc.constant("s1")))),
});

type World = typeof worlds extends fc.Arbitrary<infer T> ? T : never;
type Model = Map<string, { entries: Entry[]; type: string; health?: number }>;

function populate({ order, shapes }: World): Model {
  const free = [...order];
  const model: Model = new Map();
  for (const [index, { entries: asks, twin, type }] of shapes.entries()) {
    if (free.length < asks.length + Number(type === "Local")) break;
    const entries: Entry[] = asks.map((asked, at) => ({
      port: 80 + at,
      protocol: "TCP",
      nodePort: free.pop(),
      asked,
    }));
    if (twin) entries.push({ ...entries[0], name: "twin", protocol: "UDP" });
    model.set(key(index), { entries, type, health: type === "Local" ? free.pop() : undefined });
  }
  return model;
}

function observe(world: World, model: Model): NodePortState {
  const specOf = (type: string, health?: number) =>
    type === "Local" ? local(health) : type === "Cluster" ? { type: "LoadBalancer" } : {};
  const services = [...model].map(([name, { entries, type, health }]) =>
    stored(
      name,
      entries,
      type === "NodePortLocal" ? { externalTrafficPolicy: "Local" } : specOf(type, health),
    ),
  );
  const pins = world.pins.flatMap(({ service, p0, p1, health, policy, evict }, at) => {
    if (health && (health === p0 || health === p1 || policy === "Cluster")) return [];
    return pin(
      `pin${at}`,
      key(service),
      { p0, ...(p1 && { p1 }) },
      { healthCheckNodePort: health, externalTrafficPolicy: policy, evict },
    );
  });
  const reservations = world.reservations.map(([value, evict], at) =>
    reservation(`r${at}`, [value], { evict }),
  );
  const claims = world.claimed
    ? [claim("n/c", world.claimed[0], world.claimed[1] && { service: "s1", port: "p0" })]
    : [];
  const pools = world.pool ? [team("t", [`${first}-${first + 3}`], world.pool)] : [];
  return cluster(services, [...pins, ...reservations, ...pools], {
    claims,
    range: { first, last: first + size - 1 },
  });
}

/** Does what the API server would, and fails where it would refuse. */
function write(model: Model, { service, changes, policy }: MoveStep): void {
  const own = model.get(`${service.namespace}/${service.name}`)!;
  const others = [...model.values()]
    .filter((each) => each !== own)
    .flatMap(({ entries, health }) => [health, ...entries.map(({ nodePort }) => nodePort)]);
  const oldHealth = own.health;
  for (const { index, from, to } of changes) {
    expect(others).not.toContain(to);
    expect(to >= first && to < first + size && to !== from).toBe(true);
    expect(index === undefined ? own.health : own.entries[index]!.nodePort).toBe(from);
    if (index === undefined) own.health = to;
    else {
      expect(to).not.toBe(oldHealth);
      own.entries[index] = { ...own.entries[index], nodePort: to, asked: false };
    }
  }
  if (policy && own.type.startsWith("NodePort"))
    own.type = policy.to === "Local" ? "NodePortLocal" : "NodePort";
  else if (policy) own.type = policy.to;
  if (policy?.to === "Cluster") own.health = undefined;
  expect(own.health !== undefined).toBe(own.type === "Local");
  const distinct = own.entries.filter(({ name }) => name !== "twin").map(({ nodePort }) => nodePort);
  expect(new Set([...distinct, own.health]).size).toBe(distinct.length + 1);
  expect(own.entries.find(({ name }) => name === "twin")?.nodePort ?? distinct[0]).toBe(distinct[0]);
}

function carryOut(world: World, model: Model, steps: readonly Step[]): number {
  const moves = steps.filter((step) => step.kind === "move");
  for (const step of moves) {
    const state = observe(world, model);
    const mover = state.service(`${step.service.namespace}/${step.service.name}`)!;
    const allowed = objectionsTo(state, mover).flatMap((objection) =>
      !objection.obstacle && "slot" in objection ? objection.slot.id : [],
    );
    for (const { id, from, to } of step.changes) {
      if (from !== undefined) expect(allowed).toContain(id);
      const keeper = keeperOf(state, to);
      if (keeper)
        expect(
          keeper.kind === "Pool"
            ? mover.namespace === "t"
            : "service" in keeper && keeper.service === mover.key,
        ).toBe(true);
    }
    write(model, step);
  }
  return moves.length;
}

const settings = { seed: 20_443, numRuns: Number(process.env.BERTH_TEST_RUNS ?? 900) };

it("plans only writes that are allowed and would succeed, and leaves nothing for a second pass", () => {
  let moved = 0;
  fc.assert(
    fc.property(worlds, (world) => {
      const model = populate(world);
      const { steps, left } = planNodePorts(observe(world, model));
      moved += carryOut(world, model, steps);
      const after = observe(world, model);
      expect(planNodePorts(after).steps.filter(({ kind }) => kind !== "hold")).toEqual([]);
      expect(judgeNodePorts(after).map(({ message }) => message)).toEqual(left.map(({ message }) => message));
    }),
    settings,
  );
  expect(moved).toBeGreaterThan(settings.numRuns / 2);
});

it("comes to rest when Services are mended one at a time and every plan is cut short", () => {
  fc.assert(
    fc.property(worlds, (world) => {
      const model = populate(world);
      const pass = () =>
        [...model.keys()].reduce(
          (sum, name) =>
            sum + carryOut(world, model, planService(observe(world, model), name).steps.slice(0, 1)),
          0,
        );
      let passes = 0;
      while (pass() > 0) expect(++passes).toBeLessThan(20);
      expect(planNodePorts(observe(world, model)).steps.filter(({ kind }) => kind !== "hold")).toEqual([]);
    }),
    { ...settings, numRuns: settings.numRuns / 3 },
  );
});

it("meets any arrangement of pins with one write a Service and one more a cycle", () => {
  const ports = Array.from({ length: size - 1 }, (_, at) => first + at);
  fc.assert(
    fc.property(fc.shuffledSubarray(ports, { minLength: ports.length }), (targets) => {
      const services = ports.map((value, at) => stored(`n/s${at}`, [value]));
      const pins = targets.map((value, at) => pin(`pin${at}`, `n/s${at}`, { p0: value }));
      const { steps, left } = planNodePorts(
        cluster(services, pins, { range: { first, last: first + size - 1 } }),
      );
      const unmet = new Set(ports.filter((value) => targets[value - first] !== value));
      let fewest = unmet.size;
      for (let value of unmet) {
        for (fewest++; unmet.delete(value);) value = targets[value - first]!;
      }
      expect([steps.length, left]).toEqual([fewest, []]);
    }),
    { ...settings, numRuns: 100 },
  );
});
