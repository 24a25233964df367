import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter } from "node:path";
import { scratch } from "@berth/testing/scratch";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { connect } from "../src/connection/index.ts";
import { proxyFor } from "../src/connection/proxy.ts";
import { nodes } from "../src/objects/index.ts";

afterEach(() => void vi.unstubAllEnvs());

const config = (name: string, server: string, user = `{token: ${name}-secret}`) => `
current-context: ${name}
clusters: [{name: ${name}, cluster: {server: "${server}"}}, {name: both, cluster: {server: "${server}"}}]
users: [{name: ${name}, user: ${user}}]
contexts: [{name: ${name}, context: {cluster: ${name}, user: ${name}, namespace: ${name}-space}}]
`;

it("merges the files in KUBECONFIG as kubectl does: the first wins, and missing or empty ones do not count", async () => {
  const file = scratch();
  const files = [
    file("gone"),
    file("empty", ""),
    file("a", config("a", "https://127.0.0.1:1")),
    file("b", config("b", "https://127.0.0.1:2")),
  ];
  vi.stubEnv("KUBECONFIG", files.join(delimiter));
  expect(await connect()).toMatchObject({ server: "https://127.0.0.1:1", defaultNamespace: "a-space" });
  expect(await (await connect({ context: "b" })).bearerToken()).toBe("b-secret");
  await expect(connect({ context: "c" })).rejects.toThrow(
    'no cluster for the context "c". Its contexts are: a, b.',
  );
});

it("reads a file with a byte-order mark and Windows line ends, and a token file beside it", async () => {
  const file = scratch();
  writeFileSync(file("token"), "from-file\r\n");
  const text = `\uFEFF${config("a", "https://127.0.0.1:1", "{tokenFile: token}").replaceAll("\n", "\r\n")}`;
  expect(await (await connect({ kubeconfig: file("config", text) })).bearerToken()).toBe("from-file");
});

it("passes over broken entries that the context does not use, and takes a server without a scheme", async () => {
  const text = `
current-context: a
clusters: [{name: half, cluster: {server: ""}}, {name: a, cluster: {server: "127.0.0.1:1", insecure-skip-tls-verify: true}}]
contexts: [{name: half, context: {cluster: "", user: ""}}, {name: a, context: {cluster: a}}]
users: null
`;
  expect((await connect({ kubeconfig: scratch()("config", text) })).server).toBe("https://127.0.0.1:1");
});

it("prefers a token file to a token, and a token to a plugin", async () => {
  const file = scratch();
  const tokenOf = async (user: string) =>
    (await connect({ kubeconfig: file("config", config("a", "https://127.0.0.1:1", user)) })).bearerToken();
  expect(await tokenOf(`{token: given, tokenFile: ${file("token", "rotated")}}`)).toBe("rotated");
  expect(await tokenOf(`{token: given, exec: {command: ./missing}}`)).toBe("given");
});

it.each([
  ["{command: ./missing, installHint: Get it from the wiki.}", /missing.*Get it from the wiki/],
  [`{command: ${process.execPath}, args: [-e, "process.exit(3)"]}`, /exit code 3/],
  [
    `{command: ${process.execPath}, args: [-p, "'hunter2'"]}`,
    /^(?!.*hunter2).*printed no token or certificate/,
  ],
])("says what is wrong with the plugin %s", async (exec, message) => {
  const kubeconfig = scratch()("config", config("a", "https://127.0.0.1:1", `{exec: ${exec}}`));
  await expect((await connect({ kubeconfig })).bearerToken()).rejects.toThrow(message);
});

it.each([
  ["https://api.example.com", "", true],
  ["https://api.example.com", "other.test, Example.com", false],
  ["https://api.example.com", "ample.com,10.0.0.0/8,10.0.0.0/80", true],
  ["https://api.example.com", "*.example.com", false],
  ["https://example.com", ".example.com", true],
  ["https://example.com", "example.com:443", false],
  ["https://example.com:6443", "example.com:443", true],
  ["https://10.96.0.1", "10.96.0.0/12", false],
  ["https://10.0.0.1", "10.96.0.0/12", true],
  ["https://[fd00::1]:6443", "fd00::/108", false],
  ["https://[fd00::1]:6443", "fd00::1", false],
  ["https://10.0.0.1", "*", false],
  ["https://127.0.0.1:6443", "", false],
  ["http://example.com", "", false],
])("decides whether %s goes through HTTPS_PROXY, given NO_PROXY=%s", (server, NO_PROXY, proxied) => {
  expect(proxyFor(server, { https_proxy: "proxy.test:3128", NO_PROXY })).toBe(
    proxied ? "http://proxy.test:3128" : undefined,
  );
});

it("says so when there is no kubeconfig, rather than try a default address", async () => {
  vi.stubEnv("KUBECONFIG", scratch()("gone"));
  vi.stubEnv("KUBERNETES_SERVICE_HOST", "");
  await expect(connect()).rejects.toThrow(/There is no kubeconfig at .*gone/);
});

it("names a broken file without quoting its credentials", async () => {
  const kubeconfig = scratch()("config", "users:\n- user: {token: hunter2\n name: [");
  const error = await connect({ kubeconfig }).catch((thrown: Error) => thrown.message);
  expect(error).toContain(`Cannot read the kubeconfig ${kubeconfig}`);
  expect(error).not.toContain("hunter2");
});

it("keeps a server's path prefix, and over plain HTTP impersonates but sends no credentials", async () => {
  const server = createServer(({ url, headers }, response) =>
    response.end(JSON.stringify({ url, token: headers.authorization, as: headers["impersonate-user"] })),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/clusters/one`;
  const connection = await connect({
    kubeconfig: scratch()("config", config("a", url, "{token: secret, as: viewer}")),
  });
  onTestFinished(() => void (connection.close(), server.close()));
  expect(await connection.read("/version")).toEqual({ url: "/clusters/one/version", as: "viewer" });
});

it("does not take a 404 from something that is not an API server for a missing object", async () => {
  const server = createServer((_, response) => response.writeHead(404).end("default backend"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const connection = await connect({ kubeconfig: scratch()("config", config("a", url)) });
  onTestFinished(() => void (connection.close(), server.close()));
  await expect(connection.get(nodes, { name: "one" })).rejects.toThrow("answered 404: default backend");
});
