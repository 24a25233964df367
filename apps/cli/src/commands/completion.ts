import { Argument } from "commander";
import type { AddCommand } from "./command.ts";

export const completionCommand: AddCommand = (program) => {
  program
    .command("completion")
    .summary("print a shell's completion script")
    .description(
      "Print a shell's completion script. Load it with `source <(berth completion bash)`, or the like.",
    )
    .addArgument(new Argument("<shell>", "the shell").choices(["bash", "zsh", "fish"]))
    .action(async (shell: string) => {
      const { scripts } = await import("../completion/scripts.ts");
      process.stdout.write(scripts[shell]!);
    });
  program.command("__complete [words...]", { hidden: true }).action(async (words: string[]) => {
    const { complete, formatCompletion } = await import("../completion/candidates.ts");
    process.stdout.write(formatCompletion(complete(program, words)));
  });
};
