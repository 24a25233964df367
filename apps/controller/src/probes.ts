import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { BerthError, messageOf } from "@berth/core/errors";
import { parseListen } from "@berth/core/loopback";
import type { Registry } from "prom-client";

/** Serves /healthz, /readyz and /metrics, and returns their base URL. `checkReady` throws the reason when not ready. */
export async function serveProbes(
  listen: string,
  metrics: Registry,
  checkReady: () => Promise<void>,
): Promise<string> {
  const pages: Map<string, () => Promise<string>> = new Map([
    ["/healthz", () => Promise.resolve("ok\n")],
    ["/readyz", () => checkReady().then(() => "ok\n")],
    ["/metrics", () => metrics.metrics()],
  ]);
  const server: Server = createServer(({ url = "" }, response) => {
    const path: string = url.split("?")[0]!;
    const answer = (status: number, text: string): void => {
      const type: string = path === "/metrics" ? metrics.contentType : "text/plain; charset=utf-8";
      response.writeHead(status, { "content-type": type }).end(text);
    };
    const page = pages.get(path);
    if (!page) return answer(404, `The pages here are ${[...pages.keys()].join(", ")}.\n`);
    page().then(
      (text) => answer(200, text),
      (error: unknown) => answer(503, `${messageOf(error)}\n`),
    );
  });
  await once(server.listen(parseListen(listen)), "listening").catch((cause: unknown) => {
    const message = `Cannot listen on ${listen}: ${messageOf(cause)}. Give --listen another address.`;
    throw new BerthError("unavailable", message, { cause });
  });
  const { address, port } = server.address() as AddressInfo;
  return `http://${isIPv6(address) ? `[${address}]` : address}:${port}`;
}
