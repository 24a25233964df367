import { type AddCommand, lazily } from "./command.ts";

export const poolsCommand: AddCommand = (program) => {
  program
    .command("pools")
    .description("list pools and their usage")
    .argument("[name]", "only this pool")
    .action(lazily(async () => (await import("../api/pools.ts")).list));
};
