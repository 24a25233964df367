#!/usr/bin/env node
import { CommanderError } from "commander";
import { createProgram } from "./program.ts";

/** kubectl also takes -o=json, whose value commander would read as "=json". */
function splitShortFlags(words: readonly string[]): string[] {
  const end: number = words.includes("--") ? words.indexOf("--") : words.length;
  return words.flatMap((word, at) =>
    at < end && /^-[a-z]=/.test(word) ? [word.slice(0, 2), word.slice(3)] : word,
  );
}

// A reader such as `head` may leave before all is written.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

createProgram()
  .parseAsync(splitShortFlags(process.argv))
  .catch(async (error: unknown) => {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
    else (await import("./failure.ts")).reportFailure(error);
  });
