import { once } from "node:events";
import { existsSync } from "node:fs";
import { connect, createServer, type Server } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { Child, scratchFolder } from "./child.ts";

const inside = `
  const [path, port] = process.argv.slice(1);
  net.createServer((from) => stream.pipeline(from, net.connect({ port, host: "127.0.0.1", noDelay: true }), from, () => {})).listen(path);`;

/** Makes a loopback port of a network namespace answer on the same loopback port here. Returns what undoes it. */
export async function bridgePort(networkNamespace: string, port: number): Promise<() => Promise<void>> {
  // A socket file is reachable from every network namespace.
  const path: string = join(scratchFolder(), "bridge");
  const child: Child = new Child(process.execPath, ["-e", inside, path, String(port)], { networkNamespace });
  await child.until("the bridge", () => existsSync(path));
  const server: Server = createServer({ noDelay: true }, (from) =>
    pipeline(from, connect(path), from, () => {}),
  );
  await once(server.listen(port, "127.0.0.1"), "listening");
  return async () => {
    server.close();
    await child.kill();
  };
}
