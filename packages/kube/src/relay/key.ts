import { randomBytes } from "node:crypto";
import type { TlsOptions } from "node:tls";
import { BerthError } from "@berth/core/errors";
import { type Connection, unless } from "../connection/index.ts";
import { type Secret, secrets } from "../objects/index.ts";

export const relaySecretName = "berth-relay";
const call = { timeoutMs: 3000 } as const;

/** TLS on a shared key: each side proves itself to the other, and there is no certificate to issue or renew. */
export const sharedKeyTls: Pick<TlsOptions, "ciphers" | "minVersion" | "maxVersion" | "ALPNProtocols"> = {
  ciphers: "ECDHE-PSK-CHACHA20-POLY1305",
  minVersion: "TLSv1.2",
  maxVersion: "TLSv1.2",
  // Replicas that speak different versions fail the handshake, and commit directly.
  ALPNProtocols: ["berth-relay/1"],
};

/** The key that replicas share, made by the first to ask. Whoever may read its Secret may relay. */
export async function loadKey(connection: Connection, namespace: string): Promise<Buffer> {
  const fresh: Secret = {
    metadata: { namespace, name: relaySecretName },
    data: { key: randomBytes(32).toString("base64") },
  };
  const secret: Secret | undefined =
    (await connection.get(secrets, fresh.metadata, call)) ??
    (await unless(connection.create(secrets, fresh, call), 409)) ??
    (await connection.get(secrets, fresh.metadata, call));
  const key: Buffer = Buffer.from(secret?.data?.key ?? "", "base64");
  if (key.length === 32) return key;
  throw new BerthError(
    "invalid",
    `The Secret ${namespace}/${relaySecretName} has no key of 32 bytes. Delete it, and Berth makes another.`,
  );
}
