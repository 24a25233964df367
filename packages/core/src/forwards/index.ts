export { forwardOrder } from "./order.ts";
export {
  formatStreamTarget,
  parseStreamPort,
  parseStreamTarget,
  skippedPorts,
  type StreamTarget,
} from "./stream-entry.ts";
