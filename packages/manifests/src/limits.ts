/** Bounds on the input. Each is far above what a cluster's worth of manifests needs. */
export const manifestLimits = {
  /** Bytes in one file, or on standard input. */
  fileBytes: 256 * 2 ** 20,
  /** Bytes in all files together. */
  totalBytes: 2 ** 30,
  /** Documents in all files together. */
  documents: 1_000_000,
  /** Characters in one YAML document. JSON costs far less to read, and may fill its file. */
  documentLength: 32 * 2 ** 20,
  /** Values in one document, counted by its commas and, in YAML, its lines. Memory follows this, not the size. */
  values: { yaml: 4_000_000, json: 16_000_000 },
  /** Levels of nesting in a YAML document. */
  depth: 100,
  /** How many times larger a document may become once its aliases are written out. */
  aliasGrowth: 100,
} as const;

export function mebibytes(bytes: number): string {
  return `${bytes / 2 ** 20} MiB`;
}
