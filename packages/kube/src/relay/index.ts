export { ClusterRelay } from "./cluster-relay.ts";
export { relaySecretName } from "./key.ts";
