// A Service together with the pools, pins and claims that bear on it.
import type { LedgerView } from "../ledger/index.ts";
import {
  type AddressPin,
  canonicalAddresses,
  Catalog,
  entriesOf,
  type Entry,
  type KnownPool,
  type Owner,
} from "../owners/index.ts";
import { type Labels, matchesSelector, servesNamespace } from "../resources/index.ts";
import { type AddressRequest, requestedAddresses, statusAddresses } from "./requests.ts";
import { isEligible, type Service } from "./service.ts";
import { shareOf } from "./sharing.ts";

/** What planning for one Service needs to know of the rest of the cluster. */
export interface Surroundings {
  service(namespace: string, name: string): Service | undefined;
  /** The Services that have this sharing key. */
  sharers(key: string): Iterable<Service>;
  namespaceLabels(namespace: string): Labels | undefined;
  isNodeAddress(address: string): boolean;
}

export interface Situation {
  readonly service: Service;
  readonly owner: Owner;
  readonly view: LedgerView;
  readonly catalog: Catalog;
  readonly surroundings: Surroundings;
  /** Its claim as it stands. */
  readonly before: readonly Entry[];
  /** The addresses in its status that are its own, not a Node's. */
  readonly shown: readonly string[];
  readonly request: AddressRequest;
  /** The pools that would serve it, in the order in which they are tried. */
  readonly pools: readonly KnownPool[];
  /** The pin that it follows. */
  readonly pin: AddressPin | undefined;
}

/** A Node's address in a status is that Service's own only if a pool or a pin could have given it. */
function shownAddresses(service: Service, catalog: Catalog, surroundings: Surroundings): string[] {
  const pins: readonly AddressPin[] = catalog.pinsOf(service.metadata.namespace!, service.metadata.name);
  const listsNodes: boolean = pins.some(({ nodeAddresses }) => nodeAddresses);
  return statusAddresses(service).filter(
    (address) =>
      !surroundings.isNodeAddress(address) ||
      (listsNodes
        ? pins.some(({ addresses }) => addresses.includes(address))
        : catalog.concerns("Address", address)),
  );
}

function ownerOf(service: Service, shown: readonly string[]): Owner {
  const { namespace = "", name, uid } = service.metadata;
  const addresses: string[] = [...shown, ...canonicalAddresses(service.spec?.externalIPs ?? [])];
  const inUse = addresses.map((value) => ({ type: "Address" as const, value }));
  return { id: { kind: "Service", namespace, name }, uid: uid!, inUse, share: shareOf(service) };
}

export function observeService(service: Service, catalog: Catalog, surroundings: Surroundings): Owner {
  return ownerOf(service, shownAddresses(service, catalog, surroundings));
}

export function servesClass({ spec: { loadBalancer } }: KnownPool, service: Service): boolean {
  if (!loadBalancer || !isEligible(service)) return false;
  return service.spec?.loadBalancerClass !== undefined || loadBalancer.default === true;
}

function poolsOf(service: Service, catalog: Catalog, surroundings: Surroundings): KnownPool[] {
  const { namespace = "", labels } = service.metadata;
  return catalog.pools
    .filter((pool) => servesClass(pool, service))
    .filter(({ spec }) => matchesSelector(spec.loadBalancer?.serviceSelector, labels))
    .filter(({ spec }) => servesNamespace(spec, namespace, surroundings.namespaceLabels(namespace)))
    .toSorted((a, b) => (b.spec.loadBalancer?.priority ?? 0) - (a.spec.loadBalancer?.priority ?? 0));
}

export function agreesWithPin({ addresses }: AddressRequest, pin: AddressPin): boolean {
  return addresses.every((address) => pin.addresses.includes(address));
}

export function situationOf(service: Service, view: LedgerView, surroundings: Surroundings): Situation {
  const catalog: Catalog = Catalog.of(view.configuration);
  const shown: string[] = shownAddresses(service, catalog, surroundings);
  const owner: Owner = ownerOf(service, shown);
  const before: Entry[] = entriesOf(view.claim(owner.id));
  const request: AddressRequest = requestedAddresses(service);
  const pins: AddressPin[] = catalog
    .pinsOf(owner.id.namespace, owner.id.name)
    .filter((pin) => isEligible(service) && agreesWithPin(request, pin));
  // Of two pins on one Service, the one that it follows already stands.
  const isMet = ({ addresses }: AddressPin): boolean =>
    addresses.length > 0 && addresses.every((address) => before.some(({ value }) => value === address));
  const pin: AddressPin | undefined = pins.find(isMet) ?? pins[0];
  const pools: KnownPool[] = poolsOf(service, catalog, surroundings);
  return { service, owner, view, catalog, surroundings, before, shown, request, pools, pin };
}
