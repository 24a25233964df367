import { BerthError } from "@berth/core/errors";
import { type Connection, hasStatus, isInDoubt, type KubeError } from "../connection/index.ts";
import { type ConfigMap, configMaps, type Metadata, type Ref } from "../objects/index.ts";
import { pause } from "../queue/index.ts";
import { damaged, decodeHead, emptyHead, encodeHead, type Head, headName, nextHead, nonce } from "./head.ts";
import { type Marker, readMarker, writeMarker } from "./marker.ts";
import { partLabel, type Segments } from "./segments.ts";

/** What a store may do: start a ledger where there never was one, write to one that exists, or only read. */
export type Access = "create" | "write" | "read";

const call = { timeoutMs: 3000, metadataOnly: true } as const;
/** After a timeout, calls that queued up behind it fail at once rather than wait as long again. */
const restMs = 250;
const wantedAnnotation = "berth.dev/turn-wanted";
const giveWay = { leastMs: 250, mostMs: 10_000 } as const;

export function headObject(namespace: string, head: Head, before?: Metadata): ConfigMap {
  const metadata: Metadata = {
    namespace,
    name: headName,
    uid: before?.uid,
    resourceVersion: before?.resourceVersion,
    labels: { [partLabel]: "head" },
    // Turns off field tracking, which would add to the size and the time of every write.
    managedFields: [{}],
  };
  return { metadata, ...encodeHead(head) };
}

/** Reads and swaps the head. One call at a time. */
export class HeadObject {
  readonly #connection: Connection;
  readonly #ref: Required<Ref>;
  readonly #segments: Segments;
  readonly #access: Access;
  #known: { readonly head: Head; readonly metadata: Metadata } | undefined;
  /** The version that a write with no answer was based on. While the head has it, that write can land. */
  #unsettled: string | undefined;
  #timedOut: { readonly at: number; readonly error: KubeError } | undefined;
  #rolledBack: { readonly id: string; readonly error: BerthError } | undefined;
  /** The last request for a turn that this process made or honoured. */
  #wanted: string | undefined;

  constructor(connection: Connection, namespace: string, segments: Segments, access: Access) {
    this.#connection = connection;
    this.#ref = { namespace, name: headName };
    this.#segments = segments;
    this.#access = access;
  }

  /** As last read or written. */
  get known(): Head | undefined {
    return this.#known?.head;
  }

  /** A head to base a swap on, which may be stale. */
  async base(): Promise<Head> {
    return this.#known && !this.#unsettled && !this.#rolledBack ? this.#known.head : this.fresh();
  }

  /** The head now, with no write of ours still able to land. */
  async fresh(): Promise<Head> {
    await this.#fetch();
    // Reading settles nothing: only a change of the head does.
    if (this.#unsettled === this.#known!.metadata.resourceVersion) await this.swap(nextHead(this.known!, {}));
    this.#unsettled = undefined;
    return this.known!;
  }

  /** Replaces the known head. If that is not current, returns false with the current one known. */
  async swap(next: Head): Promise<boolean> {
    const { metadata: before } = this.#known!;
    const object: ConfigMap = headObject(this.#ref.namespace, next, before);
    let doubt: unknown;
    for (;;) {
      try {
        const { metadata } = await this.#timed(() => this.#connection.replace(configMaps, object, call));
        this.#known = { head: next, metadata };
        this.#unsettled = undefined;
        return true;
      } catch (error) {
        if (hasStatus(error, 404, 409)) break;
        this.#unsettled = before.resourceVersion;
        if (doubt || !isInDoubt(error)) throw error;
        // The same write again is safe: at most one of the two can land.
        doubt = error;
      }
    }
    await this.#fetch();
    this.#unsettled = undefined;
    const { id, turn, writes } = this.known!;
    const written: string | undefined = id === next.id ? writes[turn - next.turn] : undefined;
    if (doubt && written === undefined && turn >= next.turn) throw doubt;
    return written === next.writes[0];
  }

  /**
   * Asks busier writers to let in this one, whose last attempt took `attemptMs`.
   * A patch needs no version, so it cannot lose the race itself.
   */
  async askForTurn(attemptMs: number = 0): Promise<void> {
    this.#wanted = `${Math.round(giveWay.leastMs + attemptMs * 2)}ms-${nonce()}`;
    const patch = { metadata: { annotations: { [wantedAnnotation]: this.#wanted } } };
    await this.#timed(() => this.#connection.mergePatch(configMaps, this.#ref, patch, call));
  }

  /** If another process has asked for a turn, waits a little for it to commit. Any swap clears the request. */
  async giveWay(): Promise<void> {
    const wanted = (): string | undefined => this.#known?.metadata.annotations?.[wantedAnnotation];
    if (!wanted() || wanted() === this.#wanted) return;
    const { turn } = this.known!;
    const start: number = performance.now();
    const until: number = start + Math.min(Number.parseInt(wanted()!), giveWay.mostMs);
    while (this.known!.turn === turn && performance.now() < until) {
      await pause(2 + (performance.now() - start) / 10);
      await this.#fetch();
    }
    if (this.known!.turn === turn) this.#wanted = wanted();
  }

  /** Throws unless the marker is this ledger's. A missing one is made again, since the head is what counts. */
  async checkMarker(id: string): Promise<void> {
    const { namespace } = this.#ref;
    const marker: Marker | undefined = await readMarker(this.#connection, namespace);
    if (marker && marker.spec.id !== id) {
      throw damaged(
        namespace,
        `the ConfigMap ${headName} is of the ledger ${id}, but this cluster's is ${marker.spec.id}`,
      );
    }
    if (marker || this.#access === "read" || (await writeMarker(this.#connection, { namespace, id }))) return;
    await this.checkMarker(id);
  }

  async #fetch(): Promise<void> {
    const object: ConfigMap = (await this.#get()) ?? (await this.#start());
    const { metadata } = object;
    const known = this.#known;
    const head: Head =
      known?.metadata.resourceVersion === metadata.resourceVersion ? known!.head : decodeHead(object);
    if (head.id !== known?.head.id) await this.checkMarker(head.id);
    else if (head.turn < known.head.turn) {
      const message =
        `The ledger in the namespace ${metadata.namespace} went back from sequence ${known.head.sequence} to ${head.sequence}, as after ` +
        'a restore of etcd. Restart Berth to go on from there, and add the claims that were lost with "berth import".';
      this.#rolledBack ??= { id: head.id, error: new BerthError("damaged", message) };
    }
    if (this.#rolledBack?.id === head.id) throw this.#rolledBack.error;
    this.#rolledBack = undefined;
    this.#known = { head, metadata };
  }

  #get(): Promise<ConfigMap | undefined> {
    return this.#timed(() => this.#connection.get(configMaps, this.#ref, { timeoutMs: call.timeoutMs }));
  }

  /** Makes the first head, unless something shows that there was one before. */
  async #start(): Promise<ConfigMap> {
    const { namespace } = this.#ref;
    const existed: boolean = Boolean(
      this.#known ?? (await readMarker(this.#connection, namespace)) ?? (await this.#segments.list())[0],
    );
    if (!existed && this.#access !== "create") {
      throw new BerthError(
        "not-found",
        `There is no ledger in the namespace ${namespace} of ${this.#connection.server}.`,
      );
    }
    if (!existed) {
      await this.#connection
        .create(configMaps, headObject(namespace, emptyHead()), call)
        .catch((cause: unknown) => {
          if (hasStatus(cause, 404)) throw noNamespace(namespace, cause);
          if (!hasStatus(cause, 409)) throw cause;
        });
    }
    // Another process may have made the head and the marker since the first look.
    const object: ConfigMap | undefined = await this.#get();
    if (!object) throw damaged(namespace, `the ConfigMap ${headName} is missing`);
    return object;
  }

  async #timed<T>(request: () => Promise<T>): Promise<T> {
    if (this.#timedOut && performance.now() - this.#timedOut.at < restMs) throw this.#timedOut.error;
    try {
      return await request();
    } catch (error) {
      if (hasStatus(error, 0) && error.reason === "ETIMEDOUT")
        this.#timedOut = { at: performance.now(), error };
      throw error;
    }
  }
}

export function noNamespace(namespace: string, cause: unknown): BerthError {
  const message = `The namespace ${namespace} does not exist. Run "kubectl create namespace ${namespace}", or give --namespace.`;
  return new BerthError("unavailable", message, { cause });
}
