import { errorCodes } from "@berth/core/errors";
import { Ledger, MemoryStore } from "@berth/core/ledger";
// oxlint-disable-next-line no-restricted-imports -- The reference is made from the program itself.
import { createServer } from "../../apps/api/src/server.ts";
import { code, type Field, fieldsOf, fieldTable, prose, type Schema, table } from "./tables.ts";

interface Operation {
  readonly summary: string;
  readonly parameters?: readonly {
    in: string;
    name: string;
    required?: boolean;
    description?: string;
    schema: Schema;
  }[];
  readonly responses: Record<string, { description: string; content?: Record<string, { schema: Schema }> }>;
}

async function operations(): Promise<[string, Operation][]> {
  const ledger: Ledger = await Ledger.open(new MemoryStore());
  const app = await createServer({ ledger, backing: { ledger, close: () => ledger.close() }, flags: {} });
  const { paths } = (await app.inject({ url: "/openapi.json" })).json<{
    paths: Record<string, Record<string, Operation>>;
  }>();
  await Promise.all([app.close(), ledger.close()]);
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]): [string, Operation] => [
      `${method.toUpperCase()} ${path}`,
      operation,
    ]),
  );
}

function queryOf({ parameters = [] }: Operation): Field[] {
  return parameters
    .filter((parameter) => parameter.in === "query")
    .map(({ name, schema, description, required = false }) => ({
      path: name,
      schema: { ...schema, description },
      isRequired: required,
    }));
}

/** The top-level fields of the answer, with those of its items. */
function answerOf({ responses }: Operation): string {
  const shape = (schema: Schema): string =>
    fieldsOf(schema, () => true)
      .map(({ path, schema: { items }, isRequired }) =>
        path === "items" && items ? `items: [{${shape(items)}}]` : path + (isRequired ? "" : "?"),
      )
      .join(", ");
  const statuses: string[] = Object.keys(responses).filter((status) => status.startsWith("2"));
  const fields: string = shape(responses[statuses[0]!]?.content?.["application/json"]?.schema ?? {});
  return statuses.join(" or ") + (fields && ` ${code(`{${fields}}`)}`);
}

export async function callTables(): Promise<string> {
  const all: [string, Operation][] = await operations();
  const callsByQuery = new Map<string, string[]>();
  for (const [call, operation] of all) {
    if (queryOf(operation).length === 0) continue;
    const query: string = fieldTable("Parameter", queryOf(operation));
    callsByQuery.set(query, [...(callsByQuery.get(query) ?? []), code(call)]);
  }
  return [
    table(
      ["Call", "What it does", "Answer"],
      all.map(([call, operation]) => [code(call), prose(operation.summary), answerOf(operation)]),
    ),
    "### Query parameters",
    ...[...callsByQuery].flatMap(([query, calls]) => [`${calls.join(" and ")}:`, query]),
  ].join("\n\n");
}

export function errorTable(): string {
  const rows: string[][] = Object.entries(errorCodes).map(([name, { status, title }]) => [
    code(name),
    String(status),
    `${title}.`,
  ]);
  return table(["Code", "Status", "Meaning"], rows);
}
