import { BerthError, errorCodes } from "@berth/core/errors";
import { limits } from "@berth/core/resources";
import { problemBody, type ProblemBody } from "@berth/core/wire";
import type { FastifyError, FastifyReply, FastifyRequest } from "fastify";
import { maySee } from "./visibility.ts";

/** The `default` response of a route's schema. */
export const problemResponse = {
  description: "A refusal or a failure.",
  content: { "application/problem+json": { schema: problemBody } },
} as const;

export function asBerthError(error: unknown): BerthError {
  if (error instanceof BerthError) return error;
  const { code, statusCode = 500, message } = error as FastifyError;
  if (statusCode === 413) {
    return new BerthError(
      "too-large",
      `The request body is over ${limits.requestBytes} bytes. Send a smaller one.`,
    );
  }
  if (code === "FST_ERR_CTP_INVALID_JSON_BODY")
    return new BerthError("invalid", "The request body is not valid JSON.");
  if (statusCode < 500) return new BerthError("invalid", message);
  return new BerthError("internal", "Berth failed unexpectedly. Its log has the cause.");
}

/** Answers with an RFC 9457 problem document that names no holder whom the caller may not see. */
export async function sendProblem(
  thrown: unknown,
  request: FastifyRequest,
  reply: FastifyReply,
): Promise<void> {
  const error: BerthError = asBerthError(thrown);
  const { code, details } = error;
  const { status, title } = errorCodes[code];
  const { value, pool, concealed, retryAfterSeconds = status === 503 ? 1 : undefined } = details;
  if (status === 500 || status === 502)
    request.log.error({ err: thrown, route: request.routeOptions.url }, title);

  const isOpen: boolean =
    !concealed || (await maySee(request.caller, concealed.namespace).catch(() => false));
  const detail: string = error.messageFor(() => isOpen);
  const problem: ProblemBody = {
    type: `urn:berth:problem:${code}`,
    title,
    status,
    code,
    detail,
    value,
    pool,
  };
  if (retryAfterSeconds !== undefined) reply.header("retry-after", retryAfterSeconds);
  await reply.code(status).type("application/problem+json").send(JSON.stringify(problem));
}
