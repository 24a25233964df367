// Does for a Deployment's pod what a kubelet would, with the bundled programs in place of the image.
import { randomInt } from "node:crypto";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Ref, secrets } from "@berth/kube/objects";
import { type Program, programPath } from "./bundles.ts";
import { Child, output, scratchFolder } from "./child.ts";
import type { ControlPlane } from "./control-plane.ts";

interface Probe {
  readonly httpGet: { readonly path: string; readonly port: string; readonly scheme: string };
}

interface PodSpec {
  readonly serviceAccountName: string;
  readonly volumes: readonly { name: string; secret?: { secretName: string } }[];
  readonly containers: readonly {
    readonly command: readonly [Program];
    readonly args: readonly string[];
    readonly env: readonly {
      name: string;
      value?: string;
      valueFrom?: { fieldRef?: { fieldPath: string } };
    }[];
    readonly ports: readonly { name: string; containerPort: number }[];
    readonly volumeMounts: readonly { name: string; mountPath: string }[];
    readonly startupProbe: Probe;
    readonly livenessProbe: Probe;
    readonly readinessProbe: Probe;
  }[];
}

export interface PodOptions {
  /** The control plane's. */
  readonly networkNamespace: string;
  /** False: the Service `kubernetes` leads nowhere, as before kube-proxy runs. */
  readonly hasServiceNetwork?: boolean;
}

/** Like a kubelet's probe, it trusts any certificate. It prints the first good answer. */
const poller = `
  const ask = () => fetch(process.argv[1]).then(async (reply) => reply.ok ? console.log(await reply.text()) : Promise.reject()).catch(() => setTimeout(ask, 100));
  ask();`;

export class Pod {
  readonly ip: string = `10.244.${randomInt(256)}.${randomInt(1, 255)}`;
  readonly spec: PodSpec;
  child!: Child;
  readonly #networkNamespace: string;

  private constructor(spec: PodSpec, networkNamespace: string) {
    this.spec = spec;
    this.#networkNamespace = networkNamespace;
  }

  /** Resolves once all its probes pass. It has its account's token, and sees its Secrets where they are mounted. */
  static async start(plane: ControlPlane, { namespace = "", name }: Ref, options: PodOptions): Promise<Pod> {
    const { networkNamespace, hasServiceNetwork = true } = options;
    const path = `/apis/apps/v1/namespaces/${namespace}/deployments/${name}`;
    const { spec } = (await plane.connection.read<{ spec: { template: { spec: PodSpec } } }>(path)).spec
      .template;
    const { command, args, env, volumeMounts, ...container } = spec.containers[0]!;
    const pod = new Pod(spec, networkNamespace);
    await output("ip", ["-n", networkNamespace, "address", "replace", `${pod.ip}/32`, "dev", "lo"]);

    const root: string = scratchFolder();
    const place = (file: string): string => {
      mkdirSync(dirname(join(root, file)), { recursive: true });
      return join(root, file);
    };
    const account = "/var/run/secrets/kubernetes.io/serviceaccount";
    writeFileSync(
      place(`${account}/token`),
      await plane.kubectl(["create", "token", "-n", namespace, spec.serviceAccountName]),
    );
    writeFileSync(place(`${account}/namespace`), namespace);
    copyFileSync(plane.certificateFile, place(`${account}/ca.crt`));
    for (const { name: volume, mountPath } of volumeMounts) {
      const secret: string | undefined = spec.volumes.find((each) => each.name === volume)!.secret
        ?.secretName;
      if (!secret) continue;
      const { data = {} } = (await plane.connection.get(secrets, { namespace, name: secret }))!;
      for (const [key, value] of Object.entries(data))
        writeFileSync(place(`${mountPath}/${key}`), value, "base64");
    }

    const variables: Record<string, string | undefined> = {
      KUBERNETES_SERVICE_HOST: "127.0.0.1",
      KUBERNETES_SERVICE_PORT: hasServiceNetwork ? new URL(plane.url).port : "1",
    };
    for (const { name: key, value, valueFrom } of env) {
      variables[key] = valueFrom?.fieldRef?.fieldPath === "status.podIP" ? pod.ip : value;
    }
    const expanded: string[] = args.map((arg) =>
      arg.replaceAll(/\$\((\w+)\)/g, (all, key: string) => variables[key] ?? all),
    );
    // `ip netns exec` gives a command mounts of its own, so nothing else sees this one.
    const enter: string[] = ["-c", 'mount --no-mtab --bind "$0/var/run" /var/run && exec "$@"', root];
    pod.child = new Child("sh", [...enter, process.execPath, await programPath(command[0]), ...expanded], {
      networkNamespace,
      env: variables,
    });
    try {
      for (const { httpGet } of [container.startupProbe, container.livenessProbe, container.readinessProbe])
        await pod.get(httpGet);
    } catch (error) {
      await pod.child.kill();
      throw error;
    }
    return pod;
  }

  portOf(name: string): number {
    return this.spec.containers[0]!.ports.find((port) => port.name === name)!.containerPort;
  }

  /** Waits for a good answer from a named port. */
  async get({ scheme, port, path }: Probe["httpGet"]): Promise<string> {
    const url = `${scheme.toLowerCase()}://${this.ip}:${this.portOf(port)}${path}`;
    const env = { NODE_TLS_REJECT_UNAUTHORIZED: "0" };
    const probe = new Child(process.execPath, ["-e", poller, url], {
      networkNamespace: this.#networkNamespace,
      env,
    });
    return this.child
      .until(url, () => (!probe.running && probe.stdout) || undefined)
      .finally(() => void probe.kill());
  }
}
