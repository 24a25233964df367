import { randomUUID } from "node:crypto";
import { hasStatus, KubeError } from "@berth/kube/connection";
import { keyOf, type Kind, type KubeObject, type Metadata } from "@berth/kube/objects";
import { Declined, Outdated } from "../publishing/back-end.ts";
import { type Marks, marksAnnotation, marksOf, marksText } from "./marks.ts";
import type { ClusterReads } from "./reads.ts";

const fenceAnnotation = "berth.dev/fence";
const managedBy = "app.kubernetes.io/managed-by";

/** On the objects that Berth makes, and deletes when it is done with them. */
export const ownLabels: Readonly<Record<string, string>> = { [managedBy]: "berth" };

export const isOwn = ({ metadata }: KubeObject): boolean => metadata.labels?.[managedBy] === "berth";

/** A back end's writes to a cluster. Each says whether it wrote, and throws `Outdated` if the object has changed. */
export class ClusterWrites {
  readonly #reads: ClusterReads;

  constructor(reads: ClusterReads) {
    this.#reads = reads;
  }

  /** Nothing can fence off a creation, so its marks are provisional. */
  create<T extends KubeObject>(kind: Kind<T>, object: T, marks: Marks = new Map()): Promise<true> {
    const { labels, annotations } = object.metadata;
    const text: string | undefined = marksText(
      new Map([...marks].map(([slot, mark]) => [slot, { ...mark, provisional: true }])),
    );
    const metadata: Metadata = {
      ...object.metadata,
      labels: { ...labels, ...ownLabels },
      annotations: { ...annotations, ...(text && { [marksAnnotation]: text }) },
    };
    return this.#send(kind, object, this.#reads.connection.create(kind, { ...object, metadata }), [409]);
  }

  patch(
    kind: Kind,
    object: KubeObject,
    changes: { metadata: Partial<Record<keyof Metadata, unknown>> },
  ): Promise<true> {
    const metadata = { ...changes.metadata, resourceVersion: object.metadata.resourceVersion };
    return this.#send(
      kind,
      object,
      this.#reads.connection.mergePatch(kind, object.metadata, { ...changes, metadata }),
    );
  }

  /** Merges `changes`, if any, and `marks` into the object. With `fence`, its version changes in any case. */
  async update(
    kind: Kind,
    object: KubeObject,
    changes: object | undefined,
    marks: Marks,
    fence: boolean,
  ): Promise<boolean> {
    const text: string | undefined = marksText(marks);
    const isChanged: boolean = changes !== undefined || text !== marksText(marksOf(object));
    // The fence is an annotation that this pass adds and the next one takes away.
    const hasFence: boolean = object.metadata.annotations?.[fenceAnnotation] !== undefined;
    if (!isChanged && !hasFence && !fence) return false;
    const annotations = {
      [marksAnnotation]: text ?? null,
      [fenceAnnotation]: isChanged || hasFence ? null : randomUUID(),
    };
    try {
      return await this.patch(kind, object, { ...changes, metadata: { annotations } });
    } catch (error) {
      // Where no write is allowed, there is none to fence off.
      if (!isChanged && error instanceof Declined) return false;
      throw error;
    }
  }

  async delete(kind: Kind, object: KubeObject): Promise<boolean> {
    const { metadata } = object;
    if (metadata.deletionTimestamp) return false;
    const request = this.#reads.connection.delete(kind, metadata, {
      resourceVersion: metadata.resourceVersion,
    });
    return this.#send(
      kind,
      object,
      request.then(() => undefined),
    );
  }

  /** Says of a failed write whether it is to be redone, given up, or may yet land. */
  async #send(
    kind: Kind,
    object: KubeObject,
    request: Promise<KubeObject | undefined>,
    outdatedBy: number[] = [404, 409],
  ): Promise<true> {
    try {
      await this.#reads.note(kind, object, request);
      return true;
    } catch (error) {
      if (!(error instanceof KubeError)) throw error;
      const message = `Cannot write ${kind.kind} ${keyOf(object.metadata)}: ${error.message}`;
      if (outdatedBy.includes(error.status)) throw new Outdated(message);
      // A full node port range is a 500, though nothing is stored.
      if (hasStatus(error, 400, 403, 404, 413, 422) || /range is full/.test(message))
        throw new Declined(message, error);
      throw error;
    }
  }
}
