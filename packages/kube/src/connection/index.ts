export { connect, type ConnectOptions } from "./connect.ts";
export type * from "./connection.ts";
export { hasStatus, KubeError, type Status, type StatusCause, unless } from "./kube-error.ts";
export type { ClusterChoice } from "./kubeconfig.ts";
export { type Log, silentLog } from "./log.ts";
export { type CallOptions, textOf } from "./transport.ts";
