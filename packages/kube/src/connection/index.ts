export { connect, type ConnectOptions } from "./connect.ts";
export type * from "./connection.ts";
export { hasStatus, isInDoubt, KubeError, type Status, type StatusCause, unless } from "./kube-error.ts";
export type { ClusterChoice } from "./kubeconfig.ts";
export { type Log, silentLog } from "./log.ts";
export type * from "./options.ts";
export { textOf } from "./transport.ts";
