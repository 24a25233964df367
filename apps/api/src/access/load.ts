import { lookup } from "node:dns/promises";
import { BerthError } from "@berth/core/errors";
import { isLoopback } from "@berth/core/loopback";
import type { Authenticator } from "./credentials.ts";
import { type AccessFlags, defaultLimits } from "./flags.ts";
import { FollowedFiles } from "./followed-files.ts";
import type { AccessOptions } from "./register.ts";
import { openKeyPair } from "./tls.ts";
import { parseTokens } from "./token-file.ts";

/**
 * Reads the files that the flags name. `address` is what to listen on: `host` resolved, so that the address checked
 * is the address used. `reviewer` checks cluster tokens.
 */
export async function loadAccess(
  { tokens, tlsCertFile, tlsKeyFile, rateLimit, maxInFlight }: AccessFlags,
  host: string,
  reviewer?: Authenticator,
): Promise<AccessOptions & { readonly address: string }> {
  const { address } = await lookup(host, { order: "ipv4first" }).catch((cause: unknown) => {
    throw new BerthError("invalid", `--listen names the host "${host}", which has no address.`, { cause });
  });
  if (tokens === undefined && !reviewer && !isLoopback(address)) {
    throw new BerthError(
      "invalid",
      `Listening on ${host} would let anyone who can reach it change claims. Give --tokens, or listen on 127.0.0.1.`,
    );
  }
  if ((tlsCertFile === undefined) !== (tlsKeyFile === undefined)) {
    throw new BerthError("invalid", "Give both --tls-cert-file and --tls-key-file, or neither.");
  }
  return {
    address,
    reviewer,
    limits: {
      rateLimit: rateLimit ?? defaultLimits.rateLimit,
      maxInFlight: maxInFlight ?? defaultLimits.maxInFlight,
    },
    tokens:
      tokens === undefined
        ? undefined
        : await FollowedFiles.open([tokens], (text) => parseTokens(tokens, text)),
    tls: tlsCertFile === undefined ? undefined : await openKeyPair(tlsCertFile, tlsKeyFile!),
  };
}
