import type { ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { BerthError } from "@berth/core/errors";
import { LRUCache } from "lru-cache";

export interface ThrottleLimits {
  /** Requests a second for each caller, who may save up two seconds' worth. */
  readonly rateLimit: number;
  /** Requests being served at once. One caller may have half of them, so that others are still served. */
  readonly maxInFlight: number;
}

interface Allowance {
  requests: number;
  at: number;
  inFlight: number;
}

const burstSeconds = 2;
const callersTracked = 10_000;

/** Rate limits for each caller, and load shedding for the whole process. */
export class Throttle {
  readonly #limits: ThrottleLimits;
  readonly #now: () => number;
  readonly #allowances = new LRUCache<string, Allowance>({ max: callersTracked });
  readonly #queued = new WeakMap<Socket, Set<() => void>>();
  #inFlight = 0;

  constructor(limits: ThrottleLimits, now: () => number = () => performance.now()) {
    this.#limits = limits;
    this.#now = now;
  }

  /** Counts a request until its response closes, or returns why it is refused. */
  admit(caller: string, response: ServerResponse): BerthError | undefined {
    const { rateLimit, maxInFlight } = this.#limits;
    const allowance: Allowance = this.#allowanceOf(caller);
    if (allowance.requests < 1) {
      const message = `"${caller}" sent more than ${rateLimit} requests a second. Slow down, or raise --rate-limit.`;
      return new BerthError("rate-limited", message, { retryAfterSeconds: 1 });
    }
    if (allowance.inFlight >= maxInFlight / 2) {
      const message = `"${caller}" has ${allowance.inFlight} requests waiting. Send fewer at once, or raise --max-in-flight.`;
      return new BerthError("rate-limited", message, { retryAfterSeconds: 1 });
    }
    if (this.#inFlight >= maxInFlight) {
      const message = `Berth is serving ${maxInFlight} requests already. Try again shortly, or raise --max-in-flight.`;
      return new BerthError("unavailable", message, { retryAfterSeconds: 1 });
    }
    allowance.requests--;
    allowance.inFlight++;
    this.#inFlight++;
    this.#whenOver(response, () => {
      allowance.inFlight--;
      this.#inFlight--;
    });
    return undefined;
  }

  #allowanceOf(caller: string): Allowance {
    const { rateLimit } = this.#limits;
    const now: number = this.#now();
    let allowance: Allowance | undefined = this.#allowances.get(caller);
    if (!allowance) this.#allowances.set(caller, (allowance = { requests: Infinity, at: now, inFlight: 0 }));
    const earned: number = ((now - allowance.at) / 1000) * rateLimit;
    allowance.requests = Math.min(allowance.requests + earned, rateLimit * burstSeconds);
    allowance.at = now;
    return allowance;
  }

  #whenOver(response: ServerResponse, leave: () => void): void {
    const { socket } = response.req;
    if (socket.destroyed) return leave();
    if (response.socket) return void response.on("close", leave);
    // A pipelined response that still waits for its turn never closes if the connection does.
    let waiting: Set<() => void> | undefined = this.#queued.get(socket);
    if (!waiting) {
      const all = new Set<() => void>();
      this.#queued.set(socket, (waiting = all));
      socket.on("close", () => all.forEach((end) => end()));
    }
    const end = (): void => {
      if (waiting.delete(end)) leave();
    };
    waiting.add(end);
    response.on("close", end);
  }
}
