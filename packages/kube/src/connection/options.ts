export interface CallOptions {
  readonly signal?: AbortSignal | undefined;
  /** For the whole call, with its body and any waits that the API server asks for, but not a login. Default: 30 s. */
  readonly timeoutMs?: number | undefined;
}

export interface Selection extends CallOptions {
  /** Left out: every namespace. */
  readonly namespace?: string | undefined;
  readonly labelSelector?: string | undefined;
  readonly fieldSelector?: string | undefined;
}

export interface ListOptions extends Selection {
  /** Objects in a page. Default: 500. */
  readonly limit?: number;
  /** Has the API server leave out all but `metadata`. */
  readonly metadataOnly?: boolean;
}

export interface WriteOptions extends CallOptions {
  readonly subresource?: string;
  /** A dry run on the server: admitted and validated, but not stored. */
  readonly dryRun?: boolean;
  /** Default: `berth`. */
  readonly fieldManager?: string;
  /** For an apply: takes fields over from other managers. */
  readonly force?: boolean;
  /** Spares the API server a second, strict decoding of a body that is known to be right. */
  readonly fieldValidation?: "Ignore";
  /** Has the API server answer with `metadata` alone. Watches do not see such a write early. */
  readonly metadataOnly?: boolean;
}

export interface DeleteOptions extends CallOptions {
  /** Preconditions: the call fails with 409 if the object differs. */
  readonly uid?: string | undefined;
  readonly resourceVersion?: string | undefined;
}
