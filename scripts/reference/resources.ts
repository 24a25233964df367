import { type Definition, definitions, limits } from "@berth/core/resources";
import { code, type Field, fieldsOf, fieldTable, table } from "./tables.ts";

const isSelector = ({ schema }: Field): boolean => schema.properties?.matchLabels !== undefined;
const isCommon = ({ path }: Field): boolean => /^(conditions|observedGeneration)/.test(path);

function section(kind: string, { description, namespaced, spec, status, rules = [] }: Definition): string {
  const reported: Field[] = fieldsOf(status).filter((field) => !isCommon(field));
  return [
    `## ${kind}`,
    `${description} ${namespaced ? "Namespaced" : "Cluster-wide"}.`,
    fieldTable("`spec`", fieldsOf(spec, isSelector)),
    ...rules.map(({ message }) => `Once it is made, ${message}.`),
    ...(reported.length > 0
      ? [
          fieldTable(
            "`status`",
            reported.map((field) => ({ ...field, isRequired: false })),
          ),
        ]
      : []),
  ].join("\n\n");
}

export function kindTables(): string {
  return Object.entries(definitions)
    .map(([kind, definition]) => section(kind, definition as Definition))
    .join("\n\n");
}

const bounded: Record<keyof typeof limits, string> = {
  requestBytes: "Bytes in a request's body",
  requestsPerClaim: "Requests in a claim",
  valuesPerClaim: "Values in a claim",
  valuesPerLedger: "Values in a ledger, claimed or waiting out `reuseAfterSeconds`",
  listEntries: "Entries in a list of ranges, values or namespaces",
  seconds: `Seconds in ${code("ttlSeconds")} and its like`,
  claimsPerPage: "Claims or forwards on a page",
};

export function limitTable(): string {
  const keys = Object.keys(bounded) as (keyof typeof limits)[];
  return table(
    ["What", "At most"],
    keys.map((key) => [bounded[key], limits[key].toLocaleString("en")]),
  );
}
