import { resolve } from "node:path";
import { BerthError } from "@berth/core/errors";
import type { Configuration } from "@berth/core/ledger";
import { parseSpec, type PoolSpec } from "@berth/core/resources";
import type { PcloudFlags } from "./flags.ts";

/** pcloud always logs in as git, and writes its paths with a leading slash. */
function poolFor(repoAddr: string, path: string): PoolSpec {
  const url: string = repoAddr.includes(":")
    ? repoAddr.replace(/^ssh:\/\/(?![^/]*@)/, "$&git@")
    : resolve(repoAddr);
  const git = { url, path: path.replace(/^(\.?\/)+/, "") };
  const spec: PoolSpec = {
    type: "Port",
    ranges: ["1-65535"],
    exclude: [22],
    autoRanges: ["49152-65534"],
    forward: { git },
  };
  return parseSpec("Pool", spec, "--repo-addr and --ingress-nginx-path: spec");
}

/** The configuration of --config, if any, with the pool that pcloud's flags stand for. */
export function withPcloudPool(
  given: Configuration | undefined,
  { pcloudPool, repoAddr, ingressNginxPath }: PcloudFlags,
): Configuration | undefined {
  if (repoAddr !== undefined) {
    const pool = { name: pcloudPool!, spec: poolFor(repoAddr, ingressNginxPath!) };
    return { reservations: [], pins: [], ...given, pools: [...(given?.pools ?? []), pool] };
  }
  if (given && pcloudPool && !given.pools.some(({ name, spec }) => name === pcloudPool && spec.forward)) {
    throw new BerthError("invalid", `--pcloud-pool: --config has no pool ${pcloudPool} with a spec.forward.`);
  }
  return given;
}
