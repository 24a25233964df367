// The client library runs plugins too, but without KUBERNETES_EXEC_INFO, and hides the prompts that they print.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { text as textOf } from "node:stream/consumers";
import { isatty } from "node:tty";
import { messageOf } from "@berth/core/errors";
import type { ClusterEntry, ExecEntry, UserEntry } from "./kubeconfig.ts";

/** What a plugin gave, as the fields of a user. */
export interface Login {
  readonly user: UserEntry;
  /** Milliseconds since 1970. */
  readonly expiresAt: number;
}

interface ExecStatus {
  readonly token?: string;
  readonly clientCertificateData?: string;
  readonly clientKeyData?: string;
  readonly expirationTimestamp?: string;
}

function clusterInfo(cluster: ClusterEntry): object {
  const file: string | undefined = cluster["certificate-authority"];
  return {
    server: cluster.server,
    "tls-server-name": cluster["tls-server-name"],
    "insecure-skip-tls-verify": cluster["insecure-skip-tls-verify"],
    "certificate-authority-data": file ? readFileSync(file, "base64") : cluster["certificate-authority-data"],
    "proxy-url": cluster["proxy-url"],
    config: cluster.extensions?.find(({ name }) => name === "client.authentication.k8s.io/exec")?.extension,
  };
}

function statusIn(output: string): ExecStatus | undefined {
  try {
    return (JSON.parse(output) as { status?: ExecStatus }).status;
  } catch {
    // The parser's error would quote the output, which may be a credential.
    return undefined;
  }
}

/** Runs a credential plugin. It has this process's standard error, and its terminal if there is one. */
export async function runPlugin(exec: ExecEntry, cluster: ClusterEntry): Promise<Login> {
  const { apiVersion, command, args, env, installHint = "", provideClusterInfo, interactiveMode } = exec;
  const interactive: boolean = interactiveMode !== "Never" && isatty(0);
  const spec = { interactive, cluster: provideClusterInfo ? clusterInfo(cluster) : undefined };
  const plugin = spawn(command, args ?? [], {
    stdio: [interactive ? "inherit" : "ignore", "pipe", "inherit"],
    env: {
      ...process.env,
      ...Object.fromEntries(env?.map(({ name, value }) => [name, value]) ?? []),
      KUBERNETES_EXEC_INFO: JSON.stringify({ kind: "ExecCredential", apiVersion, spec }),
    },
  });
  const [output] = await Promise.all([textOf(plugin.stdout), once(plugin, "close")]).catch(
    (cause: unknown) => {
      throw new Error(`The plugin cannot be run: ${messageOf(cause)}. ${installHint}`, { cause });
    },
  );
  if (plugin.exitCode !== 0)
    throw new Error(
      `The plugin ${command} ended with ${plugin.signalCode ?? `exit code ${plugin.exitCode}`}.`,
    );

  const { token, clientCertificateData, clientKeyData, expirationTimestamp } = statusIn(output) ?? {};
  if (!token && !clientCertificateData)
    throw new Error(`The plugin ${command} printed no token or certificate.`);
  return {
    user: {
      token,
      "client-certificate-data": clientCertificateData && btoa(clientCertificateData),
      "client-key-data": clientKeyData && btoa(clientKeyData),
    },
    expiresAt: expirationTimestamp ? Date.parse(expirationTimestamp) : Infinity,
  };
}
