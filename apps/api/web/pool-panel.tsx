import type { MapCell, MapQuery, PoolBody, PoolMap } from "@berth/core/wire";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Holders } from "./holders.tsx";
import { useReading } from "./live.ts";
import { MapGrid, states } from "./map-grid.tsx";
import { Notice } from "./notice.tsx";
import { pathOf } from "./session.ts";
import { amount, counted } from "./wording.ts";

/** The part of the pool in view. `trail` has each range that was zoomed into. */
interface Zoom extends Pick<MapQuery, "family" | "fit" | "at"> {
  readonly trail: readonly string[];
}

const rangesListed = 4;

/** As many columns as leave each cell large enough to see, or on a phone to tap. */
function fittingColumns(): number {
  return innerWidth >= 1180 ? 100 : innerWidth >= 640 ? 50 : 20;
}

function useColumns(): number {
  const [columns, setColumns] = useState(fittingColumns);
  useEffect(() => {
    const update = (): void => setColumns(fittingColumns());
    addEventListener("resize", update);
    return () => removeEventListener("resize", update);
  }, []);
  return columns;
}

function traits(pool: PoolBody): string[] {
  const { forward, quota, maxTtlSeconds, namespaces } = pool;
  return [
    pool.type,
    pool.draining && "draining",
    pool.exclusive && "exclusive",
    pool.loadBalancer && "load balancers",
    pool.nodes && "pod CIDRs",
    forward && `forwards through ${forward.gateway ? "a Gateway" : forward.git ? "git" : "ingress-nginx"}`,
    quota !== undefined && `${quota} per namespace`,
    maxTtlSeconds !== undefined && `claims last at most ${maxTtlSeconds} s`,
    (namespaces || pool.namespaceSelector) && "some namespaces only",
  ].filter((trait) => typeof trait === "string");
}

export function PoolPanel({ pool, at }: { pool: PoolBody; at?: string }): JSX.Element {
  const [zoom, setZoom] = useState<Zoom>({ trail: [], fit: true, at });
  const [inspected, setInspected] = useState<string>();
  const { trail, ...query } = zoom;
  const columns: number = useColumns();
  const { data: map, error } = useReading<PoolMap>(
    pathOf(["pools", pool.name, "map"], { ...query, within: trail.at(-1), columns }),
  );
  const crumbs: readonly string[] = map?.fitted && !trail.includes(map.range) ? [...trail, map.range] : trail;
  const go = (to: readonly string[], fit = false): void => {
    setZoom({ trail: to, fit, family: map?.family as Zoom["family"] });
  };
  const open = ({ range }: MapCell): void =>
    map!.cellSize === "1" ? setInspected(range) : go([...crumbs, range], true);
  const { ranges = [] } = pool;

  return (
    <section class="card" aria-label={`Pool ${pool.name}`}>
      <div class="heading">
        <h2>{pool.name}</h2>
        <span class="value muted">
          {ranges.slice(0, rangesListed).join(", ")}
          {ranges.length > rangesListed && ` and ${ranges.length - rangesListed} more`}
        </span>
        {traits(pool).map((trait) => (
          <span class="tag">{trait}</span>
        ))}
        {map && map.families.length > 1 && (
          <span class="switch end" role="group" aria-label="Family">
            {(["IPv4", "IPv6"] as const).map((family) => (
              <button
                aria-pressed={family === map.family}
                onClick={() => setZoom({ trail: [], fit: true, family })}
              >
                {family}
              </button>
            ))}
          </span>
        )}
      </div>
      <Notice error={error} />
      {map?.rows.length === 0 && <p class="empty">There are no values to show.</p>}
      {map && map.rows.length > 0 && (
        <>
          <ul class="legend" aria-label="In view">
            {states
              .filter((state) => map.counts[state] || (state !== "cooling" && state !== "excluded"))
              .map((state) => (
                <li>
                  <i class={`swatch ${state}`} />
                  <strong>{amount(map.counts[state] ?? "0")}</strong> {state}
                </li>
              ))}
          </ul>
          {crumbs.length > 0 && (
            <div class="crumbs" role="group" aria-label="Zoom">
              {["Whole pool", ...crumbs].map((label, depth) => (
                <button
                  class="quiet"
                  disabled={depth === crumbs.length}
                  onClick={() => go(crumbs.slice(0, depth))}
                >
                  {label}
                </button>
              ))}
              {map.fitted && !zoom.at && (
                <span class="muted">Nothing is held or reserved outside this part.</span>
              )}
            </div>
          )}
          <MapGrid
            map={map}
            scale={`Each cell is ${counted(map.cellSize, pool, map.family)}.`}
            open={open}
            back={() => (inspected ? setInspected(undefined) : go(crumbs.slice(0, -1)))}
          />
        </>
      )}
      {inspected && <Holders key={inspected} value={inspected} onClose={() => setInspected(undefined)} />}
    </section>
  );
}
