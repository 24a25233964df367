export { ClusterRelay } from "./cluster-relay.ts";
