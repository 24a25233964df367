// How a Service stands with the others that hold, or could give it, an address.
import { mayShare, type Share } from "../ledger/index.ts";
import { givenValues, type Obstacle } from "../owners/index.ts";
import type { Situation } from "./observe.ts";
import type { Service } from "./service.ts";
import { sharingKey, whyNotShared } from "./sharing.ts";

interface Neighbour {
  readonly title: string;
  readonly service: Service | undefined;
  readonly share: Share | undefined;
}

function neighboursAt({ owner: { id }, view, surroundings }: Situation, address: string): Neighbour[] {
  return view.holders("Address", address).flatMap(({ by, kind, namespace = "", name }) => {
    if (by !== "claim" || kind !== "Service" || (namespace === id.namespace && name === id.name)) return [];
    const share: Share | undefined = view.claim({ kind, namespace, name })?.share;
    return [{ title: `Service ${namespace}/${name}`, service: surroundings.service(namespace, name), share }];
  });
}

/**
 * Whether an edit has ended the Service's right to an address that it shares: it dropped its key, or took a port that
 * another has. A changed key or policy does not, since the other sharers are usually edited a moment later.
 */
export function hasBrokenAway(situation: Situation, address: string): boolean {
  const { owner, view } = situation;
  const former: Share | undefined = view.claim(owner.id)?.share;
  if (!former) return false;
  const present: Share | undefined = owner.share && { key: former.key, slots: owner.share.slots };
  return neighboursAt(situation, address).some(
    ({ share }) => mayShare(former, share) && !mayShare(present, share),
  );
}

/** Names a Service that has the address and may not share it with this one. */
export function clashAt(situation: Situation, address: string): Obstacle | undefined {
  for (const { title, service } of neighboursAt(situation, address)) {
    const why: string | undefined = service && whyNotShared(situation.service, service);
    if (!why) continue;
    const message = `${address} is held by ${title}, and cannot be shared: ${why}. Change that, or ask for another address.`;
    return { reason: "Taken", message };
  }
  return undefined;
}

/** The addresses of Services with the same key that this one could join. */
export function addressesToJoin(situation: Situation): string[] {
  const { service, surroundings, view } = situation;
  const key: string | undefined = sharingKey(service);
  if (key === undefined) return [];
  const held: string[] = [...surroundings.sharers(key)].flatMap(({ metadata: { namespace = "", name } }) =>
    givenValues(view.claim({ kind: "Service", namespace, name })),
  );
  return [...new Set(held)].filter((address) => !clashAt(situation, address));
}
