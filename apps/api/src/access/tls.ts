import { createPrivateKey, X509Certificate } from "node:crypto";
import { createSecureContext } from "node:tls";
import { BerthError, messageOf } from "@berth/core/errors";
import { FollowedFiles } from "./followed-files.ts";

export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

/** Reads a certificate chain and its key. A pair that does not match, as in the middle of a renewal, is refused. */
export function openKeyPair(certFile: string, keyFile: string): Promise<FollowedFiles<KeyPair>> {
  return FollowedFiles.open([certFile, keyFile], (cert, key) => {
    try {
      if (!new X509Certificate(cert).checkPrivateKey(createPrivateKey(key)))
        throw new Error("they do not match");
      createSecureContext({ cert, key });
    } catch (error) {
      const message = `${certFile} and ${keyFile} are not a PEM certificate and its key: ${messageOf(error)}.`;
      throw new BerthError("invalid", message);
    }
    return { cert, key };
  });
}
