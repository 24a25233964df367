import { accessSync, constants } from "node:fs";
import { messageOf } from "@berth/core/errors";
import { type Command, InvalidArgumentError, Option } from "commander";

export type { GitCredentials as GitFlags } from "../git/program.ts";

function readable(file: string): string {
  try {
    if (file) accessSync(file, constants.R_OK);
    return file;
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

/** The credentials of the git back end, for each program that publishes. They are never part of a Pool. */
export function addGitFlags(program: Command): Command {
  const flags = [
    ["--ssh-key", "BERTH_SSH_KEY", "a private key with no passphrase, for git back ends"],
    [
      "--git-known-hosts",
      "BERTH_GIT_KNOWN_HOSTS",
      "the git servers' SSH host keys (default: ssh's own files)",
    ],
    ["--git-credentials", "BERTH_GIT_CREDENTIALS", "lines of https://user:token@host, for git back ends"],
  ] as const;
  for (const [flag, variable, description] of flags) {
    program.addOption(new Option(`${flag} <file>`, description).env(variable).argParser(readable));
  }
  return program;
}
