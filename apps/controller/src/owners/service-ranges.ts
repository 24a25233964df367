// The cluster's Service ranges, as reservations. In the ledger they bind every replica, HTTP claims included.
import type { ReservationSpec } from "@berth/core/resources";
import { maskSubnet } from "@berth/core/values";
import { hasStatus } from "@berth/kube/connection";
import { clusterKind, type Kind, type KubeObject, type Service, services } from "@berth/kube/objects";
import type { Queue } from "@berth/kube/queue";
import type { Watch } from "@berth/kube/watch";
import type { Context, Term } from "../feature.ts";

interface ServiceCidr extends KubeObject {
  spec: { cidrs?: string[] };
}

const serviceCidrs: Kind<ServiceCidr> = clusterKind("networking.k8s.io/v1", "ServiceCIDR", "servicecidrs");

/** No Service range holds both addresses of a pair, so one of them is refused with the range's name. */
const probes = { IPv4: ["203.0.113.1", "10.0.0.1"], IPv6: ["2001:db8::1", "fd00::1"] } as const;

export class ServiceRanges {
  readonly #context: Context;
  readonly #signal: AbortSignal;
  readonly #queue: Queue;
  #watch: Watch<ServiceCidr> | undefined;
  #probed: string[] | undefined;

  constructor(context: Context, term: Term) {
    this.#context = context;
    this.#signal = term.signal;
    this.#queue = term.queue("service-ranges", () => this.reserve());
  }

  /** Keeps the reservations true from now on, in the background. */
  follow(): void {
    if (!this.#watch) this.#queue.add("all");
  }

  /** Throws if the ranges cannot be read. */
  async reserve(): Promise<void> {
    const values: string[] = await this.#read();
    const spec = (type: "Address" | "Subnet"): ReservationSpec | undefined =>
      values.length > 0 ? { type, values, reason: "the cluster's Service range" } : undefined;
    this.#context.impliedReservations.set("service-ranges.berth.dev", spec("Subnet"));
    this.#context.impliedReservations.set("service-addresses.berth.dev", spec("Address"));
  }

  async #read(): Promise<string[]> {
    if (!this.#watch) {
      this.#watch = this.#context.watches.of(serviceCidrs);
      this.#watch.onChange(() => this.#queue.add("all"), this.#signal);
    }
    await this.#watch.current(this.#signal);
    const listed: string[] = [...this.#watch.values()].flatMap(({ spec }) => spec.cidrs ?? []);
    const ranges: string[] =
      listed.length > 0
        ? listed
        : (this.#probed ??= [...(await this.#probe("IPv4")), ...(await this.#probe("IPv6"))]);
    return [...new Set(ranges.map(maskSubnet))].toSorted();
  }

  /** Before Kubernetes 1.33 no object has the range, but a dry run with an address outside it is told what it is. */
  async #probe(family: keyof typeof probes): Promise<string[]> {
    const { connection, namespace } = this.#context;
    for (const clusterIP of probes[family]) {
      const probe: Service = {
        metadata: { namespace, name: "berth-range-probe" },
        spec: { clusterIP, ipFamilies: [family], ports: [{ port: 1 }] },
      };
      try {
        await connection.create(services, probe, { dryRun: true });
      } catch (error) {
        if (!hasStatus(error, 422)) throw error;
        if (error.message.includes("not configured on this cluster")) return [];
        const range: string | undefined = /range of valid IPs is ([\da-f:.]+\/\d+)/.exec(error.message)?.[1];
        if (range) return [range];
      }
    }
    this.#context.log.warn(
      { family },
      "the API server does not tell its Service range; exclude it from the pools",
    );
    return [];
  }
}
