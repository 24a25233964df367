import type { Connection } from "@berth/kube/connection";
import type { ControlPlane } from "@berth/testing/control-plane";
import type { FaultProxy, Seen } from "@berth/testing/proxy";

/** The control plane that the cluster back ends' suites share. */
export interface Cluster {
  plane: ControlPlane;
  proxy: FaultProxy;
  /** Through the proxy, with no more than the rights that the manual lists. */
  connection: Connection;
}

/** The next matching request fails, and reaches the API server when the function that this returns is called. */
export function holdBack({ proxy }: Cluster, matches: (request: Seen) => boolean) {
  let land!: () => void;
  void proxy.once(matches, { type: "land-late", wait: new Promise<void>((resolve) => (land = resolve)) });
  return () => {
    land();
    return proxy.landed();
  };
}
