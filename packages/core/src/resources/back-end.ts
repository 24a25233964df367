import { type Static, Type } from "typebox";
import { dnsLabel, objectName, strict } from "./fields.ts";
import type { Problem } from "./problems.ts";

const { Optional } = Type;

export const backEnd = strict(
  {
    ingressNginx: Optional(
      strict(
        {
          namespace: dnsLabel("The ingress controller's namespace."),
          service: dnsLabel("The ingress controller's Service."),
          tcpConfigMap: Optional(objectName("The ConfigMap of TCP services.")),
          udpConfigMap: Optional(objectName("The ConfigMap of UDP services.")),
        },
        "Publish on a running ingress-nginx.",
      ),
    ),
    gateway: Optional(
      strict(
        { namespace: dnsLabel("The Gateway's namespace."), name: objectName("The Gateway.") },
        "Publish as listeners and routes of a Gateway.",
      ),
    ),
    git: Optional(
      strict(
        {
          url: Type.String({ minLength: 1, maxLength: 2048, description: "The repository." }),
          branch: Optional(
            Type.String({ minLength: 1, maxLength: 255, description: "The branch to push to." }),
          ),
          path: Type.String({ minLength: 1, maxLength: 1024, description: "The HelmRelease file." }),
        },
        "Publish by editing an ingress-nginx HelmRelease in a git repository.",
      ),
    ),
  },
  "Port: where forwards are published. Give one back end.",
);

export type BackEndSpec = Static<typeof backEnd>;

/** Names the outside thing whose ports a pool hands out. Pools with different IDs may overlap. It is stored. */
export function backEndId({ ingressNginx, gateway, git }: BackEndSpec): string {
  if (ingressNginx) return `ingressNginx:${ingressNginx.namespace}/${ingressNginx.service}`;
  if (gateway) return `gateway:${gateway.namespace}/${gateway.name}`;
  return `git:${git?.url}#${git?.branch ?? ""}:${git?.path}`;
}

export function* checkBackEnd(spec: BackEndSpec): Iterable<Problem> {
  if (Object.keys(spec).length !== 1) {
    yield { field: "forward", cause: "needs exactly one of ingressNginx, gateway and git" };
  }
}
