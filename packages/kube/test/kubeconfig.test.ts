import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter } from "node:path";
import { scratch } from "@berth/testing/scratch";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { connect } from "../src/connection/index.ts";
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

it("keeps a server's path prefix, and sends no credentials over plain HTTP", async () => {
  const server = createServer(({ url, headers }, response) =>
    response.end(JSON.stringify({ url, token: headers.authorization })),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/clusters/one`;
  const connection = await connect({ kubeconfig: scratch()("config", config("a", url)) });
  onTestFinished(() => void (connection.close(), server.close()));
  expect(await connection.read("/version")).toEqual({ url: "/clusters/one/version" });
});

it("does not take a 404 from something that is not an API server for a missing object", async () => {
  const server = createServer((_, response) => response.writeHead(404).end("default backend"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const connection = await connect({ kubeconfig: scratch()("config", config("a", url)) });
  onTestFinished(() => void (connection.close(), server.close()));
  await expect(connection.get(nodes, { name: "one" })).rejects.toThrow("answered 404: default backend");
});
