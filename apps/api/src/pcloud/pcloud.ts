import { createHash, randomBytes } from "node:crypto";
import { BerthError } from "@berth/core/errors";
import { forwardOrder, type StreamTarget } from "@berth/core/forwards";
import { type ClaimOrder, type ClaimRecord, type Grant, isClaimKind, type Ledger } from "@berth/core/ledger";
import { backEndId, type PoolSpec, type Protocol } from "@berth/core/resources";
import type { Forwards } from "@berth/forward";

/** One protocol of one port, and where it leads. */
export interface PortMapping extends StreamTarget {
  readonly port: number;
  readonly protocol: Protocol;
}

/** Runs `claim` on the order, completed with what the store knows of its namespace. */
type InNamespace = (order: ClaimOrder, claim: (order: ClaimOrder) => Promise<Grant>) => Promise<Grant>;

const reservedSeconds = 1800;
const refusedPorts: readonly number[] = [22, 80, 443];

/** A reservation is a claim named for its secret's digest, so the secret itself is stored nowhere. */
const reservationName = (secret: string): string =>
  `pcloud-${createHash("sha256").update(secret).digest("hex").slice(0, 40)}`;
const isReservation = ({ kind, name }: ClaimRecord): boolean =>
  kind === "Claim" && /^pcloud-[\da-f]{40}$/.test(name);

function leadsTo({ namespace, route }: ClaimRecord, mapping: PortMapping): boolean {
  const { service, port } = mapping.target;
  return namespace === mapping.namespace && route?.target.service === service && route.target.port === port;
}

/** pcloud's port allocator, on one pool. Each of its mappings is a forward of one protocol. */
export class Pcloud {
  readonly #pool: string;
  readonly #ledger: Ledger;
  readonly #forwards: Forwards;
  readonly #inNamespace: InNamespace;

  constructor(pool: string, ledger: Ledger, forwards: Forwards, inNamespace: InNamespace) {
    this.#pool = pool;
    this.#ledger = ledger;
    this.#forwards = forwards;
    this.#inNamespace = inNamespace;
  }

  /** Where the reservations of a caller with no namespace are kept. */
  get namespace(): string {
    return this.#spec?.namespaces?.[0] ?? "default";
  }

  async reserve(namespace: string): Promise<{ port: number; secret: string }> {
    await this.#forwards.survey(this.#pool);
    const secret: string = randomBytes(24).toString("base64url");
    const ttlSeconds: number = Math.min(reservedSeconds, this.#spec?.maxTtlSeconds ?? reservedSeconds);
    const { claim } = await this.#claim({
      namespace,
      name: reservationName(secret),
      requests: [{ pool: this.#pool }],
      ttlSeconds,
    });
    return { port: claim.allocations[0]!.values[0] as number, secret };
  }

  /** The reservation ends only once the forward is published, so a failure leaves the secret good. */
  async allocate(mapping: PortMapping, secret = ""): Promise<void> {
    const { port, protocol, namespace, target } = mapping;
    const pool: string = this.#pool;
    if (refusedPorts.includes(port))
      throw new BerthError("reserved", `Port ${port} is never forwarded. Ask for another.`, { value: port });
    const claims: ClaimRecord[] = await this.#claimsOn(port);
    const reservation: ClaimRecord | undefined = claims.find(isReservation);
    const same: ClaimRecord | undefined = claims.find(
      (claim) => leadsTo(claim, mapping) && claim.route!.protocols!.includes(protocol),
    );
    if (reservation && reservation.name !== reservationName(secret)) {
      throw new BerthError(
        "taken",
        `Port ${port} is reserved, and the secret is not its own. Send that, or reserve another port.`,
        { value: port },
      );
    }

    let claim: ClaimRecord | undefined = same && (await this.#ledger.get(same));
    if (claim) await this.#forwards.confirm(claim);
    else {
      if (reservation) await this.#open(reservation, port, namespace);
      const id = { namespace, name: `${pool}-${port}-${protocol.toLowerCase()}` };
      const order: ClaimOrder = forwardOrder(id, { pool, port, protocols: [protocol], target });
      ({ claim } = await this.#inNamespace(order, (whole) => this.#forwards.add(whole)));
    }
    const { reason, message } = await this.#forwards.report(claim);
    if (reason === "Conflict") throw new BerthError("taken", message, { value: port });
    if (reservation) await this.#ledger.release({ namespace: reservation.namespace, name: reservation.name });
  }

  /** A mapping that is already gone counts as removed. One with another target stays. */
  async remove(mapping: PortMapping): Promise<void> {
    const { port, protocol } = mapping;
    const claim: ClaimRecord | undefined = (await this.#claimsOn(port)).find(({ route }) =>
      route?.protocols!.includes(protocol),
    );
    if (!claim) {
      await this.#forwards.erase(this.#pool, port, protocol, mapping);
      return;
    }
    if (!leadsTo(claim, mapping)) {
      throw new BerthError(
        "taken",
        `${port}/${protocol} leads to another target, so it stays. Name the target that it has.`,
        { value: port },
      );
    }
    const { kind, namespace, name, route, requests } = claim;
    const protocols: Protocol[] = route!.protocols!.filter((other) => other !== protocol);
    if (protocols.length === 0) {
      await this.#ledger.release({ kind, namespace, name });
      return;
    }
    const order: ClaimOrder = {
      ...forwardOrder(claim, { ...route!, pool: this.#pool, protocols }),
      requests,
      replace: true,
    };
    await this.#inNamespace(order, (whole) => this.#forwards.add(whole));
  }

  get #spec(): PoolSpec | undefined {
    return this.#ledger.view.pool(this.#pool);
  }

  #claim(order: ClaimOrder): Promise<Grant> {
    return this.#inNamespace(order, (whole) => this.#ledger.claim(whole));
  }

  /** Lets the forwards of one namespace hold the port beside the reservation, so that it is never free in between. */
  async #open({ namespace, name, expiresAt = 0 }: ClaimRecord, port: number, key: string): Promise<void> {
    const ttlSeconds: number = Math.max(1, Math.floor((expiresAt - Date.now()) / 1000));
    const requests = [{ pool: this.#pool, value: port }];
    await this.#claim({ namespace, name, requests, ttlSeconds, share: { key, slots: [] }, replace: true });
  }

  /** The claims that have the port on this pool's back end. */
  async #claimsOn(port: number): Promise<ClaimRecord[]> {
    const view = await this.#ledger.refresh();
    const id: string | undefined = this.#spec?.forward && backEndId(this.#spec.forward);
    return view
      .holders("Port", port)
      .flatMap(
        ({ by, kind, namespace = "", name }) =>
          (by === "claim" && isClaimKind(kind) && view.claim({ kind, namespace, name })) || [],
      )
      .filter(({ allocations: [first] }) => first?.backEnd && backEndId(first.backEnd) === id);
  }
}
