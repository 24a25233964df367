import { useEffect, useState } from "preact/hooks";
import { call, pathOf, type Refusal } from "./session.ts";

export type Link = "connecting" | "live" | "lost" | "refused";

const changes = new EventTarget();
const retryMs = 2000;
const shortestRestMs = 300;
/** A view rests this many times as long as its last call took, so a busy ledger is not slowed by its watchers. */
const restFactor = 4;

function pause(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

function next(target: EventTarget, type: string, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => target.addEventListener(type, resolve, { once: true, signal }));
}

/** Has every view on the page read its data again. */
export function announceChange(): void {
  changes.dispatchEvent(new Event("change"));
}

/** Follows the API's changes while the tab is in sight. A new `attempt` starts again after a refusal. */
export function useLink(attempt: number): Link {
  const [link, setLink] = useState<Link>("connecting");
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    const follow = async (): Promise<void> => {
      for (let after: string | undefined; !signal.aborted; await pause(after ? shortestRestMs : retryMs)) {
        if (document.hidden && after) await next(document, "visibilitychange", signal);
        try {
          ({ revision: after } = await call<{ revision: string }>(pathOf(["changes"], { after }), {
            signal,
          }));
          setLink("live");
          // Also after a quiet wait: findings depend on more than the ledger.
          announceChange();
        } catch (error) {
          if (signal.aborted) return;
          if ((error as Refusal).status === 401) return setLink("refused");
          setLink("lost");
          after = undefined;
        }
      }
    };
    setLink("connecting");
    void follow();
    return () => stop.abort();
  }, [attempt]);
  return link;
}

export interface Reading<Result> {
  /** Until the first answer for a new path comes, this is still the last path's. */
  readonly data?: Result;
  readonly error?: Refusal;
  readonly path?: string;
}

/** The answer to a GET, read again after each change. It stays through a failure that may pass. */
export function useReading<Result>(path: string): Reading<Result> {
  const [reading, setReading] = useState<Reading<Result>>({});
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    const read = async (): Promise<void> => {
      while (!signal.aborted) {
        const changed: Promise<unknown> = next(changes, "change", signal);
        const start: number = performance.now();
        const result = await call<Result>(path, { signal }).then(
          (data) => () => ({ data, path }),
          (error: Refusal) => (last: Reading<Result>) =>
            last.path === path && (error.status === 0 || error.status >= 429)
              ? { ...last, error }
              : { error, path },
        );
        if (!signal.aborted) setReading(result);
        await Promise.all([changed, pause(Math.min(5000, restFactor * (performance.now() - start)))]);
      }
    };
    void read();
    return () => stop.abort();
  }, [path]);
  return reading;
}
