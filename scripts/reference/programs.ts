import { programPath } from "@berth/testing/bundles";
import { output } from "@berth/testing/child";
// oxlint-disable-next-line no-restricted-imports -- The reference is made from the program itself.
import { createProgram } from "../../apps/cli/src/program.ts";
import { code, prose, table } from "./tables.ts";

type Command = ReturnType<typeof createProgram>;

function sections(command: Command): string[] {
  const help = command.createHelp();
  const children: Command[] = help.visibleCommands(command).filter((child) => child.name() !== "help");
  if (command.parent && children.length > 0) return children.flatMap(sections);
  const rows: string[][] = [
    ...help
      .visibleArguments(command)
      .map((argument) => [code(help.argumentTerm(argument)), prose(help.argumentDescription(argument))]),
    ...command.options
      .filter(({ hidden }) => !hidden)
      .map((option) => [
        code(option.flags) + (option.mandatory ? " (required)" : ""),
        prose(help.optionDescription(option)),
      ]),
  ];
  const sentence: string = command
    .description()
    .replace(/^./, (first) => first.toUpperCase())
    .replace(/\.?$/, ".");
  return [
    ...(command.parent
      ? [`### ${code(help.commandUsage(command).replace(" [options]", ""))}`, prose(sentence)]
      : ["Every command takes these, before or after its name:"]),
    ...(rows.length > 0 ? [table(["Argument", "Meaning"], rows)] : []),
    ...children.flatMap(sections),
  ];
}

export function commandTables(): string {
  return sections(createProgram()).join("\n\n");
}

/** A server starts as it is imported, so it is asked for its help instead. */
export async function serverHelp(program: "berth-api" | "berth-controller"): Promise<string> {
  return `\`\`\`text\n${await output(process.execPath, [await programPath(program), "--help"])}\`\`\``;
}
