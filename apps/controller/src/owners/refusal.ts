import type { Obstacle } from "@berth/core/owners";
import { hasStatus } from "@berth/kube/connection";

/** Turns the API server's refusal into something to report. Other failures are thrown. */
export function refusalOf(error: unknown): Obstacle {
  if (!hasStatus(error, 403, 404, 422)) throw error;
  return { reason: "Refused", message: `${error.message.replace(/\.?$/, ".")} Berth will try again.` };
}
