import { customResourceDefinitions } from "@berth/core/resources";
import type { GlobalFlags } from "./flags.ts";
import { printer, yamlDocuments } from "./output.ts";

export function printCrds(flags: GlobalFlags): Promise<void> {
  const list = { apiVersion: "v1", kind: "List", items: customResourceDefinitions() };
  return printer<typeof list>(flags, { yaml: yamlDocuments })(list);
}
