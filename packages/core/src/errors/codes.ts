/** Every error code, with its HTTP status and title. Codes are stable; messages are not. */
export const errorCodes = {
  invalid: { status: 400, title: "The input is not valid" },
  unauthenticated: { status: 401, title: "Credentials are missing or wrong" },
  forbidden: { status: 403, title: "The caller may not do this" },
  "namespace-not-allowed": { status: 403, title: "The pool does not serve this namespace" },
  "not-found": { status: 404, title: "There is no such thing" },
  "unknown-call": { status: 404, title: "The API has no such call" },
  "unknown-pool": { status: 404, title: "There is no such pool" },
  taken: { status: 409, title: "The value has another holder" },
  reserved: { status: 409, title: "The value is reserved or pinned" },
  exhausted: { status: 409, title: "The pool has too few free values" },
  "quota-exceeded": { status: 409, title: "The namespace has used its quota" },
  "ledger-full": { status: 409, title: "The ledger holds as many values as it can" },
  draining: { status: 409, title: "The pool serves nobody new" },
  "name-in-use": { status: 409, title: "The name has other requests or another owner" },
  overlap: { status: 409, title: "Pools overlap" },
  "back-end-refused": { status: 409, title: "The back end cannot serve this" },
  "too-large": { status: 413, title: "The input is over a limit" },
  "out-of-range": { status: 422, title: "The pool does not have this value" },
  "ttl-required": { status: 422, title: "The pool needs a shorter time to live" },
  "rate-limited": { status: 429, title: "The caller sent too many requests" },
  internal: { status: 500, title: "Berth failed" },
  damaged: { status: 500, title: "The ledger is damaged or missing" },
  "publish-failed": { status: 502, title: "The back end did not take the change" },
  unavailable: { status: 503, title: "Berth cannot serve this now" },
} as const satisfies Record<string, { status: number; title: string }>;

export type ErrorCode = keyof typeof errorCodes;
