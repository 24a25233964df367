import { describe, expect, it } from "vitest";
import { importForwards } from "../src/import/index.ts";

const map = (name: string, data: object) => ({
  kind: "ConfigMap",
  metadata: { name, namespace: "ingress" },
  data,
});
const release = (values: object | null) => ({
  kind: "HelmRelease",
  metadata: { name: "nginx" },
  spec: { values },
});

function run(objects: object[], options: object = {}) {
  const sources = objects.map((object, n) => ({ object, where: (field: string) => `#${n} ${field}` }));
  const { forwards, problems } = importForwards(sources, { pool: "edge", ...options });
  return {
    problems,
    forwards: Object.fromEntries(
      forwards.map(({ metadata, spec }) => [`${metadata.namespace}/${metadata.name}`, spec]),
    ),
  };
}

describe("importing ingress-nginx entries", () => {
  it("keeps ports, names and PROXY flags, and joins a number's TCP and UDP where they lead to one place", () => {
    const tcp = { 53: "dns/core:53:PROXY", "0900": "a/db:sql", 7: "a/x:1" };
    expect(
      run([map("tcp-services", tcp), map("nginx-udp", { 53: "dns/core:53", 7: "a/x:2" }), release({ tcp })]),
    ).toEqual({
      problems: [],
      forwards: {
        "a/x-7-tcp": { pool: "edge", port: 7, protocols: ["TCP"], target: { service: "x", port: 1 } },
        "a/x-7-udp": { pool: "edge", port: 7, protocols: ["UDP"], target: { service: "x", port: 2 } },
        "dns/core-53": {
          pool: "edge",
          port: 53,
          protocols: ["TCP", "UDP"],
          target: { service: "core", port: 53 },
          proxyProtocol: { decode: true },
        },
        "a/db-900": { pool: "edge", port: 900, protocols: ["TCP"], target: { service: "db", port: "sql" } },
      },
    });
  });

  it("passes over what is not ingress-nginx's", () => {
    const others = [
      map("tcp-tuning", { window: "64k" }),
      map("settings", { 1: "one" }),
      release(null),
      release({ tcp: { enabled: true } }),
      { kind: "Service" },
    ];
    expect(run(others)).toEqual({ problems: [], forwards: {} });
  });

  it("asks which protocol a ConfigMap is for, and then takes only those named", () => {
    const maps = [map("streams", { 1: "a/b:1" }), map("tcp-services", { 2: "a/b:1" })];
    expect(run(maps).problems).toEqual([expect.stringMatching(/streams does not say TCP or UDP/)]);
    expect(run(maps, { udpConfigMap: "ingress/streams" })).toEqual({
      problems: [],
      forwards: { "a/b-1": expect.objectContaining({ protocols: ["UDP"] }) },
    });
  });

  it("says why each entry that it leaves out is left out", () => {
    const tcp = {
      1: "a/b:1",
      2: "{{ .Release.Namespace }}/b:1",
      3: "${NS}/b:1",
      4: null,
      443: "a/b:1",
      web: "a/b:1",
    };
    const { forwards, problems } = run([
      release({ tcp, udp: { 1: "other/b:1" } }),
      map("tcp", { 1: "a/c:1" }),
    ]);
    expect(Object.keys(forwards)).toEqual(["a/b-1"]);
    const causes = [
      /"2".*template/,
      /"4".*not namespace\/service:port/,
      /never served port 443/,
      /web is not a port/,
      /belongs to one namespace/,
      /#1 .*leads elsewhere in #0/,
      /"3".*metadata\.namespace/,
    ];
    expect(problems).toEqual(causes.map((cause) => expect.stringMatching(cause)));
  });
});
