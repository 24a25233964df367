// The promises that only show when they are put to the test. Each runs while all is calm, and leaves it so.
import { messageOf } from "@berth/core/errors";
import { hasStatus } from "@berth/kube/connection";
import { configMaps, events, refOf, services } from "@berth/kube/objects";
import { headName } from "@berth/kube/store";
import { nodePortService, nodePortsOf, service } from "@berth/testing/builders";
import type { Reply } from "@berth/testing/deployment";
import { eventually } from "@berth/testing/eventually";
import { berth } from "@berth/testing/programs";
import type { Breach } from "./breaches.ts";
import { tenantNamespace } from "./sorts.ts";
import { reservedPort, type Stage, teamNamespace, teamPorts } from "./stage.ts";
import { pinTakesAPort, type Story } from "./stories.ts";
import type { Tenants } from "./tenants.ts";

export type Trial = (stage: Stage, round: number, tenants: Tenants) => AsyncIterable<Breach>;

const importEvery = 4;

const comesTrue = (probe: () => Promise<boolean>): Promise<boolean> =>
  eventually("it", probe).catch(() => false);

/** A pause or a busy machine can outlast a call to the API server, and the caller is then told to try again. */
function answered(call: () => Promise<Reply>): Promise<Reply> {
  return eventually("an answer", async () => {
    const reply: Reply = await call();
    return reply.body.code !== "unavailable" && reply;
  });
}

async function* withBerthDown({ servers, plane: { connection } }: Stage): AsyncIterable<Breach> {
  for (const server of servers.values()) server.pause();
  const [plain, intruder] = await Promise.allSettled([
    connection.create(services, service("red/bystander")),
    connection.create(services, nodePortService("red/intruder", { http: reservedPort })),
  ]);
  for (const server of servers.values()) server.resume();
  for (const key of ["red/bystander", "red/intruder"]) await connection.delete(services, refOf(key));

  if (plain.status === "rejected")
    yield { promise: 7, message: `A Service was refused: ${String(plain.reason)}` };
  if (intruder.status === "fulfilled" || !hasStatus(intruder.reason, 422)) {
    yield { promise: 7, message: `The reserved port ${reservedPort} was not kept from a Service.` };
  }
}

/** Mostly the head is put back, so that the ledger's history grows as long as the run. */
async function* withLedgerDamaged(stage: Stage, round: number): AsyncIterable<Breach> {
  const { connection, kubeconfig } = stage.plane;
  const head = { namespace: "berth-system", name: headName };
  const backup = round % importEvery === 0 ? await berth(["export", "--kubeconfig", kubeconfig]) : undefined;
  await connection.jsonPatch(configMaps, head, [{ op: "add", path: "/data/format", value: "0" }]);
  if (backup) await connection.delete(configMaps, head);

  for (const api of stage.apis) {
    const { status, body } = await answered(() => stage.claim("probes/damaged", { pool: "ports" }, { api }));
    if (body.code !== "damaged")
      yield { promise: 8, message: `A claim got ${status} ${JSON.stringify(body)}.` };
  }
  if (backup) {
    const { code, stderr } = await berth(["import", "--kubeconfig", kubeconfig], { input: backup.stdout });
    if (code !== 0) yield { promise: 8, message: `The import failed: ${stderr}` };
  } else await connection.mergePatch(configMaps, head, { data: { format: "1" } });
}

async function* whenRefused(stage: Stage): AsyncIterable<Breach> {
  const view = await stage.ledger();
  const cases = new Map([
    ["reservation", { pool: "node-ports", value: reservedPort as number | string, holder: "daemon" }],
  ]);
  for (const { namespace, name, allocations, expiresAt } of view.claims({ kind: "Claim" })) {
    const { pool, values } = allocations[0]!;
    if (!expiresAt) cases.set(pool, { pool, value: values[0]!, holder: `${namespace}/${name}` });
  }
  for (const { pool, value, holder } of cases.values()) {
    const { status, body } = await answered(() => stage.claim("probes/refused", { pool, value }));
    if (
      status !== 409 ||
      ![`${value} `, holder, "Ask for another"].every((part) => String(body.detail).includes(part))
    ) {
      yield { promise: 9, message: `Asking for ${holder}'s ${value} got ${status} ${JSON.stringify(body)}.` };
    }
  }
}

/** The webhook fails open, as it may on a busy machine, so each question is put until it answers. */
async function* throughTheWebhook({ plane: { connection } }: Stage): AsyncIterable<Breach> {
  const member = service(`${teamNamespace}/newcomer`);
  const isServed = async (): Promise<boolean> => {
    const [port] = nodePortsOf(await connection.create(services, member));
    await connection.delete(services, member.metadata);
    return teamPorts.includes(port!);
  };
  if (!(await comesTrue(isServed)))
    yield { promise: 0, message: "The team's new Services are not created on its ports." };

  const intruder = nodePortService("red/intruder", { http: reservedPort });
  let answer = "";
  const isExplained = async (): Promise<boolean> => {
    answer = await connection.create(services, intruder).then(() => "no refusal", messageOf);
    return [`${reservedPort} `, "Reservation daemon", "name no port"].every((part) => answer.includes(part));
  };
  if (!(await comesTrue(isExplained)))
    yield { promise: 9, message: `A Service on the reserved port got: ${answer}` };
}

/** Under faults a move's Event can be lost, since it is a second write. */
async function* whenMoved(stage: Stage, round: number, tenants: Tenants): AsyncIterable<Breach> {
  const label = `calm${round}`;
  const story: Story = await pinTakesAPort(stage, tenants, label);
  await story.act();
  const isExplained = async (): Promise<boolean> => {
    const fieldSelector = `reason=NodePortMoved,involvedObject.name=squatter${label}`;
    const found = await stage.plane.connection.list(events, { namespace: tenantNamespace, fieldSelector });
    return found.some(({ message }) =>
      message.includes(`is pinned to Service ${tenantNamespace}/owner${label}`),
    );
  };
  if (!(await comesTrue(isExplained)))
    yield { promise: 5, message: `No Event says why Service squatter${label} moved.` };
  if (!(await comesTrue(async () => (await story.check()).length === 0))) yield* await story.check();
  await story.clearAway();
}

export const trials: readonly Trial[] = [
  whenRefused,
  throughTheWebhook,
  whenMoved,
  withBerthDown,
  withLedgerDamaged,
];
