import { isDeepStrictEqual } from "node:util";
import { BerthError } from "@berth/core/errors";
import type { NamespaceFacts, Namespaces } from "@berth/kube/namespaces";

/** Claims by the watched namespace, but refuses only by a fresh one: it may have been made or labelled just now. */
export async function claimInNamespace<T>(
  namespaces: Namespaces,
  name: string,
  claim: (facts: NamespaceFacts) => Promise<T>,
): Promise<T> {
  const facts: NamespaceFacts = namespaces.watch.stale
    ? await namespaces.fresh(name)
    : namespaces.known(name);
  try {
    return await claim(facts);
  } catch (error) {
    if (!(error instanceof BerthError) || error.code !== "namespace-not-allowed") throw error;
    const fresh: NamespaceFacts = await namespaces.fresh(name);
    if (isDeepStrictEqual(fresh, facts)) throw error;
    return claim(fresh);
  }
}
