import type { Connection } from "@berth/kube/connection";
import type { ControlPlane } from "@berth/testing/control-plane";
import type { FaultProxy } from "@berth/testing/proxy";

/** The control plane that the cluster back ends' suites share. */
export interface Cluster {
  plane: ControlPlane;
  proxy: FaultProxy;
  /** Through the proxy, with no more than the rights that the manual lists. */
  connection: Connection;
}
