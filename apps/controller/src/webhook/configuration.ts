import { BerthError } from "@berth/core/errors";
import { holdPrefix, moveAnnotation, repairManager } from "@berth/core/nodeports";
import { caBundle, type Identity } from "./identity.ts";

export const timeoutSeconds = 3;

/** Where the API server finds the webhook. */
export interface Address {
  /** What the certificate must name. */
  readonly host: string;
  clientConfig(token: string): object;
}

export function urlAddress(text: string): Address {
  const url: URL | undefined = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "https:" || url.search || url.hash || url.username) {
    throw new BerthError(
      "invalid",
      `--webhook-url: "${text}" is not of the form https://HOST[:PORT][/PATH].`,
    );
  }
  return {
    host: url.hostname.replace(/^\[|\]$/g, ""),
    clientConfig: (token) => ({ url: `${url.href.replace(/\/$/, "")}/${token}` }),
  };
}

export function serviceAddress(namespace: string, name: string): Address {
  return {
    host: `${name}.${namespace}.svc`,
    clientConfig: (token) => ({ service: { namespace, name, port: 443, path: `/${token}` } }),
  };
}

function matchConditions(namespace: string): { name: string; expression: string }[] {
  const isHold = `request.namespace == ${JSON.stringify(namespace)} && has(object.metadata.name) && object.metadata.name.startsWith("${holdPrefix}")`;
  // Anyone can name a field manager. Whoever may write the holds could free any port anyway.
  const mayWriteHolds = `authorizer.group("").resource("services").namespace(${JSON.stringify(namespace)}).check("update").allowed()`;
  const isRepair = `has(request.options.fieldManager) && request.options.fieldManager == "${repairManager}" && ${mayWriteHolds}`;
  const hasNote = `has(object.metadata.annotations) && "${moveAnnotation}" in object.metadata.annotations`;
  const tests: string[] = [
    'object.spec.type in ["NodePort", "LoadBalancer"]',
    `(oldObject == null || object.spec != oldObject.spec || ${hasNote})`,
    `!(${isHold})`,
    `!(${isRepair})`,
  ];
  return [{ name: "may-concern-node-ports", expression: tests.join(" && ") }];
}

/** Every field but `namespaceSelector`, which some platforms add to every webhook and would add again. */
export function webhookEntry(
  address: Address,
  identity: Identity,
  namespace: string,
): Record<string, unknown> {
  return {
    name: "node-ports.berth.dev",
    clientConfig: { ...address.clientConfig(identity.token), caBundle: caBundle(identity) },
    rules: [
      {
        apiGroups: [""],
        apiVersions: ["v1"],
        resources: ["services"],
        operations: ["CREATE", "UPDATE"],
        scope: "Namespaced",
      },
    ],
    matchConditions: matchConditions(namespace),
    matchPolicy: "Equivalent",
    objectSelector: {},
    failurePolicy: "Ignore",
    timeoutSeconds,
    sideEffects: "NoneOnDryRun",
    // A later webhook may change the type or add a port. A second call hands over the same ports.
    reinvocationPolicy: "IfNeeded",
    admissionReviewVersions: ["v1"],
  };
}
