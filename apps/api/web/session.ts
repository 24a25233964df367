// The page's calls to the API. Paths are relative, so the page also works under a proxy's prefix.
import type { ProblemBody } from "@berth/core/wire";

export type Query = Readonly<Record<string, string | number | boolean | undefined>>;

/** A call that failed. The status is 0 if no answer came. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const tokenKey = "berth.token";

/** The token lasts as long as the tab, and leaves it only in the Authorization header. */
export const token = {
  get: (): string | null => sessionStorage.getItem(tokenKey),
  set: (value: string): void => sessionStorage.setItem(tokenKey, value),
  forget: (): void => sessionStorage.removeItem(tokenKey),
};

export function pathOf(segments: readonly string[], query: Query = {}): string {
  const given: string[][] = Object.entries(query).flatMap(([key, value]) =>
    value === undefined || value === "" ? [] : [[key, String(value)]],
  );
  const search: string = new URLSearchParams(given).toString();
  return `v1/${segments.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

export async function call<Result>(
  path: string,
  { method, body, signal }: { method?: string; body?: unknown; signal?: AbortSignal } = {},
): Promise<Result> {
  const bearer: string | null = token.get();
  const response: Response = await fetch(path, {
    method,
    signal,
    body: JSON.stringify(body),
    cache: "no-store",
    headers: bearer ? { authorization: `Bearer ${bearer}` } : {},
  }).catch(() => {
    throw new Refusal(0, "Berth does not answer.");
  });
  if (response.status === 204) return undefined as Result;
  const json: unknown = await response.json().catch(() => undefined);
  if (response.ok && json) return json as Result;
  const detail: string | undefined = (json as ProblemBody | undefined)?.detail;
  throw new Refusal(
    response.status,
    detail ?? `The server answered ${response.status}, and not as Berth does.`,
  );
}
