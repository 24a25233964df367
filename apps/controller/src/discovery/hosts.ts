import {
  type EndpointSlice,
  hostsText,
  readyAddresses,
  serviceNameLabel,
  type Upkeep,
} from "@berth/core/discovery";
import {
  type ConfigMap,
  configMaps,
  keyOf,
  type Kind,
  type KubeObject,
  namespacedKind,
  type Ref,
  refOf,
} from "@berth/kube/objects";
import { patchUnowned } from "@berth/kube/repair";
import type { Index, Scope, Watch } from "@berth/kube/watch";
import type { Context } from "../feature.ts";

const endpointSlices: Kind<EndpointSlice> = namespacedKind(
  "discovery.k8s.io/v1",
  "EndpointSlice",
  "endpointslices",
);

function serviceOf({ metadata: { namespace, labels } }: EndpointSlice): string {
  return `${namespace}/${labels?.[serviceNameLabel]}`;
}

/** A ConfigMap whose `hosts` key is not what it should be. */
export interface HostsEdit {
  readonly ref: Ref;
  readonly before: ConfigMap | undefined;
  readonly hosts: string;
}

/** Follows the EndpointSlices and ConfigMaps that hosts texts are made from and written to. */
export class Hosts {
  readonly #context: Context;
  readonly #signal: AbortSignal;
  readonly #onChange: (key: string | undefined) => void;
  readonly #slicesOf = new Map<string, Index<EndpointSlice>>();
  readonly #followed = new Set<unknown>();

  /** `onChange` is told the Service whose addresses changed, or nothing if a ConfigMap did. */
  constructor(context: Context, signal: AbortSignal, onChange: (service: string | undefined) => void) {
    this.#context = context;
    this.#signal = signal;
    this.#onChange = onChange;
  }

  /** `upkeeps` are all those that name the ConfigMap. Throws sooner than make a text from a stale view. */
  async editFor(ref: Ref, upkeeps: readonly Upkeep[]): Promise<HostsEdit | undefined> {
    const records: [string, string][] = [];
    for (const [service, hostName] of upkeeps.flatMap(({ hostNames }) => [...(hostNames ?? [])])) {
      const slices: EndpointSlice[] = await this.#slices(service);
      records.push(...slices.flatMap(readyAddresses).map((address): [string, string] => [address, hostName]));
    }
    const watch: Watch<ConfigMap> = this.#follow(configMaps, ref, () => undefined);
    await watch.current(this.#signal);
    const [before, hosts] = [watch.get(keyOf(ref)), hostsText(records)];
    return before?.data?.hosts === hosts ? undefined : { ref, before, hosts };
  }

  async write({ ref, before, hosts }: HostsEdit): Promise<void> {
    const { connection } = this.#context;
    if (before) await patchUnowned(connection, ref, { data: { hosts } }, configMaps);
    else await connection.create(configMaps, { metadata: { ...ref }, data: { hosts } });
  }

  async #slices(service: string): Promise<EndpointSlice[]> {
    const { namespace = "" } = refOf(service);
    const watch: Watch<EndpointSlice> = this.#follow(endpointSlices, { namespace }, serviceOf);
    if (!this.#slicesOf.has(namespace))
      this.#slicesOf.set(
        namespace,
        watch.index((slice) => [serviceOf(slice)], this.#signal),
      );
    await watch.current(this.#signal);
    return this.#slicesOf.get(namespace)!(service);
  }

  #follow<T extends KubeObject>(
    kind: Kind<T>,
    scope: Scope,
    about: (object: T) => string | undefined,
  ): Watch<T> {
    const watch: Watch<T> = this.#context.watches.of(kind, scope);
    if (!this.#followed.has(watch)) {
      this.#followed.add(watch);
      watch.onChange((_, now, before) => {
        for (const object of [now, before]) if (object) this.#onChange(about(object));
      }, this.#signal);
    }
    return watch;
  }
}
