#!/usr/bin/env node
import { BerthError, errorCodes, messageOf } from "@berth/core/errors";
import { CommanderError } from "commander";
import { createProgram } from "./program.ts";

/** 1: Berth understood and said no. 2: it could not do the job. */
function exitCodeOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  return error instanceof BerthError && [401, 403, 404, 409, 422].includes(errorCodes[error.code].status)
    ? 1
    : 2;
}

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
  .catch((error: unknown) => {
    if (!(error instanceof CommanderError)) console.error(`berth: ${messageOf(error)}`);
    process.exitCode = exitCodeOf(error);
  });
