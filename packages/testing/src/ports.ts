import { randomInt } from "node:crypto";
import { createServer, type Server } from "node:net";

function listen(port: number): Promise<Server | undefined> {
  return new Promise((resolve) => {
    const server: Server = createServer().on("error", () => resolve(undefined));
    server.listen(port, "127.0.0.1", () => resolve(server.unref()));
  });
}

/**
 * A loopback port for a server that must be told its port, or must keep it through a restart. It lies below
 * the ports that the kernel hands out, and other test processes avoid it while this one listens on the port before it.
 */
export async function reservePort(): Promise<number> {
  for (;;) {
    const port: number = randomInt(6000, 14_000) * 2 + 1;
    const probe: Server | undefined = (await listen(port - 1)) && (await listen(port));
    if (probe) return new Promise((resolve) => probe.close(() => resolve(port)));
  }
}
