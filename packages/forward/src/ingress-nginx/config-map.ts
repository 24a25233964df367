import { formatStreamTarget } from "@berth/core/forwards";
import type { Protocol } from "@berth/core/resources";
import { type ConfigMap, configMaps, type Ref } from "@berth/kube/objects";
import { type Mark, type Marks, marksOf } from "../cluster/marks.ts";
import { type ClusterWrites, isOwn } from "../cluster/writes.ts";
import { type Changes, slotOf } from "../publishing/back-end.ts";
import { streamEntry, type StreamEntry } from "./entries.ts";

/** One reading of the ConfigMap of TCP or UDP services, which may not exist. */
export class StreamMap {
  readonly protocol: Protocol;
  readonly entries: readonly StreamEntry[];
  readonly #ref: Ref;
  readonly #object: ConfigMap | undefined;
  readonly #marks: Marks;
  readonly #byPort: Map<number, StreamEntry>;

  constructor(protocol: Protocol, ref: Ref, object: ConfigMap | undefined) {
    this.protocol = protocol;
    this.#ref = ref;
    this.#object = object;
    this.#marks = marksOf(object);
    this.entries = Object.entries(object?.data ?? {})
      .flatMap(([key, value]) =>
        streamEntry(key, value, protocol, { kind: "ConfigMap", ...ref, field: `data.${key}` }),
      )
      .map((entry) => {
        const mark: Mark | undefined = this.#marks.get(slotOf(entry));
        return Object.assign(entry, { mark: mark?.forward, provisional: mark?.provisional });
      });
    this.#byPort = new Map(this.entries.map((entry) => [entry.port, entry]));
  }

  at(port: number): StreamEntry | undefined {
    return this.#byPort.get(port);
  }

  apply(writes: ClusterWrites, { wanted, unwanted, withdrawn }: Changes): Promise<boolean> | boolean {
    const { protocol } = this;
    const data: Record<string, string | null> = {};
    const marks: Marks = new Map();
    for (const entry of this.entries) {
      if (unwanted.has(entry)) data[entry.key] = null;
      else if (entry.mark) marks.set(slotOf(entry), this.#marks.get(slotOf(entry))!);
    }
    for (const mapping of wanted.filter((one) => one.protocol === protocol)) {
      const entry: StreamEntry | undefined = this.at(mapping.port);
      if (!entry?.serves(mapping)) data[entry?.key ?? mapping.port] = formatStreamTarget(mapping, protocol);
      // An entry that is being adopted stays unmarked, so that it survives if the forward is turned down.
      if (mapping.established || entry?.provisional || !entry?.serves(mapping))
        marks.set(slotOf(mapping), { forward: mapping.holder });
    }

    const object: ConfigMap | undefined = this.#object;
    const isChanged: boolean = Object.keys(data).length > 0;
    if (!object)
      return (
        isChanged &&
        writes.create(configMaps, { metadata: this.#ref, data: data as Record<string, string> }, marks)
      );
    const isEmpty: boolean = Object.values({ ...object.data, ...object.binaryData, ...data }).every(
      (value) => value === null,
    );
    if (isEmpty && isOwn(object)) return writes.delete(configMaps, object);
    return writes.update(
      configMaps,
      object,
      isChanged ? { data } : undefined,
      marks,
      withdrawn.some((one) => one.protocol === protocol),
    );
  }
}
