import type { Ledger, LedgerView } from "@berth/core/ledger";
import { openClusterLedger } from "@berth/kube/ledger";
import type { ClaimSpec, PoolSpec } from "@berth/core/resources";
import { type Condition, type Kind, type KubeObject, namespaces, pools, refOf } from "@berth/kube/objects";
import { readyCondition } from "@berth/kube/status";
import { resource } from "./builders.ts";
import type { ControlPlane } from "./control-plane.ts";
import { eventually } from "./eventually.ts";
import { type Server, type ServerOptions, startApi, startController } from "./programs.ts";

export interface Reply {
  readonly status: number;
  readonly retryAfter: string | null;
  readonly body: Readonly<Record<string, unknown>>;
  /** A claim's values, over all its requests. */
  readonly values: (number | string)[];
}

export interface CallOptions {
  /** Default: the first replica. */
  readonly api?: Server;
  /** Default: the admin's. */
  readonly token?: string;
}

type Reported = KubeObject & { status?: { observedGeneration?: number; conditions?: Condition[] } };

/** Berth's programs running on a control plane, with short ways to call them. */
export class Deployment {
  readonly plane: ControlPlane;
  readonly apis: Server[] = [];
  readonly controllers: Server[] = [];

  constructor(plane: ControlPlane) {
    this.plane = plane;
  }

  async addApi(
    kubeconfig: string = this.plane.kubeconfig,
    args: readonly string[] = [],
    options?: ServerOptions,
  ): Promise<Server> {
    const api: Server = await startApi(
      ["--store", "kubernetes", "--kubeconfig", kubeconfig, ...args],
      options,
    );
    this.apis.push(api);
    return api;
  }

  async addController(
    kubeconfig: string = this.plane.kubeconfig,
    args: readonly string[] = [],
    options?: ServerOptions,
  ): Promise<Server> {
    const controller: Server = await startController(["--kubeconfig", kubeconfig, ...args], options);
    this.controllers.push(controller);
    return controller;
  }

  /** Resolves once all are in force. */
  async applyPools(specs: Readonly<Record<string, PoolSpec>>): Promise<void> {
    for (const [name, spec] of Object.entries(specs))
      await this.plane.connection.apply(pools, resource("Pool", name, spec));
    for (const name of Object.keys(specs)) await this.reason(pools, name, "Accepted");
  }

  /** Waits until a resource's current spec has a Ready condition with this reason. */
  reason<T extends Reported>(
    kind: Kind<T>,
    key: string,
    reason: string,
  ): Promise<T & { readonly message: string }> {
    return eventually(`${kind.kind} ${key} to be ${reason}`, async () => {
      const object: T | undefined = await this.plane.connection.get(kind, refOf(key));
      const ready: Condition | undefined = object && readyCondition(object);
      if (ready?.reason !== reason || ready.observedGeneration !== object!.metadata.generation) {
        throw new Error(`Its status is ${JSON.stringify(object?.status)}.`);
      }
      return { ...object!, message: ready.message ?? "" };
    });
  }

  async call(method: string, path: string, body?: object, options: CallOptions = {}): Promise<Reply> {
    const { api = this.apis[0]!, token = this.plane.tokenOf("admin") } = options;
    const response: Response = await fetch(`${api.url}${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, ...(body && { "content-type": "application/json" }) },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(45_000),
    });
    const text: string = await response.text();
    const json = (text.startsWith("{") ? JSON.parse(text) : {}) as {
      allocations?: { values: (number | string)[] }[];
    };
    const values: (number | string)[] = json.allocations?.flatMap((allocation) => allocation.values) ?? [];
    return { status: response.status, retryAfter: response.headers.get("retry-after"), body: json, values };
  }

  /** `key` is `namespace/name`. */
  claim(key: string, spec: ClaimSpec | ClaimSpec["requests"][number], options?: CallOptions): Promise<Reply> {
    return this.call("PUT", claimPath(key), "requests" in spec ? spec : { requests: [spec] }, options);
  }

  get(key: string, options?: CallOptions): Promise<Reply> {
    return this.call("GET", claimPath(key), undefined, options);
  }

  release(key: string, options?: CallOptions): Promise<Reply> {
    return this.call("DELETE", claimPath(key), undefined, options);
  }

  /** The ledger as stored now. */
  async ledger(): Promise<LedgerView> {
    const ledger: Ledger = await openClusterLedger(this.plane.connection, {
      namespace: "berth-system",
      readOnly: true,
    });
    await ledger.close();
    return ledger.view;
  }

  /** Kills the programs, and leaves the control plane running. */
  async kill(): Promise<void> {
    await Promise.all([...this.apis.splice(0), ...this.controllers.splice(0)].map((server) => server.kill()));
  }
}

export function claimPath(key: string): string {
  return `/v1/namespaces/${key.replace("/", "/claims/")}`;
}

/** Does what the namespace controller would, for a namespace whose objects have gone or do not matter. */
export async function removeNamespace({ connection }: ControlPlane, name: string): Promise<void> {
  await connection.delete(namespaces, { name });
  const terminating: KubeObject | undefined = await connection.get(namespaces, { name });
  if (!terminating) return;
  const emptied = { ...terminating, spec: { finalizers: [] } };
  await connection.replace(namespaces, emptied, { subresource: "finalize" });
}
