// What to write on a Service, so that it shows the addresses that it holds.
import { canonicalAddresses, familyOfText } from "../owners/index.ts";
import { type Announcer, assignedAnnotation, dialects } from "./announcers.ts";
import type { Situation } from "./observe.ts";
import { type AddressRequest, annotationField, annotationsByBerth } from "./requests.ts";
import type { Service } from "./service.ts";

/** A part that is left out is right already. */
export interface Publication {
  /** Null removes one. */
  readonly annotations?: Readonly<Record<string, string | null>> | undefined;
  /** The whole of `status.loadBalancer.ingress`. */
  readonly ingress?: readonly string[] | undefined;
}

/** The announcer of the pool that the first address is from. Node addresses need none. */
export function announcerOf(
  { catalog, before, pools, pin }: Situation,
  [address]: readonly string[],
): Announcer {
  if (pin?.nodeAddresses) return "None";
  const home = address === undefined ? undefined : catalog.poolOf("Address", address);
  const giver = catalog.pool(before.find(({ value }) => value === address)?.pool);
  return (
    [home, giver, pools[0]].find((pool) => pool?.spec.loadBalancer)?.spec.loadBalancer?.announcer ?? "None"
  );
}

/** Whether the announcer finds the user's request by itself. MetalLB refuses a Service that has two. */
export function readsRequest(announcer: Announcer, { fields }: AddressRequest): boolean {
  const read: string[] = ["spec.loadBalancerIP", ...dialects[announcer].addresses.map(annotationField)];
  return announcer !== "None" && fields.some((field) => read.includes(field));
}

/** The changes that leave `wanted` as the only annotations of Berth's. */
function annotationChanges(service: Service, wanted: Record<string, string>): Publication["annotations"] {
  const { annotations = {} } = service.metadata;
  const stale: string[] = [...annotationsByBerth(service), assignedAnnotation].filter(
    (key) => !(key in wanted),
  );
  const changes: [string, string | null][] = [
    ...stale.filter((key) => key in annotations).map((key): [string, null] => [key, null]),
    ...Object.entries(wanted).filter(([key, value]) => annotations[key] !== value),
  ];
  return changes.length > 0 ? Object.fromEntries(changes) : undefined;
}

function unlessShown(
  { status }: Service,
  addresses: readonly string[],
  ordered: boolean,
): Publication["ingress"] {
  const shown: string[] = (status?.loadBalancer?.ingress ?? []).map(({ ip }) =>
    canonicalAddresses([ip]).join(),
  );
  const [was, is] = ordered ? [shown, addresses] : [shown.toSorted(), addresses.toSorted()];
  return was.length === is.length && was.every((address, index) => address === is[index])
    ? undefined
    : addresses;
}

/** In the pin's order, or else that of the Service's families. */
function inOrder({ service, pin }: Situation, addresses: readonly string[]): string[] {
  const rank = (address: string): number =>
    (pin ? pin.addresses.indexOf(address) : service.spec?.ipFamilies?.indexOf(familyOfText(address))) ?? 0;
  return addresses.toSorted().toSorted((a, b) => rank(a) - rank(b));
}

/** For a Service that Berth does not serve: one that is no longer a LoadBalancer loses Berth's annotations. */
export function planWithdrawal(service: Service): Publication {
  return service.spec?.type === "LoadBalancer" ? {} : { annotations: annotationChanges(service, {}) };
}

/** For a Service that Berth serves and that holds `held`. `nodeAddresses` gives all InternalIPs, in a stable order. */
export function planPublication(
  situation: Situation,
  held: readonly string[],
  nodeAddresses: () => readonly string[],
): Publication {
  const { service, request, pin } = situation;
  // The last entry is the one that DNS records are made from, so it must never be a Node's by accident.
  if (pin && pin.addresses.length > 0 && held.length === 0) return {};
  const addresses: string[] = inOrder(situation, held);
  const announcer: Announcer = announcerOf(situation, addresses);
  if (announcer === "None") {
    const nodes: string[] = pin?.nodeAddresses
      ? nodeAddresses().filter((address) => !held.includes(address))
      : [];
    const ingress = unlessShown(service, [...nodes, ...addresses], pin !== undefined);
    return { annotations: annotationChanges(service, {}), ingress };
  }
  if (request.problem) return {};
  const text: string = readsRequest(announcer, request) ? "" : addresses.join(",");
  const wanted: Record<string, string> = text
    ? { [dialects[announcer].addresses[0]]: text, [assignedAnnotation]: text }
    : {};
  return { annotations: annotationChanges(service, wanted) };
}
