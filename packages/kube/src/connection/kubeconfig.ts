import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { BerthError, messageOf } from "@berth/core/errors";
import { KubeConfig } from "@kubernetes/client-node/dist/config.js";
import { load } from "js-yaml";

/** The flags that choose a cluster, as kubectl has them. */
export interface ClusterChoice {
  readonly kubeconfig?: string | undefined;
  readonly context?: string | undefined;
}

interface UserEntry {
  user?: { tokenFile?: string; exec?: { command?: string }; "auth-provider"?: object };
}

function readKubeconfig(file: string): KubeConfig {
  const config: KubeConfig = new KubeConfig();
  try {
    const text: string = readFileSync(file, "utf8");
    const document = ((text.trim() && load(text)) || {}) as { users?: UserEntry[] | null };
    // The library knows a token file only as an auth provider, and runs commands from the working folder.
    for (const { user } of document.users ?? []) {
      if (user?.tokenFile) {
        user["auth-provider"] = { config: { tokenFile: resolve(dirname(file), user.tokenFile) } };
      }
      if (user?.exec?.command?.includes("/")) user.exec.command = resolve(dirname(file), user.exec.command);
    }
    config.loadFromString(JSON.stringify({ apiVersion: "v1", ...document }));
  } catch (error) {
    // A YAML error goes on to quote the file, which holds credentials.
    throw new BerthError("invalid", `Cannot read the kubeconfig ${file}: ${messageOf(error).split("\n")[0]}`);
  }
  config.makePathsAbsolute(dirname(file));
  return config;
}

/** As in kubectl, the first file to define a name or a current context wins. */
function merge(configs: KubeConfig[]): KubeConfig {
  const merged: KubeConfig = new KubeConfig();
  merged.loadFromOptions({
    clusters: configs.flatMap((config) => config.clusters),
    users: configs.flatMap((config) => config.users),
    contexts: configs.flatMap((config) => config.contexts),
    currentContext: configs.find((config) => config.currentContext)?.currentContext ?? "",
  });
  return merged;
}

/** Looks at `--kubeconfig`, then KUBECONFIG or ~/.kube/config, then the pod's service account. */
export function loadKubeconfig({ kubeconfig, context }: ClusterChoice): KubeConfig {
  const usual: string[] = (process.env.KUBECONFIG || join(homedir(), ".kube", "config")).split(delimiter);
  const files: string[] = kubeconfig ? [kubeconfig] : usual.filter((file) => existsSync(file));
  const config: KubeConfig = merge(files.map(readKubeconfig));
  if (files.length === 0) {
    if (context || !process.env.KUBERNETES_SERVICE_HOST) {
      const message = `There is no kubeconfig at ${usual.join(" or ")}. Pass --kubeconfig or set KUBECONFIG.`;
      throw new BerthError("invalid", message);
    }
    config.loadFromCluster();
  }
  if (context) config.setCurrentContext(context);
  if (!config.getCurrentCluster()) {
    const known: string = config.contexts.map(({ name }) => name).join(", ") || "none";
    const fault: string = config.currentContext
      ? `no cluster for the context "${config.currentContext}"`
      : "no current context";
    throw new BerthError("invalid", `${files.join(", ")} has ${fault}. Its contexts are: ${known}.`);
  }
  // The library applies the cluster's TLS settings only when there is a user.
  if (!config.getCurrentUser()) {
    config.users.push({ name: "anonymous" });
    Object.assign(config.getContextObject(config.currentContext)!, { user: "anonymous" });
  }
  return config;
}
