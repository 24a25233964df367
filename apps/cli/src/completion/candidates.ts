import type { Command, Option } from "commander";

export interface Completion {
  readonly candidates: readonly { readonly word: string; readonly description?: string }[];
  /** The word is a path, which the shell completes. */
  readonly isPath: boolean;
}

const outputFormats: readonly string[] = ["json", "yaml"];

function optionsOf(command: Command): Option[] {
  const help = command.createHelp();
  help.showGlobalOptions = true;
  return [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)];
}

function valuesOf({ argChoices, long, flags }: Option, prefix = ""): Completion {
  const words: readonly string[] = argChoices ?? (long === "--output" ? outputFormats : []);
  return { candidates: words.map((word) => ({ word: prefix + word })), isPath: /<(file|path)/.test(flags) };
}

function everything(program: Command, earlier: readonly string[], current: string): Completion {
  let command: Command = program;
  let awaited: Option | undefined;
  let operands = 0;
  const valued = (flag: string): Option | undefined =>
    optionsOf(command).find(({ short, long, required }) => required && (flag === short || flag === long));
  for (const word of earlier) {
    const child: Command | undefined = command.commands.find((each) =>
      [each.name(), ...each.aliases()].includes(word),
    );
    if (awaited) awaited = undefined;
    else if (word.startsWith("-")) awaited = valued(word);
    else if (child) command = child;
    else if (word !== "help" || command.commands.length === 0) operands++;
  }

  if (awaited) return valuesOf(awaited);
  const joined: Option | undefined = current.includes("=") ? valued(current.split("=")[0]!) : undefined;
  if (joined) return valuesOf(joined, `${joined.long}=`);
  if (current.startsWith("-")) {
    const candidates = optionsOf(command).map(({ long, short, description }) => ({
      word: (long ?? short)!,
      description,
    }));
    return { candidates, isPath: false };
  }
  const argument = command.registeredArguments[operands];
  const children: Command[] = operands === 0 ? command.createHelp().visibleCommands(command) : [];
  return {
    candidates: [
      ...children.map((child) => ({
        word: child.name(),
        description: child.summary() || child.description(),
      })),
      ...(argument?.argChoices ?? []).map((word) => ({ word })),
    ],
    isPath: /file|path/.test(argument?.name() ?? ""),
  };
}

/** What the last of `words` could become. It reads only the program's own definition, never a server. */
export function complete(program: Command, words: readonly string[]): Completion {
  const current: string = words.at(-1) ?? "";
  const { candidates, isPath } = everything(program, words.slice(0, -1), current);
  return { candidates: candidates.filter(({ word }) => word.startsWith(current)), isPath };
}

/** The form that kubectl expects of a plugin: a candidate a line, then :0 to complete paths or :4 not to. */
export function formatCompletion({ candidates, isPath }: Completion): string {
  const lines: string[] = candidates.map(({ word, description }) =>
    description ? `${word}\t${description}` : word,
  );
  return `${[...lines, isPath ? ":0" : ":4"].join("\n")}\n`;
}
