import type { Finding } from "@berth/core/findings";
import type { Page, PoolBody } from "@berth/core/wire";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { claims } from "./claims.tsx";
import { Findings } from "./findings.tsx";
import { forwards } from "./forwards.tsx";
import { Listing } from "./listing.tsx";
import { useReading } from "./live.ts";
import { pathOf } from "./session.ts";

interface Props {
  readonly pools: readonly PoolBody[];
  readonly pool?: PoolBody;
  readonly ask: (value: string) => void;
}

const tabs: readonly string[] = ["Claims", "Forwards", "Findings"];

export function Records(props: Props): JSX.Element {
  const [tab, setTab] = useState("Claims");
  const findings = useReading<Page<Finding>>(pathOf(["findings"]));
  const found: Finding[] = findings.data?.items ?? [];
  const press = ({ key }: KeyboardEvent): void => {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return;
    const next: string = tabs.at((tabs.indexOf(tab) + (key === "ArrowLeft" ? -1 : 1)) % tabs.length)!;
    setTab(next);
    document.getElementById(`tab-${next}`)!.focus();
  };

  return (
    <section class="card">
      <div role="tablist" aria-label="Records" onKeyDown={press}>
        {tabs.map((name) => (
          <button
            role="tab"
            id={`tab-${name}`}
            aria-selected={name === tab}
            tabIndex={name === tab ? 0 : -1}
            onClick={() => setTab(name)}
          >
            {name}
            {name === "Findings" && found.length > 0 && (
              <span class={`tag ${found.some(({ severity }) => severity === "error") ? "error" : "warning"}`}>
                {found.length}
              </span>
            )}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-labelledby={`tab-${tab}`}>
        {tab === "Claims" && <Listing kind={claims} {...props} />}
        {tab === "Forwards" && <Listing kind={forwards} {...props} />}
        {tab === "Findings" && <Findings reading={findings} ask={props.ask} />}
      </div>
    </section>
  );
}
