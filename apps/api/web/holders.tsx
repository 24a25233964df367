import type { HolderReport } from "@berth/core/wire";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { useReading } from "./live.ts";
import { Notice } from "./notice.tsx";
import { pathOf } from "./session.ts";
import { qualified } from "./wording.ts";

interface Props {
  readonly value: string;
  /** Called once, with a pool that has the value. */
  readonly onFound?: (pool: string, value: string) => void;
  readonly onClose: () => void;
}

const stateOf = {
  claim: "claimed",
  use: "used",
  reservation: "reserved",
  pin: "pinned",
  cooling: "cooling",
} as const;

/** Who holds a value, and why. */
export function Holders({ value, onFound, onClose }: Props): JSX.Element {
  const { data, error } = useReading<HolderReport>(pathOf(["holders"], { value }));
  const pool: string | undefined =
    data?.pools.find((name) => data.items.some((item) => item.pool === name)) ?? data?.pools[0];
  useEffect(() => {
    if (pool) onFound?.(pool, String(data!.value));
  }, [pool !== undefined]);

  return (
    <div class="holders" aria-live="polite">
      <div class="heading">
        <h3 class="value">{data?.value ?? value}</h3>
        {data && <span class="muted">{pool ? `in ${data.pools.join(", ")}` : "in no pool"}</span>}
        <button class="quiet end" onClick={onClose}>
          Close
        </button>
      </div>
      <Notice error={error} />
      {data?.items.length === 0 && <p>Nobody holds it.</p>}
      <ul>
        {data?.items.map((holder) => (
          <li>
            <span class="state">
              <i class={`swatch ${stateOf[holder.by]}`} />
              {stateOf[holder.by]}
            </span>
            <strong>
              {holder.name ? `${holder.kind} ${qualified(holder)}` : `A ${holder.kind} in another namespace`}
            </strong>
            {holder.value !== data.value && <span class="value">{holder.value}</span>}
            <span class="muted">{holder.reason}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
