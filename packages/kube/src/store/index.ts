export { DryRunStore } from "./dry-run-store.ts";
export { headName } from "./head.ts";
export { KubernetesStore, type KubernetesStoreOptions } from "./kubernetes-store.ts";
export { markerName, markers } from "./marker.ts";
export { replaceLedger } from "./replace.ts";
export { partLabel } from "./segments.ts";
