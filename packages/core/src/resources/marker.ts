import { group, version } from "./definition.ts";

/** The kind of the marker that says a cluster has a ledger. Berth writes it; nobody applies one. */
export const markerDefinition = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `ledgers.${group}`, labels: { "app.kubernetes.io/name": "berth" } },
  spec: {
    group,
    scope: "Cluster",
    names: { kind: "Ledger", plural: "ledgers", singular: "ledger" },
    versions: [
      {
        name: version,
        served: true,
        storage: true,
        additionalPrinterColumns: [
          { type: "string", name: "Namespace", jsonPath: ".spec.namespace" },
          { type: "string", name: "ID", jsonPath: ".spec.id" },
          { type: "date", name: "Age", jsonPath: ".metadata.creationTimestamp" },
        ],
        schema: {
          openAPIV3Schema: {
            type: "object",
            description:
              "Says that this cluster has a ledger, so that a lost one is not taken for a first start.",
            required: ["spec"],
            properties: {
              spec: {
                type: "object",
                required: ["namespace", "id"],
                properties: {
                  namespace: { type: "string", description: "Where the ledger is kept." },
                  id: { type: "string", description: "The ledger's ID." },
                },
              },
            },
          },
        },
      },
    ],
  },
} as const;
