// Ways to break Berth on purpose, to show that the soak notices. Each takes one safeguard out of what Berth sends.
import type { Seen } from "@berth/testing/proxy";
import type { Stage } from "./stage.ts";

/** The API server ignores a field that it does not know. The length stays, so the request's headers stay true. */
function withoutField(path: RegExp, field: string): (request: Seen) => undefined {
  return (request) => {
    if (path.test(request.path))
      Object.assign(request, { body: request.body.replaceAll(`"${field}":`, `"${field.slice(0, -1)}_":`) });
  };
}

export const sabotages = {
  "no-version-check": withoutField(/\/berth-system\/configmaps\//, "resourceVersion"),
  "no-holds": withoutField(/\/berth-system\/services/, "nodePort"),
  "no-events": withoutField(/\/events/, "message"),
  "no-hosts": withoutField(/\/kube-system\/configmaps/, "hosts"),
  "no-addresses": withoutField(/\/services\/front\d+\/status/, "ingress"),
} as const;

export type Sabotage = keyof typeof sabotages;

export function sabotage({ proxies }: Stage, name: Sabotage): void {
  for (const proxy of proxies) proxy.add(sabotages[name]);
}
