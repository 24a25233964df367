export type { ChangeListener, Index } from "./cache.ts";
export { covers, type Scope } from "./scope.ts";
export { Watch, type WatchOptions } from "./watch.ts";
export { type WatchTiming, watchTiming } from "./watcher.ts";
export { Watches } from "./watches.ts";
