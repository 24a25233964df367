import type { PoolBody } from "@berth/core/wire";
import type { JSX } from "preact";
import { amount } from "./wording.ts";

interface Props {
  readonly pools: readonly PoolBody[];
  readonly chosen?: string;
  readonly choose: (name: string) => void;
}

/** A share that is not nothing stays visible. */
function width(part: string, size: string): string {
  return part === "0" ? "0" : `${Math.max(1.5, (100 * Number(part)) / Number(size))}%`;
}

export function PoolList({ pools, chosen, choose }: Props): JSX.Element {
  return (
    <nav aria-label="Pools">
      <h2>Pools</h2>
      {pools.map(({ name, type, size, used, reserved, free, draining }) => (
        <button key={name} aria-current={name === chosen} onClick={() => choose(name)}>
          <span class="split">
            <strong>{name}</strong>
            <span class="muted">{draining ? "draining" : type}</span>
          </span>
          <span class="bar">
            <i class="claimed" style={{ width: width(used, size) }} />
            <i class="reserved" style={{ width: width(reserved, size) }} />
          </span>
          <span class="split muted">
            <span>{amount(used)} held</span>
            <span class={Number(free) * 10 < Number(size) ? "scarce" : ""}>{amount(free)} free</span>
          </span>
        </button>
      ))}
    </nav>
  );
}
