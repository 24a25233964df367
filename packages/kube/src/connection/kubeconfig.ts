// Finds the cluster and the user to act as, the way kubectl does.
import { existsSync, readFileSync } from "node:fs";
import { isIPv6 } from "node:net";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { BerthError, messageOf } from "@berth/core/errors";
import { load } from "js-yaml";

/** The flags that choose a cluster, as kubectl has them. */
export interface ClusterChoice {
  readonly kubeconfig?: string | undefined;
  readonly context?: string | undefined;
}

export interface ClusterEntry {
  server: string;
  "certificate-authority"?: string;
  "certificate-authority-data"?: string;
  "insecure-skip-tls-verify"?: boolean;
  "tls-server-name"?: string;
  "proxy-url"?: string | undefined;
  extensions?: { name: string; extension: unknown }[] | null;
}

export interface ExecEntry {
  apiVersion?: string;
  command: string;
  args?: string[] | null;
  env?: { name: string; value: string }[] | null;
  installHint?: string;
  provideClusterInfo?: boolean;
  interactiveMode?: "Never" | "IfAvailable" | "Always";
}

export interface UserEntry {
  token?: string | undefined;
  tokenFile?: string;
  username?: string;
  "client-certificate"?: string;
  "client-certificate-data"?: string | undefined;
  "client-key"?: string;
  "client-key-data"?: string | undefined;
  exec?: ExecEntry | null;
  as?: string;
  "as-uid"?: string;
  "as-groups"?: string[] | null;
  "as-user-extra"?: Record<string, string[]> | null;
}

/** The entries that one context names. Their paths are absolute. */
export interface KubeContext {
  readonly cluster: ClusterEntry;
  readonly user: UserEntry;
  readonly namespace: string | undefined;
}

interface Kubeconfig {
  "current-context"?: string;
  clusters?: { name: string; cluster?: ClusterEntry | null }[] | null;
  users?: { name: string; user?: UserEntry | null }[] | null;
  contexts?: { name: string; context?: { cluster?: string; user?: string; namespace?: string } }[] | null;
}

const serviceAccount = "/var/run/secrets/kubernetes.io/serviceaccount";

function readKubeconfig(file: string): Kubeconfig {
  const beside = (path: string): string => resolve(dirname(file), path);
  try {
    const text: string = readFileSync(file, "utf8");
    const config = ((text.trim() && load(text)) || {}) as Kubeconfig;
    for (const { cluster } of config.clusters ?? []) {
      if (cluster?.["certificate-authority"])
        cluster["certificate-authority"] = beside(cluster["certificate-authority"]);
    }
    for (const { user } of config.users ?? []) {
      for (const field of ["tokenFile", "client-certificate", "client-key"] as const)
        if (user?.[field]) user[field] = beside(user[field]);
      if (user?.exec?.command.includes("/")) user.exec.command = beside(user.exec.command);
    }
    return config;
  } catch (error) {
    // A YAML error goes on to quote the file, which holds credentials.
    throw new BerthError("invalid", `Cannot read the kubeconfig ${file}: ${messageOf(error).split("\n")[0]}`);
  }
}

/** A bare HOST:PORT is HTTPS if anything about TLS is set. */
function serverOf(cluster: ClusterEntry, user: UserEntry): string {
  const hasTls: boolean = Object.entries({ ...cluster, ...user }).some(
    ([field, value]) => value && /certificate|insecure-skip/.test(field),
  );
  const scheme: string = cluster.server.includes("://") ? "" : hasTls ? "https://" : "http://";
  const url: URL | undefined = URL.parse(scheme + cluster.server) ?? undefined;
  if (url?.protocol === "https:" || url?.protocol === "http:")
    return url.origin + url.pathname.replace(/\/$/, "");
  throw new BerthError("invalid", `The kubeconfig's server "${cluster.server}" is not an HTTP or HTTPS URL.`);
}

/** The first file to define a name or a current context wins. Entries that are not chosen may be incomplete. */
function fromFiles(files: readonly string[], chosen: string | undefined): KubeContext {
  const configs: Kubeconfig[] = files.map(readKubeconfig);
  const contexts = configs.flatMap((config) => config.contexts ?? []);
  const current: string | undefined = chosen || configs.map((each) => each["current-context"]).find(Boolean);
  const context = contexts.find(({ name }) => name === current)?.context;
  const cluster = configs
    .flatMap((each) => each.clusters ?? [])
    .find(({ name }) => name === context?.cluster)?.cluster;
  const user =
    configs.flatMap((each) => each.users ?? []).find(({ name }) => name === context?.user)?.user ?? {};
  if (!cluster?.server) {
    const known: string = contexts.map(({ name }) => name).join(", ") || "none";
    const fault: string = current ? `no cluster for the context "${current}"` : "no current context";
    throw new BerthError("invalid", `${files.join(", ")} has ${fault}. Its contexts are: ${known}.`);
  }
  return {
    cluster: { ...cluster, server: serverOf(cluster, user) },
    user,
    namespace: context!.namespace || undefined,
  };
}

function fromPod(host: string, port: string): KubeContext {
  const namespaceFile = `${serviceAccount}/namespace`;
  return {
    cluster: {
      server: `https://${isIPv6(host) ? `[${host}]` : host}:${port}`,
      "certificate-authority": `${serviceAccount}/ca.crt`,
    },
    user: { tokenFile: `${serviceAccount}/token` },
    namespace: existsSync(namespaceFile) ? readFileSync(namespaceFile, "utf8").trim() : undefined,
  };
}

/** Looks at `--kubeconfig`, then KUBECONFIG or ~/.kube/config, then the pod's service account. */
export function loadContext({ kubeconfig, context }: ClusterChoice): KubeContext {
  const { KUBECONFIG, KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port = "443" } = process.env;
  const usual: string[] = (KUBECONFIG || join(homedir(), ".kube", "config")).split(delimiter);
  const files: string[] = kubeconfig ? [kubeconfig] : usual.filter((file) => existsSync(file));
  if (files.length > 0) return fromFiles(files, context);
  if (host && !context) return fromPod(host, port);
  const message = `There is no kubeconfig at ${usual.join(" or ")}. Pass --kubeconfig or set KUBECONFIG.`;
  throw new BerthError("invalid", message);
}
