import { isDeepStrictEqual } from "node:util";
import type { Named, Usage } from "@berth/core/ledger";
import type { Pool, Reservation } from "@berth/core/resources";
import { pools, reservations } from "@berth/kube/objects";
import { type Readiness, writeStatus } from "@berth/kube/status";
import type { Context } from "../feature.ts";
import { type Offer, problemOf, type Rejection } from "./acceptance.ts";

/** The Ready condition of a rejected resource. `inForce` is the ledger's list of its kind. */
export function notInForce(
  { metadata }: Offer<unknown>,
  { reason, message }: Rejection,
  inForce: readonly Named<unknown>[],
): Readiness {
  const fate: string = inForce.some(({ name }) => name === metadata.name)
    ? "The last accepted version stays in force."
    : "It is not in force.";
  return { ready: false, reason, message: `${message.replace(/\.?$/, ".")} ${fate}` };
}

/** An exclusive pool is ready only once it is held, which is for the node port feature to say. */
function readinessInForce({ spec }: Pool): Readiness | undefined {
  if (spec.exclusive) return undefined;
  return spec.draining
    ? { ready: true, reason: "Draining", message: "The pool keeps its holders and serves nobody new." }
    : { ready: true, reason: "Accepted", message: "The pool is in force." };
}

/** Writes nothing of a pool that is neither in force nor rejected yet, but its usage. */
export async function writePoolStatus(
  { connection, ledger }: Context,
  pool: Pool,
  rejection?: Rejection,
): Promise<void> {
  const { view } = ledger;
  let readiness: Readiness | undefined;
  if (isDeepStrictEqual(pool.spec, view.pool(pool.metadata.name))) readiness = readinessInForce(pool);
  else if (rejection) readiness = notInForce(pool, rejection, view.configuration.pools);

  const { size, used, reserved, free }: Partial<Usage> = view.usage(pool.metadata.name) ?? {};
  await writeStatus(connection, pools, pool, readiness, {
    size: size?.toString(),
    used: used?.toString(),
    reserved: reserved?.toString(),
    free: free?.toString(),
  });
}

/** A NodePort reservation is ready only once it is held, so its status is the node port feature's. */
export async function writeReservationStatus(
  { connection, ledger }: Context,
  reservation: Reservation,
): Promise<void> {
  const { metadata, spec } = reservation;
  if (spec.type === "NodePort") return;
  const inForce = ledger.view.configuration.reservations;
  const problem: Rejection | undefined = problemOf("Reservation", reservation);
  if (problem) {
    await writeStatus(connection, reservations, reservation, notInForce(reservation, problem, inForce));
  } else if (isDeepStrictEqual(spec, inForce.find(({ name }) => name === metadata.name)?.spec)) {
    const message = "Nobody new is given these values.";
    await writeStatus(connection, reservations, reservation, { ready: true, reason: "Reserved", message });
  }
}
