// The flags of pcloud's own allocator, as shorthand for a pool with a git back end.
import { BerthError } from "@berth/core/errors";
import { type Command, Option } from "commander";

export interface PcloudFlags {
  readonly pcloudPool?: string | undefined;
  readonly port?: string;
  readonly repoAddr?: string;
  readonly ingressNginxPath?: string;
}

export function addPcloudFlags(program: Command): Command {
  return program
    .option("--pcloud-pool <name>", "serve pcloud's /api/allocate, /api/reserve and /api/remove on this pool")
    .option("--repo-addr <url>", "with --ingress-nginx-path: make that pool, for this git repository")
    .option("--ingress-nginx-path <path>", "the HelmRelease file in that repository")
    .addOption(
      new Option(
        "--port <port>",
        "listen on this port: on every address with --tokens, else on loopback",
      ).conflicts("listen"),
    );
}

/** The flags with what the shorthand implies. */
export function expandPcloudFlags<
  Flags extends PcloudFlags & { store: string; listen: string; tokens?: string },
>(flags: Flags): Flags {
  const { port, repoAddr, ingressNginxPath, store, tokens } = flags;
  if ((repoAddr === undefined) !== (ingressNginxPath === undefined)) {
    throw new BerthError("invalid", "Give both --repo-addr and --ingress-nginx-path, or neither.");
  }
  if (repoAddr !== undefined && store === "kubernetes") {
    throw new BerthError(
      "invalid",
      "--repo-addr needs the embedded store. In a cluster, apply a Pool and name it with --pcloud-pool.",
    );
  }
  const host: string = tokens !== undefined || store === "kubernetes" ? "0.0.0.0" : "127.0.0.1";
  return {
    ...flags,
    listen: port === undefined ? flags.listen : `${host}:${port}`,
    pcloudPool: flags.pcloudPool ?? (repoAddr === undefined ? undefined : "pcloud"),
  };
}
