import { spawnSync } from "node:child_process";
import { nodes, reservations, services } from "@berth/kube/objects";
import { readyCondition } from "@berth/kube/status";
import { node, nodePortService, resource } from "@berth/testing/builders";
import { Child, output } from "@berth/testing/child";
import { startControlPlane } from "@berth/testing/control-plane";
import { describeCluster } from "@berth/testing/describe-cluster";
import { startController } from "@berth/testing/programs";
import { toolPath } from "@berth/testing/tools";
import { expect, it, onTestFinished } from "vitest";
import { until } from "./stage.ts";

const canFilter =
  process.getuid?.() === 0 &&
  spawnSync("unshare", ["--net", "sh", "-c", "ip link && iptables -L"]).status === 0;
const [nodeSide, clientSide] = [`berth-node-${process.pid}`, `berth-client-${process.pid}`];
const address = "192.0.2.1";
const [reserved, plain] = [30_500, 30_501];

const daemon = `for (const port of [${reserved}, ${plain}]) net.createServer((socket) => socket.end("hello")).listen(port, "${address}");`;
const client = `net.connect(Number(process.argv[1]), "${address}").on("error", ({ code }) => process.stdout.write(code)).pipe(process.stdout);`;

async function joinTwoNamespaces() {
  const ip = (words: string) => output("ip", words.split(" "));
  for (const name of [nodeSide, clientSide]) {
    await ip(`netns add ${name}`);
    onTestFinished(() => ip(`netns delete ${name}`).then(() => {}));
    await ip(`-n ${name} link set lo up`);
  }
  await ip(`-n ${nodeSide} link add wire type veth peer name wire netns ${clientSide}`);
  for (const [name, own] of [
    [nodeSide, address],
    [clientSide, "192.0.2.2"],
  ]) {
    await ip(`-n ${name} address add ${own}/24 dev wire`);
    await ip(`-n ${name} link set wire up`);
  }
}

describeCluster(
  "holds under a real kube-proxy",
  () => {
    it.skipIf(!canFilter)(
      "leave a host daemon on a reserved port reachable, where a plain placeholder does not",
      async () => {
        await joinTwoNamespaces();
        const plane = await startControlPlane({ networkNamespace: nodeSide });
        onTestFinished(() => plane.stop());
        const { connection, kubeconfig } = plane;
        await connection.create(nodes, node("node", { internalIPs: [address] }));
        // The conntrack flags keep kube-proxy from tuning the kernel, which all namespaces share.
        const flags = [
          "--proxy-mode=iptables",
          "--hostname-override=node",
          "--conntrack-max-per-core=0",
          "--conntrack-tcp-timeout-established=0",
          "--conntrack-tcp-timeout-close-wait=0",
        ];
        const children = [
          new Child(await toolPath("kube-proxy"), [`--kubeconfig=${kubeconfig}`, ...flags], {
            networkNamespace: nodeSide,
          }),
          new Child(process.execPath, ["-e", daemon], { networkNamespace: nodeSide }),
          await startController(["--kubeconfig", kubeconfig]),
        ];
        onTestFinished(() => Promise.all(children.map((child) => child.kill())).then(() => {}));
        const call = (port: number) =>
          output(process.execPath, ["-e", client, String(port)], { networkNamespace: clientSide });
        await until(() => call(plain)).toBe("hello");

        await connection.create(
          reservations,
          resource("Reservation", "daemon", { type: "NodePort" as const, values: [reserved] }),
        );
        await until(
          async () => readyCondition((await connection.get(reservations, { name: "daemon" }))!)?.status,
        ).toBe("True");
        await expect(
          connection.create(services, nodePortService("rival", { http: reserved })),
        ).rejects.toThrow("already allocated");

        // kube-proxy sees Services in order, so once this one bites it has seen the hold too.
        await connection.create(services, nodePortService("placeholder", { http: plain }));
        await until(() => call(plain)).toBe("ECONNREFUSED");
        expect(await call(reserved)).toBe("hello");
      },
      150_000,
    );
  },
  ["kube-proxy"],
);
