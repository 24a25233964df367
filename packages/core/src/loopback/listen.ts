import { BerthError } from "../errors/index.ts";

/** Reads a --listen flag. ":7370" means every interface; port 0, any free port. */
export function parseListen(text: string): { host: string; port: number } {
  const [, bracketed, plain, port] = /^(?:\[(.+)\]|([^:]*)):(\d{1,5})$/.exec(text.trim()) ?? [];
  if (port === undefined || Number(port) > 65_535) {
    throw new BerthError(
      "invalid",
      `"${text}" is not an address to listen on. Give HOST:PORT, such as 127.0.0.1:7370 or [::1]:7370.`,
    );
  }
  return { host: bracketed ?? (plain || "0.0.0.0"), port: Number(port) };
}
