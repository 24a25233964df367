import type { IncomingMessage } from "node:http";
import { BerthError, type ErrorCode, messageOf } from "@berth/core/errors";

export interface StatusCause {
  readonly reason?: string;
  readonly message?: string;
  readonly field?: string;
}

/** The API server's account of a failure. */
export interface Status {
  readonly code: number;
  readonly reason?: string;
  readonly message?: string;
  readonly details?: { readonly causes?: readonly StatusCause[]; readonly retryAfterSeconds?: number };
}

/** A request that the API server refused or did not answer. */
export class KubeError extends BerthError {
  /** The HTTP status, or 0 when no answer came. A write that got no answer, or a 5xx, may still land. */
  readonly status: number;
  /** Such as `Conflict`, `AlreadyExists`, `Invalid` or `Expired`; with no answer, the socket's error code. */
  readonly reason: string;
  readonly causes: readonly StatusCause[];

  constructor({ code, reason = "", message = `HTTP ${code}`, details }: Status, cause?: unknown) {
    // What the API server refuses Berth is not the fault of Berth's own caller.
    const ours: ErrorCode = code === 400 || code === 422 ? "back-end-refused" : "unavailable";
    super(ours, message, {
      cause,
      retryAfterSeconds: ours === "unavailable" ? (details?.retryAfterSeconds ?? 1) : undefined,
    });
    this.status = code;
    this.reason = reason;
    this.causes = details?.causes ?? [];
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is KubeError {
  return error instanceof KubeError && statuses.includes(error.status);
}

/** Whether the API server gave no verdict. A write may have landed, and the same call may succeed later. */
export function isInDoubt(error: unknown): error is KubeError {
  return error instanceof KubeError && (error.status === 0 || error.status >= 500);
}

/** Settles to undefined where `request` fails with one of `statuses`. */
export async function unless<T>(request: Promise<T>, ...statuses: number[]): Promise<T | undefined> {
  try {
    return await request;
  } catch (error) {
    if (hasStatus(error, ...statuses)) return undefined;
    throw error;
  }
}

export function unanswered(server: string, cause: unknown): KubeError {
  const { code: reason = "" } = cause as NodeJS.ErrnoException;
  const message = `The Kubernetes API server at ${server} did not answer: ${messageOf(cause) || reason}`;
  return new KubeError({ code: 0, reason, message }, cause);
}

/** Load balancers and proxies answer in plain text or HTML, not with a Status. */
export function refusal({ statusCode = 0, headers }: IncomingMessage, body: string): KubeError {
  try {
    const status = JSON.parse(body) as Status & { kind?: string };
    if (status.kind === "Status") return new KubeError({ ...status, code: statusCode });
  } catch {}
  // The API server marks all its answers. A 404 from something in front of it must never read as "the object is gone".
  const code: number = statusCode === 404 && !headers["audit-id"] ? 502 : statusCode;
  return new KubeError({
    code,
    message: `The Kubernetes API answered ${statusCode}: ${body.trim().slice(0, 200)}`,
  });
}
