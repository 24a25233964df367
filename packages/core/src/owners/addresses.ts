import { canonical } from "../values/index.ts";

/** The canonical form of each text that is an address. Kubernetes checks few of the fields that hold one. */
export function canonicalAddresses(texts: readonly (string | undefined)[]): string[] {
  return texts.flatMap((text) => {
    try {
      return text ? [String(canonical("Address", text))] : [];
    } catch {
      return [];
    }
  });
}
