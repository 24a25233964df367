import type { ErrorCode } from "./codes.ts";

/** What an error says beside its code and message. All of it survives JSON. */
export interface ErrorDetails {
  /** The value that was refused. */
  readonly value?: number | string;
  readonly pool?: string;
  /** Set when the message names an object in a namespace: what to say to those who may not see it. */
  readonly concealed?: { readonly namespace: string; readonly message: string };
  readonly retryAfterSeconds?: number;
}

/** The one error class. Programs branch on `code`; the message names the value, the cause and the way out. */
export class BerthError extends Error {
  override readonly name = "BerthError";
  readonly code: ErrorCode;
  readonly details: ErrorDetails;

  constructor(code: ErrorCode, message: string, { cause, ...details }: ErrorDetails & ErrorOptions = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.details = details;
  }

  /** The message for a reader who may see only some namespaces. */
  messageFor(maySee: (namespace: string) => boolean): string {
    const { concealed } = this.details;
    return concealed && !maySee(concealed.namespace) ? concealed.message : this.message;
  }
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
