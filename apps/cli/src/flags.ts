import type { Command } from "commander";

/** The flags that every command takes, before or after its name. Read them with `optsWithGlobals()`. */
export interface GlobalFlags {
  readonly namespace?: string;
  readonly output?: string;
  readonly server?: string;
  readonly certificateAuthority?: string;
  readonly kubeconfig?: string;
  readonly context?: string;
}

/** Adds one command. Whatever is slow to load is imported inside its action. */
export type AddCommand = (program: Command) => void;

/** The parser of a flag that may be given several times. */
export function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}
