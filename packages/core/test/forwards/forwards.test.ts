import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  formatStreamTarget,
  forwardOrder,
  parseStreamPort,
  parseStreamTarget,
} from "../../src/forwards/index.ts";
import { parseSpec } from "../../src/resources/index.ts";

describe("an ingress-nginx entry", () => {
  it.each([
    ["a/b:80", "TCP", "a/b:80"],
    ["a/b:0080", "TCP", "a/b:80"],
    ["a/b:sql", "TCP", "a/b:sql"],
    ["a/b:80:proxy", "TCP", "a/b:80:PROXY"],
    ["a/b:80::PROXY", "TCP", "a/b:80::PROXY"],
    ["a/b:80:PROXY:PROXY", "TCP", "a/b:80:PROXY:PROXY"],
    ["a/b:80::PROXY:", "TCP", "a/b:80"],
    ["a/b:80:PROXY:PROXY", "UDP", "a/b:80"],
  ] as const)("%s over %s means %s", (text, protocol, meaning) => {
    expect(formatStreamTarget(parseStreamTarget(text, protocol)!)).toBe(meaning);
  });

  it.each(["", "b:80", "a/b", "a/b:", "a/b/c:80", " a/b:80", "{{ .Release.Namespace }}/b:80"])(
    "%j leads nowhere",
    (text) => {
      expect(parseStreamTarget(text)).toBeUndefined();
    },
  );

  it("has its key read as Go reads a number", () => {
    const keys = ["53", "053", "+53", "0", "65536", "5e1", " 53", "0x35"];
    expect(keys.map(parseStreamPort)).toEqual([53, 53, 53, ...Array.from({ length: 5 })]);
  });

  it("is read back as it was written", () => {
    const name = fc.stringMatching(/^[a-z][a-z0-9-]{0,8}[a-z]$/);
    const spec = fc.record({
      target: fc.record({ service: name, port: fc.oneof(name, fc.integer({ min: 1, max: 65_535 })) }),
      proxyProtocol: fc.record({ decode: fc.boolean(), encode: fc.boolean() }),
    });
    fc.assert(
      fc.property(name, spec, (namespace, rest) => {
        const { protocols: _, ...route } = forwardOrder(
          { namespace, name: "f" },
          { pool: "p", ...rest },
        ).route!;
        expect(parseStreamTarget(formatStreamTarget({ namespace, ...rest }))).toEqual({
          namespace,
          ...route,
        });
      }),
      { seed: 1 },
    );
  });
});

describe("a Forward's spec", () => {
  const spec = (more: object) => ({ pool: "edge", target: { service: "db", port: 5432 }, ...more });

  it("gives one order however it is spelled", () => {
    const order = (more: object) =>
      forwardOrder({ namespace: "a", name: "f" }, parseSpec("Forward", spec(more)));
    expect(
      order({
        protocols: ["TCP"],
        target: { service: "db", port: "5432" },
        proxyProtocol: { decode: false },
      }),
    ).toEqual(order({}));
    expect(order({ protocols: ["UDP", "TCP"] })).toEqual(order({ protocols: ["TCP", "UDP"] }));
  });

  it.each([0, -1, 65_536, "0", "70000", "", "80:PROXY", "{{ .Values }}", "a b", "sql\n", "${PORT}"])(
    "refuses the target port %j",
    (port) => {
      expect(() => parseSpec("Forward", spec({ target: { service: "db", port } }))).toThrow(
        /^spec\.target\.port: must/,
      );
    },
  );

  it("refuses another namespace's Service, and PROXY without TCP", () => {
    expect(() => parseSpec("Forward", spec({ target: { service: "b/db", port: 1 } }))).toThrow(
      /target\.service/,
    );
    expect(() => parseSpec("Forward", spec({ protocols: ["UDP"], proxyProtocol: { encode: true } }))).toThrow(
      /TCP only/,
    );
  });
});

describe("a git back end's settings", () => {
  const check = (git: object) => () =>
    parseSpec("Pool", {
      type: "Port",
      ranges: [1],
      forward: { git: { url: "/srv/a.git", path: "r.yaml", ...git } },
    });

  it.each([
    "ssh://git@example.com/infra.git",
    "ssh://[2001:db8::1]:2222/~me/infra",
    "git@example.com:org/infra.git",
    "git@ssh.example.com:v3/org/My%20Project/infra",
    "https://example.com:8443/org/infra",
    "file:///srv/infra.git",
    "/srv/my infra.git",
  ])("take the URL %s", (url) => expect(check({ url })).not.toThrow());

  it.each([
    "-oProxyCommand=x",
    "ssh://-o/x",
    "ext::sh",
    "host:-x",
    "git://example.com/a",
    "http://example.com/a",
    "infra.git",
    "/a\nb",
  ])("refuse the URL %j", (url) => expect(check({ url })).toThrow(/git\.url: must be/));

  it.each([
    "https://me:hunter2@example.com/a",
    "https://hunter2@example.com/a",
    "ssh://me:hunter2@example.com/a",
    "https://example.com/a?t=hunter2",
    "me:hunter2@example.com/a",
  ])("refuse the password in %s without repeating it", (url) =>
    expect(check({ url })).toThrow(/^(?!.*hunter2).*git\.url/),
  );

  it.each(["-f", "a..b", "a b", "a:b", "+a*", "a/", ".a", "a.lock"])("refuse the branch %j", (branch) => {
    expect(check({ branch })).toThrow(/git\.branch/);
  });

  it.each(["/r.yaml", "../r.yaml", "a//r.yaml", ".git/config", "a\nb", '"a"'])(
    "refuse the path %j",
    (path) => {
      expect(check({ path })).toThrow(/git\.path/);
    },
  );
});
