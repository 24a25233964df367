import { generateKeyPairSync, randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { customResourceDefinitions } from "@berth/core/resources";
import { connect, type Connection, unless } from "@berth/kube/connection";
import { configMaps, crds, type CustomResourceDefinition, namespaces, services } from "@berth/kube/objects";
import { markerName, markers, partLabel } from "@berth/kube/store";
import { Child, type ChildOptions, type Finished, output, run, scratchFolder } from "./child.ts";
import { eventually } from "./eventually.ts";
import { bridgePort } from "./network-bridge.ts";
import { reservePort } from "./ports.ts";
import { type Tool, toolPath } from "./tools.ts";

export interface ControlPlaneOptions {
  /** Such as `30000-30020`. */
  readonly nodePortRange?: string;
  /** More flags for kube-apiserver. They override the usual ones. */
  readonly flags?: readonly string[];
  /** Users beside `admin`, with their groups. They have no rights until RBAC gives them some. */
  readonly users?: Readonly<Record<string, readonly string[]>>;
  /** Runs both servers in this `ip netns`, whose loopback is up. The kubeconfig works inside and outside it. */
  readonly networkNamespace?: string;
  /** False: leaves out Berth's CRDs and the berth-system namespace. */
  readonly berth?: boolean;
}

/** A real etcd and kube-apiserver on loopback. No controller runs, so a deleted namespace stays Terminating. */
export class ControlPlane {
  readonly folder: string = scratchFolder();
  readonly url: string;
  readonly etcdUrl: string;
  /** The serving certificate, followed by the authority that signed it. */
  readonly certificateFile: string = join(this.folder, "apiserver.crt");
  readonly keyFile: string = join(this.folder, "apiserver.key");
  /** The admin's. */
  readonly kubeconfig: string;
  /** The admin's. */
  connection!: Connection;
  readonly #options: ControlPlaneOptions;
  readonly #peerUrl: string;
  readonly #secret: string = randomUUID();
  #etcd: Child | undefined;
  #apiServer: Child | undefined;
  #unbridge: (() => Promise<void>) | undefined;

  private constructor(options: ControlPlaneOptions, [secure, client, peer]: number[]) {
    this.#options = options;
    this.url = `https://127.0.0.1:${secure}`;
    this.etcdUrl = `http://127.0.0.1:${client}`;
    this.#peerUrl = `http://127.0.0.1:${peer}`;
    this.kubeconfig = this.kubeconfigFor();
    const users = Object.entries({ admin: ["system:masters"], ...options.users });
    const lines: string[] = users.map(
      ([user, groups]) => `${this.tokenOf(user)},${user},${user},"${groups.join(",")}"\n`,
    );
    writeFileSync(join(this.folder, "tokens.csv"), lines.join(""));
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    writeFileSync(join(this.folder, "accounts.key"), privateKey.export({ type: "sec1", format: "pem" }));
  }

  static async start(options: ControlPlaneOptions = {}): Promise<ControlPlane> {
    const ports: number[] = [await reservePort(), await reservePort(), await reservePort()];
    const plane: ControlPlane = new ControlPlane(options, ports);
    try {
      if (options.networkNamespace) plane.#unbridge = await bridgePort(options.networkNamespace, ports[0]!);
      plane.connection = await connect({ kubeconfig: plane.kubeconfig, userAgent: "test" });
      await plane.startEtcd();
      await plane.startApiServer();
      if (options.berth !== false) await plane.installBerth();
      return plane;
    } catch (error) {
      await plane.stop();
      throw error;
    }
  }

  tokenOf(user: string): string {
    return `${user}-${this.#secret}`;
  }

  /** Writes a kubeconfig: the admin's, for this API server, unless told otherwise. */
  kubeconfigFor({
    user = "admin",
    token = this.tokenOf(user),
    server = this.url,
  }: { user?: string; token?: string; server?: string } = {}): string {
    const file: string = join(this.folder, `kubeconfig-${randomUUID()}`);
    const config = {
      apiVersion: "v1",
      kind: "Config",
      "current-context": "test",
      clusters: [{ name: "test", cluster: { server, "certificate-authority": this.certificateFile } }],
      users: [{ name: user, user: { token } }],
      contexts: [{ name: "test", context: { cluster: "test", user } }],
    };
    writeFileSync(file, JSON.stringify(config), { mode: 0o600 });
    return file;
  }

  /** Runs a tool as the admin, whatever its exit code. */
  async run(tool: Tool, args: readonly string[], options?: ChildOptions): Promise<Finished> {
    return run(await toolPath(tool), args, {
      ...options,
      env: { KUBECONFIG: this.kubeconfig, ...options?.env },
    });
  }

  /** The output of a kubectl command that must succeed. */
  async kubectl(args: readonly string[], input?: string): Promise<string> {
    return output(await toolPath("kubectl"), args, { input, env: { KUBECONFIG: this.kubeconfig } });
  }

  /** Makes those that do not exist yet. */
  async createNamespaces(...names: string[]): Promise<void> {
    await Promise.all(
      names.map((name) => unless(this.connection.create(namespaces, { metadata: { name } }), 409)),
    );
  }

  /** Resolves when their kinds are served. */
  async installCrds(definitions: readonly object[]): Promise<void> {
    await Promise.all(
      definitions.map(async (definition) => {
        const { metadata, spec } = await this.connection.apply(crds, definition as CustomResourceDefinition);
        const { group, names, versions } = spec as {
          group: string;
          names: { plural: string };
          versions: { name: string; served: boolean }[];
        };
        const path = `/apis/${group}/${versions.find(({ served }) => served)?.name}/${names.plural}`;
        await eventually(`${metadata.name} to be served`, () => this.connection.read(`${path}?limit=1`));
      }),
    );
  }

  async installBerth(): Promise<void> {
    await Promise.all([this.installCrds(customResourceDefinitions()), this.createNamespaces("berth-system")]);
  }

  /** Removes every trace of the ledger, so that the next program to open it makes a first start. */
  async resetLedger(namespace: string = "berth-system"): Promise<void> {
    const parts = await this.connection.list(configMaps, {
      namespace,
      labelSelector: partLabel,
      metadataOnly: true,
    });
    await Promise.all(parts.map(({ metadata }) => this.connection.delete(configMaps, metadata)));
    await this.connection.delete(markers, { name: markerName });
  }

  async startEtcd(): Promise<void> {
    this.#etcd = await this.#spawn("etcd", [
      `--data-dir=${join(this.folder, "etcd")}`,
      `--listen-client-urls=${this.etcdUrl}`,
      `--advertise-client-urls=${this.etcdUrl}`,
      `--listen-peer-urls=${this.#peerUrl}`,
      `--initial-advertise-peer-urls=${this.#peerUrl}`,
      `--initial-cluster=default=${this.#peerUrl}`,
      // A lone member elects itself sooner.
      "--heartbeat-interval=20",
      "--election-timeout=200",
    ]);
    await this.#etcd.until("etcd to serve", () => /ready to serve client requests/.test(this.#etcd!.stderr));
  }

  /** Resolves when it is ready. After a kill it comes back on the same port with the same data. */
  async startApiServer(): Promise<void> {
    const { nodePortRange = "30000-32767", flags = [] } = this.#options;
    const usual: string[] = [
      `--etcd-servers=${this.etcdUrl}`,
      `--cert-dir=${this.folder}`,
      "--bind-address=127.0.0.1",
      "--advertise-address=127.0.0.1",
      `--secure-port=${new URL(this.url).port}`,
      "--endpoint-reconciler-type=none",
      "--authorization-mode=RBAC",
      `--token-auth-file=${join(this.folder, "tokens.csv")}`,
      "--service-account-issuer=https://kubernetes.default.svc",
      `--service-account-key-file=${join(this.folder, "accounts.key")}`,
      `--service-account-signing-key-file=${join(this.folder, "accounts.key")}`,
      "--service-cluster-ip-range=10.96.0.0/16,fd00:96::/112",
      `--service-node-port-range=${nodePortRange}`,
    ];
    const kept: string[] = usual.filter(
      (flag) => !flags.some((own) => own.split("=")[0] === flag.split("=")[0]),
    );
    const server: Child = (this.#apiServer = await this.#spawn("kube-apiserver", [...kept, ...flags]));
    await server.until("the API server to listen", () => server.stderr.includes("Serving securely"));
    await server.until("the API server to be ready", async () => {
      await this.connection.probe("/readyz");
      return this.connection.get(services, { namespace: "default", name: "kubernetes" });
    });
  }

  async killApiServer(): Promise<void> {
    await this.#apiServer?.kill();
  }

  async killEtcd(): Promise<void> {
    await this.#etcd?.kill();
  }

  async restartApiServer(): Promise<void> {
    await this.killApiServer();
    await this.startApiServer();
  }

  async stop(): Promise<void> {
    this.connection?.close();
    await Promise.all([this.killApiServer(), this.killEtcd(), this.#unbridge?.()]);
    await rm(this.folder, { recursive: true, force: true });
  }

  async #spawn(tool: Tool, args: string[]): Promise<Child> {
    return new Child(await toolPath(tool), args, { networkNamespace: this.#options.networkNamespace });
  }
}

export function startControlPlane(options?: ControlPlaneOptions): Promise<ControlPlane> {
  return ControlPlane.start(options);
}
