import { type Command, InvalidArgumentError } from "commander";
import type { ThrottleLimits } from "./throttle.ts";

export interface AccessFlags extends Partial<ThrottleLimits> {
  readonly tokens?: string;
  readonly tokenAudience?: string;
  readonly tlsCertFile?: string;
  readonly tlsKeyFile?: string;
}

export const defaultLimits: ThrottleLimits = { rateLimit: 50_000, maxInFlight: 10_000 };

function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
}

export function addAccessFlags(program: Command): Command {
  return program
    .option("--tokens <file>", "a YAML list of {token, namespaces}; reloaded when it changes")
    .option("--token-audience <name>", "accept only cluster tokens made for this audience")
    .option("--tls-cert-file <file>", "serve HTTPS with this PEM certificate chain; reloaded when it changes")
    .option("--tls-key-file <file>", "the certificate's PEM key")
    .option("--rate-limit <n>", "requests a second for each caller", wholeNumber, defaultLimits.rateLimit)
    .option(
      "--max-in-flight <n>",
      "requests served at once; one caller may have half",
      wholeNumber,
      defaultLimits.maxInFlight,
    );
}
