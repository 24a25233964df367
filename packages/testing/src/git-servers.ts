// Real servers on loopback for a GitRepository.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { userInfo } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { Child, output } from "./child.ts";
import { onPath } from "./tools.ts";
import type { GitRepository } from "./git-repository.ts";
import { reservePort } from "./ports.ts";

export interface SshServer {
  readonly url: string;
  /** The file of a private key that the server admits, and of one that it does not. */
  readonly key: string;
  readonly strangerKey: string;
  /** A file with the server's host key, and one that gives it another. */
  readonly knownHosts: string;
  readonly wrongKnownHosts: string;
  stop(): Promise<unknown>;
}

/** OpenSSH, admitting only the present user with a key made here, and only to git. */
export async function serveOverSsh({ folder, url }: GitRepository): Promise<SshServer> {
  const port: number = await reservePort();
  const file = (name: string, content?: string): string => {
    if (content !== undefined) writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  const [host, client, stranger] = await Promise.all(
    ["host", "client", "stranger"].map(async (name) => {
      await output("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", file(name)]);
      return readFileSync(file(`${name}.pub`), "utf8");
    }),
  );
  const settings: string[] = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${file("host")}`,
    `AuthorizedKeysFile ${file("authorized", `restrict,command="git-shell -c \\"$SSH_ORIGINAL_COMMAND\\"" ${client}`)}`,
    "AuthenticationMethods publickey",
    "KexAlgorithms curve25519-sha256",
    "StrictModes no",
    "PidFile none",
  ];
  // Under root, Debian's sshd needs this folder, which its service unit would have made.
  if (userInfo().uid === 0) mkdirSync("/run/sshd", { recursive: true });
  const child = new Child(onPath("sshd") ?? "sshd", [
    "-D",
    "-e",
    "-f",
    file("sshd_config", settings.join("\n")),
  ]);
  await child.until("sshd to listen", () => child.stderr.includes("Server listening"));
  return {
    url: `ssh://${userInfo().username}@127.0.0.1:${port}${url}`,
    key: file("client"),
    strangerKey: file("stranger"),
    knownHosts: file("known", `[127.0.0.1]:${port} ${host}`),
    wrongKnownHosts: file("wrong", `[127.0.0.1]:${port} ${stranger}`),
    stop: () => child.kill(),
  };
}

/** git's own HTTP back end behind TLS, for the user `berth` with this password. */
export async function serveOverHttps(
  { folder }: GitRepository,
  password: string,
): Promise<{ url: string; certificate: string; stop(): void }> {
  const [key, certificate] = [join(folder, "tls.key"), join(folder, "tls.crt")];
  const request =
    "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=git -addext subjectAltName=IP:127.0.0.1";
  await output("openssl", [...request.split(" "), "-keyout", key, "-out", certificate]);
  const server = createServer({ key: readFileSync(key), cert: readFileSync(certificate) }, (from, to) => {
    if (from.headers.authorization !== `Basic ${btoa(`berth:${password}`)}`) {
      return void to.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
    }
    const [PATH_INFO, QUERY_STRING] = from.url!.split("?");
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: folder,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: "berth",
      REQUEST_METHOD: from.method,
      CONTENT_TYPE: from.headers["content-type"],
      PATH_INFO,
      QUERY_STRING,
    };
    const { stdin, stdout } = spawn("git", ["http-backend"], { env });
    from.pipe(stdin.on("error", () => {}));
    void buffer(stdout).then((answer) => {
      const end: number = answer.indexOf("\r\n\r\n");
      const headers: string[] = answer.toString("utf8", 0, end).split(/\r\n|: /);
      to.writeHead(200, headers).end(answer.subarray(end + 4));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}/infra.git`;
  return { url, certificate, stop: () => server.close().closeAllConnections() };
}
