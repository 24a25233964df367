export { type Backoff, delayAfter, pause } from "./backoff.ts";
export { type Handler, type Outcome, Queue, type QueueOptions } from "./queue.ts";
