import { BerthError, errorCodes, messageOf } from "@berth/core/errors";

const refusals: readonly number[] = [401, 403, 404, 409, 422];

/** Exits with 1 if Berth understood and said no, and with 2 if it could not do the job. */
export function reportFailure(error: unknown): void {
  console.error(`berth: ${messageOf(error)}`);
  const { code } = error instanceof BerthError ? error : ({ code: "internal" } as const);
  process.exitCode = code !== "unknown-call" && refusals.includes(errorCodes[code].status) ? 1 : 2;
}
