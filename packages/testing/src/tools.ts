import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";

const version: string = process.env.KUBE_VERSION || "1.34.3";
const cache: string = process.env.XDG_CACHE_HOME || join(homedir(), ".cache");

interface Source {
  readonly folder: string;
  readonly packages: readonly string[];
}

const kubernetes: Source = {
  folder: `kube-tools-${version}`,
  packages: [`kubernetes-server=${version}`, `kubernetes-client=${version}`, "etcd", "kubernetes-helm"],
};

/** The conda-forge packages that each program comes from. */
const sources = {
  etcd: kubernetes,
  etcdctl: kubernetes,
  helm: kubernetes,
  kubectl: kubernetes,
  "kube-apiserver": kubernetes,
  "kube-controller-manager": kubernetes,
  "kube-proxy": kubernetes,
  coredns: { folder: "kube-tools-coredns", packages: ["coredns"] },
  traefik: { folder: "kube-tools-traefik", packages: ["traefik"] },
} as const satisfies Record<string, Source>;

export type Tool = keyof typeof sources;

export const controlPlaneTools: readonly Tool[] = ["etcd", "kube-apiserver", "kubectl"];

function findIn(folders: (string | undefined)[], name: string): string | undefined {
  return folders.flatMap((folder) => (folder ? join(folder, name) : [])).find((path) => existsSync(path));
}

/** Also looks among the system's own programs, which are not on every user's PATH. */
export function onPath(name: string): string | undefined {
  return findIn([...(process.env.PATH?.split(delimiter) ?? []), "/usr/sbin", "/sbin"], name);
}

function installed(tool: Tool): string | undefined {
  // Whoever names a version wants that one, not whichever is on PATH.
  const pinned: boolean = Boolean(process.env.KUBE_VERSION) && tool.startsWith("kube");
  return (
    findIn([process.env.KUBEBUILDER_ASSETS], tool) ??
    (pinned ? undefined : onPath(tool)) ??
    findIn([join(cache, sources[tool].folder, "bin")], tool)
  );
}

const installer = (): string | undefined => onPath("micromamba") ?? onPath("conda");

/** How to get those of `tools` that are neither here nor installable. Undefined when all can be had. */
export function missingTools(tools: readonly Tool[]): string | undefined {
  const missing: Tool[] = installer() ? [] : tools.filter((tool) => !installed(tool));
  if (missing.length === 0) return undefined;
  return (
    `Cannot find ${missing.join(", ")}. Put them on PATH or in the folder that KUBEBUILDER_ASSETS names, ` +
    "or install micromamba or conda, and they will be fetched from conda-forge."
  );
}

/** Moves a finished folder into place, so that parallel workers see all of it or none. The first one wins. */
export async function buildOnce(folder: string, fill: (draft: string) => Promise<unknown>): Promise<void> {
  if (existsSync(folder)) return;
  await mkdir(dirname(folder), { recursive: true });
  const scratch: string = await mkdtemp(`${folder}.draft-`);
  try {
    await fill(join(scratch, "out"));
    await rename(join(scratch, "out"), folder).catch((error: unknown) => {
      if (!existsSync(folder)) throw error;
    });
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

/** The path of a program, installed from conda-forge if need be. */
export async function toolPath(tool: Tool): Promise<string> {
  const { folder, packages } = sources[tool];
  const program: string | undefined = installer();
  if (!installed(tool) && program) {
    await buildOnce(join(cache, folder), (prefix) => {
      console.error(`Installing ${packages.join(", ")} into ${join(cache, folder)}`);
      const channel: string[] = ["--override-channels", "--channel", "conda-forge"];
      return promisify(execFile)(program, [
        "create",
        "--yes",
        "--quiet",
        "--prefix",
        prefix,
        ...channel,
        ...packages,
      ]);
    });
  }
  const path: string | undefined = installed(tool);
  if (path) return path;
  throw new Error(
    missingTools([tool]) ?? `${join(cache, folder)} has no ${tool}. Delete it to install afresh.`,
  );
}
