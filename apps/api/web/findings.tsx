import type { Finding } from "@berth/core/findings";
import type { Page } from "@berth/core/wire";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Reading } from "./live.ts";
import { Notice } from "./notice.tsx";

const shownAtOnce = 100;

export function Findings({
  reading: { data, error },
  ask,
}: {
  reading: Reading<Page<Finding>>;
  ask: (value: string) => void;
}): JSX.Element {
  const [limit, setLimit] = useState(shownAtOnce);
  const items: Finding[] = data?.items ?? [];
  return (
    <>
      <Notice error={error} />
      {data && items.length === 0 && <p class="empty">No findings.</p>}
      <ul class="findings">
        {items.slice(0, limit).map(({ severity, code, message, wayOut, value }) => (
          <li>
            <span class={`tag ${severity}`}>{severity}</span>
            <div>
              <p>{message}</p>
              <p class="muted">
                {wayOut} <code>{code}</code>
              </p>
            </div>
            {value !== undefined && (
              <button class="chip" onClick={() => ask(String(value))}>
                {value}
              </button>
            )}
          </li>
        ))}
      </ul>
      {items.length > limit && (
        <button onClick={() => setLimit(limit + shownAtOnce)}>Show more of {items.length}</button>
      )}
    </>
  );
}
