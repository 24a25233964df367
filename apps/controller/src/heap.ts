import { setFlagsFromString } from "node:v8";

/**
 * Has V8 collect sooner than it would. By default the first list of a large cluster grows the heap to more than twice
 * what the controller keeps, and the pod's memory limit would have to allow for that.
 */
export function keepHeapSmall(): void {
  setFlagsFromString("--semi-space-growth-factor=1");
  setFlagsFromString("--heap-growing-percent=20");
}
