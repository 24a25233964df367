// A closed-loop HTTP load on bare sockets. A full client would cost more than an empty route does, and hide the gap to it.
import { connect, type Socket } from "node:net";
import { connect as connectTls } from "node:tls";

export interface Call {
  readonly method: string;
  readonly path: string;
  readonly body?: string;
}

export interface Load {
  /** One for each client. */
  readonly urls: readonly string[];
  readonly calls: number;
  readonly call: (n: number) => Call;
  /** Any other status fails the run. */
  readonly status: number;
  readonly token?: string;
  /** The authority of an HTTPS server. */
  readonly ca?: Buffer;
}

export interface Served {
  readonly perSecond: number;
  /** Each call's time, in milliseconds. */
  readonly waits: number[];
}

function isWhole(reply: string): boolean {
  const headEnd: number = reply.indexOf("\r\n\r\n");
  return headEnd >= 0 && reply.length >= headEnd + 4 + Number(/content-length: (\d+)/i.exec(reply)?.[1] ?? 0);
}

export async function drive({ urls, calls, call, status, token, ca }: Load): Promise<Served> {
  const waits: number[] = [];
  let sent = 0;
  const client = (url: string): Promise<void> =>
    new Promise((resolve, reject) => {
      const { host, hostname, port } = new URL(url);
      const headers = `Host: ${host}\r\nContent-Type: application/json\r\n${token ? `Authorization: Bearer ${token}\r\n` : ""}`;
      const address = { host: hostname, port: Number(port) };
      const socket: Socket = (ca ? connectTls({ ...address, ca }) : connect(address))
        .setNoDelay()
        .setEncoding("latin1");
      let [reply, since] = ["", 0];
      const send = (): void => {
        if (sent >= calls) return void socket.end(resolve);
        const { method, path, body = "" } = call(sent++);
        [reply, since] = ["", performance.now()];
        socket.write(`${method} ${path} HTTP/1.1\r\n${headers}Content-Length: ${body.length}\r\n\r\n${body}`);
      };
      socket.on("connect", send).on("error", reject);
      socket.on("data", (chunk: string) => {
        if (!isWhole((reply += chunk))) return;
        if (!reply.startsWith(`HTTP/1.1 ${status}`)) return void socket.destroy(new Error(reply));
        waits.push(performance.now() - since);
        send();
      });
    });

  const start: number = performance.now();
  await Promise.all(urls.map(client));
  return { perSecond: (calls * 1000) / (performance.now() - start), waits };
}

export function clients(count: number, url: string): string[] {
  return Array.from({ length: count }, () => url);
}

/** Calls that each make a new claim of one value. */
export function claimCalls(prefix: string, pool: string): (n: number) => Call {
  const body: string = JSON.stringify({ requests: [{ pool }] });
  return (n) => ({ method: "PUT", path: `/v1/namespaces/bench/claims/${prefix}-${n}`, body });
}
