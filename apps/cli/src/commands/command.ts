import type { Command } from "commander";

/** Declares commands. Every start runs these, so what a command does is loaded through `lazily`. */
export type AddCommand = (program: Command) => void;

/** An action that is loaded only when its command runs. It is given all the flags, and then the arguments. */
export function lazily<Flags, Arguments extends unknown[]>(
  load: () => Promise<(flags: Flags, ...args: Arguments) => Promise<void>>,
): (this: Command) => Promise<void> {
  return async function () {
    await (
      await load()
    )(this.optsWithGlobals() as Flags, ...(this.processedArgs as Arguments));
  };
}
