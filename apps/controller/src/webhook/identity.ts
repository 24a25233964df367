// What all replicas share in a Secret: the certificates, and the path that only the API server knows.
import { createPrivateKey, randomBytes, X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import { BerthError } from "@berth/core/errors";
import type { Secret } from "@berth/kube/objects";
import type { KeyPair } from "./certificate.ts";

export interface Identity {
  readonly token: string;
  readonly serving: KeyPair;
  /** Trusted long before it serves, so that a rotation never has to wait for the API server to hear of it. */
  readonly next: KeyPair;
  /** Still trusted, for replicas that have not yet heard of the rotation. */
  readonly previous: string;
}

const formatVersion = 1;
const dayMs = 86_400_000;
const rotateEveryMs = 120 * dayMs;
/** A certificate waits for one period and serves for another. The rest is slack for a controller that is down. */
const lifetimeMs = 3 * rotateEveryMs;

/** Undefined if the Secret is not a whole identity. */
export function readIdentity(secret: Secret | undefined): Identity | undefined {
  const text = (key: string): string => Buffer.from(secret?.data?.[key] ?? "", "base64").toString();
  if (Number(text("version")) > formatVersion) {
    throw new BerthError(
      "damaged",
      `The webhook's Secret has format ${text("version")}, which is newer than this Berth. Upgrade Berth.`,
    );
  }
  const serving: KeyPair = { cert: text("tls.crt"), key: text("tls.key") };
  const next: KeyPair = { cert: text("next.crt"), key: text("next.key") };
  try {
    const isWhole: boolean = [serving, next].every(({ cert, key }) =>
      new X509Certificate(cert).checkPrivateKey(createPrivateKey(key)),
    );
    return isWhole && /^[0-9a-f]{40}$/.test(text("token"))
      ? { token: text("token"), serving, next, previous: text("previous.crt") }
      : undefined;
  } catch {
    return undefined;
  }
}

export function secretData({ token, serving, next, previous }: Identity): Record<string, string> {
  const texts = {
    version: String(formatVersion),
    token,
    "tls.crt": serving.cert,
    "tls.key": serving.key,
    "next.crt": next.cert,
    "next.key": next.key,
    "previous.crt": previous,
  };
  return Object.fromEntries(
    Object.entries(texts).map(([key, text]) => [key, Buffer.from(text).toString("base64")]),
  );
}

export function caBundle({ previous, serving, next }: Identity): string {
  return Buffer.from(previous + serving.cert + next.cert).toString("base64");
}

function lifeLeft({ cert }: KeyPair, host: string, now: number): number {
  const certificate = new X509Certificate(cert);
  const names: boolean = (isIP(host) ? certificate.checkIP(host) : certificate.checkHost(host)) !== undefined;
  return names ? Date.parse(certificate.validTo) - now : 0;
}

async function issue(host: string, now: number): Promise<KeyPair> {
  // Loaded only here: the library is large, and needed three times a year.
  const { selfSigned } = await import("./certificate.ts");
  return selfSigned(host, new Date(now - dayMs), new Date(now + lifetimeMs));
}

/** The identity itself if it is good for `host`; otherwise its successor. */
export async function renewed(
  identity: Identity | undefined,
  host: string,
  now: number = Date.now(),
): Promise<Identity> {
  const nextLife: number = identity ? lifeLeft(identity.next, host, now) : 0;
  if (identity && nextLife > lifetimeMs - rotateEveryMs && lifeLeft(identity.serving, host, now) > dayMs)
    return identity;
  return {
    token: identity?.token ?? randomBytes(20).toString("hex"),
    serving: identity && nextLife > dayMs ? identity.next : await issue(host, now),
    next: await issue(host, now),
    previous: identity?.serving.cert ?? "",
  };
}
