import { Audited, Inventory, locateIn, sortFindings } from "@berth/core/audit";
import { BerthError, messageOf } from "@berth/core/errors";
import type { Finding } from "@berth/core/findings";
import { findOverlaps } from "@berth/core/ledger";
import { describeStep, type Plan, planNodePorts, type Step } from "@berth/core/nodeports";
import { isBerthObject } from "@berth/core/resources";
import { describeObject } from "@berth/core/uses";
import type { Connection } from "@berth/kube/connection";
import { EventRecorder } from "@berth/kube/events";
import { Holds } from "@berth/kube/holds";
import { Executor, learnNodePortRange } from "@berth/kube/repair";
import { connectCluster } from "../cluster.ts";
import { counted, printable, printer } from "../output.ts";
import { ClusterReader } from "./cluster-reader.ts";
import { checkRange, type InputFlags, readFiles } from "./inputs.ts";
import { defaultBerthNamespace, type Installation } from "../installation.ts";
import { colours, findingText, gapsText, sections } from "./text.ts";

export interface RepairFlags extends InputFlags {
  readonly apply?: boolean;
  readonly holdNamespace?: string;
}

/** What `berth repair -o json` prints. */
interface RepairResult extends Plan {
  readonly version: 1;
  readonly applied: boolean;
  readonly notes: readonly string[];
}

function repairText({ steps, left, applied, notes }: RepairResult): string {
  const width: number = String(steps.length).length;
  const list: string[] = steps.flatMap((step, index) =>
    describeStep(step).map(
      (line, at) => `  ${(at === 0 ? `${index + 1}.` : "").padStart(width + 1)} ${printable(line)}\n`,
    ),
  );
  const outcome: string =
    steps.length === 0
      ? `Nothing ${left.length > 0 ? "that Berth may change" : "to do"}.`
      : applied
        ? `Carried out ${counted(steps.length, "step")}.`
        : `Nothing was written. Add --apply to carry out ${steps.length === 1 ? "this step" : `these ${steps.length} steps`}.`;
  return sections(
    steps.length > 0 ? `${colours.bold(applied ? "Done" : "Plan")}\n${list.join("")}` : "",
    left.length > 0
      ? `${colours.bold(applied ? "Not mended" : "Would not be mended")}\n${left.map(findingText).join("\n")}`
      : "",
    notes.map((note) => `${colours.dim(printable(note))}\n`).join(""),
    `${colours.bold(outcome)}\n`,
  );
}

/** A signal ends the run between two steps, so that none is left half made. A second one ends it at once. */
async function carryOut(connection: Connection, namespace: string, steps: readonly Step[]): Promise<void> {
  const events = new EventRecorder(connection, "berth");
  let done = 0;
  let interrupted = false;
  const interrupt = (): void => {
    interrupted = true;
    console.error("Stopping once this step is done.");
  };
  process.once("SIGINT", interrupt).once("SIGTERM", interrupt);
  try {
    await new Executor(connection, new Holds(connection, { namespace }), events).carryOut(steps, (step) => {
      console.error(printable(`[${++done}/${steps.length}] ${describeStep(step).join("; ")}`));
      if (interrupted && done < steps.length) throw new Error("It was interrupted.");
    });
  } catch (cause) {
    const why: string = messageOf(cause).replace(/\.( Nothing is lost.*)?$/, "");
    const message = `Stopped after ${done} of ${counted(steps.length, "step")}. ${why}. Run the command again to go on from here.`;
    throw new BerthError("unavailable", message, { cause });
  } finally {
    process.off("SIGINT", interrupt).off("SIGTERM", interrupt);
    await events.flush();
  }
}

/** The Pools, Reservations and Pins under `-f` stand in for, or beside, the cluster's. */
async function observe(
  connection: Connection,
  flags: RepairFlags,
): Promise<{ audited: Audited; namespace: string; notes: string[] }> {
  const inventory = new Inventory();
  const enforced = (await readFiles(flags, inventory)).filter(
    ({ object }) => isBerthObject(object) && !["Claim", "Forward", "Discovery"].includes(object.kind),
  );
  const reader = new ClusterReader(connection, inventory);
  const installation: Installation | undefined = await reader.readForRepair();
  const notes: string[] = [];
  if (installation && enforced.length > 0) {
    notes.push(
      "Berth is installed, and its controller holds ports only for resources in the cluster: apply the files too.",
    );
  }
  for (const manifest of enforced) inventory.addManifest(manifest.object, manifest, "default");
  await reader.readNamespacesIfSelected();
  if (inventory.gaps.length > 0) {
    console.error(gapsText(inventory.gaps));
    throw new BerthError(
      "unavailable",
      "A plan from a partial view could move a port onto one that is kept, so none was made.",
    );
  }
  if (inventory.resources.size === 0)
    notes.push("There is no Pin, Reservation or Pool to enforce. Give some with -f.");

  const namespace: string = installation?.namespace ?? flags.holdNamespace ?? defaultBerthNamespace;
  let { nodePortRange } = flags;
  if (flags.apply && nodePortRange === undefined) {
    const { first, last } = await learnNodePortRange(connection, namespace);
    nodePortRange = `${first}-${last}`;
  }
  const audited = new Audited(inventory, {
    nodePortRange,
    ledger: installation?.ledger,
    holdNamespace: namespace,
  });
  // The controller would put only one of the two in force, and the other must not move anything.
  const [overlap] = findOverlaps(
    audited.view.configuration.pools.filter(({ spec }) => spec.type === "NodePort"),
  );
  if (overlap) throw new BerthError("overlap", overlap.message);
  for (const { place, message } of inventory.invalid)
    notes.push(`${describeObject(place)} is passed over: ${message}.`);
  return { audited, namespace, notes };
}

export async function runRepair(flags: RepairFlags): Promise<void> {
  const print = printer<RepairResult>(flags, { text: repairText });
  checkRange(flags);
  const connection: Connection = await connectCluster(flags);
  try {
    const { audited, namespace, notes } = await observe(connection, flags);
    const { steps, left: unlocated } = planNodePorts(audited.nodePortState());
    const left: Finding[] = sortFindings(unlocated).map((found) => locateIn(audited.inventory, found));
    if (audited.nodePortRange.assumed && steps.length > 0) {
      notes.push(
        `The plan rests on the ${audited.nodePortRange.title}. --apply asks the API server for the real one.`,
      );
    }
    if (flags.apply) await carryOut(connection, namespace, steps);
    await print({ version: 1, applied: flags.apply ?? false, steps, left, notes });
    if (left.some(({ severity }) => severity === "error")) process.exitCode = 1;
  } finally {
    connection.close();
  }
}
