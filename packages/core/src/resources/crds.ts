import { type Definition, group, version } from "./definition.ts";
import { definitions } from "./kinds.ts";
import { markerDefinition } from "./marker.ts";

interface JsonSchema {
  type?: string | string[];
  properties?: Record<string, JsonSchema>;
  patternProperties?: Record<string, JsonSchema>;
  additionalProperties?: boolean | JsonSchema;
  items?: JsonSchema;
  [keyword: string]: unknown;
}

export interface CustomResourceDefinition {
  apiVersion: "apiextensions.k8s.io/v1";
  kind: "CustomResourceDefinition";
  metadata: { name: string; labels: Record<string, string> };
  spec: object;
}

/** The subset of JSON Schema that the API server takes. It refuses unknown fields by itself. */
function structural(schema: JsonSchema): JsonSchema {
  const { type, properties, patternProperties, additionalProperties: _, items, ...rest } = schema;
  return {
    ...(Array.isArray(type) ? { "x-kubernetes-int-or-string": true } : { type }),
    ...rest,
    ...(items && { items: structural(items) }),
    ...(patternProperties && { additionalProperties: structural(Object.values(patternProperties)[0]!) }),
    ...(properties && {
      properties: Object.fromEntries(
        Object.entries(properties).map(([key, value]) => [key, structural(value)]),
      ),
    }),
  };
}

function crdOf(kind: string, definition: Definition): CustomResourceDefinition {
  const { plural, namespaced, description, rules, columns } = definition;
  const { spec, status } = JSON.parse(JSON.stringify(definition)) as { spec: JsonSchema; status: JsonSchema };
  const ready = '.status.conditions[?(@.type=="Ready")]';
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}`, labels: { "app.kubernetes.io/name": "berth" } },
    spec: {
      group,
      scope: namespaced ? "Namespaced" : "Cluster",
      names: { kind, plural, singular: kind.toLowerCase(), categories: ["berth"] },
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns: [
            ...columns.map((column) => ({ type: "string", ...column })),
            { type: "string", name: "Ready", jsonPath: `${ready}.status` },
            { type: "string", name: "Reason", jsonPath: `${ready}.reason` },
            { type: "string", name: "Message", jsonPath: `${ready}.message`, priority: 1 },
            { type: "date", name: "Age", jsonPath: ".metadata.creationTimestamp" },
          ],
          schema: {
            openAPIV3Schema: {
              type: "object",
              description,
              required: ["spec"],
              properties: {
                spec: { ...structural(spec), ...(rules && { "x-kubernetes-validations": rules }) },
                status: structural(status),
              },
            },
          },
        },
      ],
    },
  };
}

/** The CRDs of all Berth's resources. */
export function customResourceDefinitions(): CustomResourceDefinition[] {
  return [
    ...Object.entries(definitions).map(([kind, definition]) => crdOf(kind, definition as Definition)),
    markerDefinition,
  ];
}
