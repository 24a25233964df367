// What the chart renders for values that the chart's run on a cluster does not use.
import { X509Certificate } from "node:crypto";
import { fileURLToPath } from "node:url";
import { run } from "@berth/testing/child";
import { describeWithTools } from "@berth/testing/describe-cluster";
import { toolPath } from "@berth/testing/tools";
import { loadAll } from "js-yaml";
import { expect, it } from "vitest";

const chart = fileURLToPath(new URL("../charts/berth", import.meta.url));

async function render(values: object) {
  const input = JSON.stringify({ crds: { install: false }, ...values });
  const args = ["template", "any", chart, "-n", "123", "--kube-version", "1.30.0", "-f", "-"];
  const { stdout, stderr } = await run(await toolPath("helm"), args, { input });
  const objects = loadAll(stdout).filter(Boolean) as any[];
  const find = (kind: string, name: string) =>
    objects.find((object) => object.kind === kind && object.metadata.name === name);
  return { stderr, objects, find, pod: (name: string) => find("Deployment", name).spec.template.spec };
}

describeWithTools("the chart's values", ["helm"], () => {
  it.each([
    [{ observOnly: true }, "observOnly"],
    [{ bootstrap: { apiServer: "https://10.0.0.1:6443" } }, "apiServer"],
    [{ api: { port: 80 } }, "port"],
    [{ forwards: { git: { sshKey: "id" } } }, "forwards.git.secretName"],
  ])("refuses %j", async (values, cause) => {
    expect(await render(values)).toMatchObject({ objects: [], stderr: expect.stringContaining(cause) });
  });

  it("makes a certificate for the Service and any further names", async () => {
    const { find } = await render({ api: { tls: { dnsNames: ["berth.example.com"] } } });
    const certificate = new X509Certificate(
      Buffer.from(find("Secret", "berth-api-tls").data["tls.crt"], "base64"),
    );
    expect(
      certificate.verify(new X509Certificate(find("ConfigMap", "berth-api-ca").data["ca.crt"]).publicKey),
    ).toBe(true);
    for (const name of ["berth-api.123.svc", "berth.example.com"])
      expect(certificate.checkHost(name)).toBe(name);
  });

  it("makes none where it is given a Secret or an issuer, or TLS is off", async () => {
    const own = await render({ api: { tls: { secretName: "mine" } } });
    const issued = await render({ api: { tls: { issuerRef: { name: "ca" } } } });
    const plain = await render({ api: { tls: { enabled: false } } });
    for (const { find } of [own, issued, plain]) expect(find("Secret", "berth-api-tls")).toBeUndefined();
    expect(own.pod("berth-api").volumes).toContainEqual({ name: "tls", secret: { secretName: "mine" } });
    expect(issued.find("Certificate", "berth-api").spec).toMatchObject({
      secretName: "berth-api-tls",
      issuerRef: { name: "ca" },
    });
    expect(JSON.stringify(plain.pod("berth-api"))).not.toMatch(/tls|HTTPS/);
  });

  it("monitors each program through a port of its Service", async () => {
    const { find } = await render({
      monitoring: { serviceMonitor: true, alerts: true, labels: { release: "mine" } },
    });
    for (const name of ["berth-api", "berth-controller"]) {
      const [{ spec, metadata }, service] = [find("ServiceMonitor", name), find("Service", name)];
      expect(metadata).toMatchObject({ namespace: "123", labels: { release: "mine" } });
      expect(service.metadata.labels).toMatchObject(spec.selector.matchLabels);
      expect(service.spec.ports[0].name).toBe(spec.endpoints[0].port);
    }
    expect(JSON.stringify(find("PrometheusRule", "berth").spec.groups[0].rules)).toContain(
      "{{ $labels.pool }}",
    );
  });

  it("passes on pod settings, and keeps text as text", async () => {
    const controller = {
      replicas: 1,
      extraArgs: ["--x=a: #b"],
      extraEnv: [{ name: "A", value: "1" }],
      tolerations: [{ key: "mine" }],
    };
    const image = { repository: "registry.example.com/berth", digest: "sha256:00" };
    const { pod, find } = await render({
      controller,
      image,
      bootstrap: { apiServer: "[fd00::1]:6443" },
      webhook: { enabled: false },
    });
    const { containers, tolerations } = pod("berth-controller");
    expect(containers[0].image).toMatch(/^registry\.example\.com\/berth:[\d.]+@sha256:00$/);
    expect(containers[0].args.at(-1)).toBe("--x=a: #b");
    expect(containers[0].env.slice(1).map(({ value }: any) => value)).toEqual(["fd00::1", "6443", "1"]);
    expect(tolerations).toContainEqual({ key: "mine" });
    expect(find("PodDisruptionBudget", "berth-controller")).toBeUndefined();
    expect(JSON.stringify(find("ClusterRole", "berth-controller"))).not.toContain("webhook");
  });
});
