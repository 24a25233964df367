import type { Command } from "commander";
import type { AddCommand, GlobalFlags } from "../flags.ts";
import { printer, yaml } from "../output.ts";

async function printCrds(_: unknown, command: Command): Promise<void> {
  const print = printer<{ items: object[] }>(command.optsWithGlobals<GlobalFlags>(), {
    yaml: async ({ items }) => (await Promise.all(items.map(yaml))).join("---\n"),
  });
  const { customResourceDefinitions } = await import("@berth/core/resources");
  const list = { apiVersion: "v1", kind: "List", items: customResourceDefinitions() };
  await print(list);
}

export const crdsCommand: AddCommand = (program) => {
  program.command("crds").description("print the CRDs, for `kubectl apply -f -`").action(printCrds);
};
