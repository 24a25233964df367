/** Bounds on what one request or resource may hold. Each is far above ordinary use. */
export const limits = {
  /** Bytes in an HTTP request body. */
  requestBytes: 65_536,
  requestsPerClaim: 64,
  /** Values in one claim, over all its requests. */
  valuesPerClaim: 4096,
  /** Values that one ledger has, claimed or cooling. Every process keeps them all in memory. */
  valuesPerLedger: 1_048_576,
  /** Entries in a list of ranges, values or namespaces. */
  listEntries: 4096,
  /** Ten years. */
  seconds: 315_360_000,
  claimsPerPage: 10_000,
} as const;
