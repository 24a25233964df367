import { type AddCommand, lazily } from "./command.ts";

export const crdsCommand: AddCommand = (program) => {
  program
    .command("crds")
    .description("print the CRDs, for `kubectl apply -f -`")
    .action(lazily(async () => (await import("../crds.ts")).printCrds));
};
