import { keyOf, type Kind, type KubeObject, type Ref } from "../objects/index.ts";
import { type Status, unless } from "./kube-error.ts";
import type { Log } from "./log.ts";
import type { CallOptions, DeleteOptions, ListOptions, Selection, WriteOptions } from "./options.ts";
import { collectionPath, objectPath, withQuery } from "./paths.ts";
import type { Call, Transport } from "./transport.ts";

export type PatchOperation =
  | { readonly op: "add" | "replace" | "test"; readonly path: string; readonly value: unknown }
  | { readonly op: "remove"; readonly path: string };

export interface Page<T> {
  readonly items: T[];
  readonly resourceVersion: string;
}

export type WatchEvent<T> =
  | { readonly type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK"; readonly object: T }
  | { readonly type: "ERROR"; readonly object: Status };

/** Hears of each object that this connection wrote, or that it deleted for good. */
export type WriteListener = (kind: Kind, object: KubeObject, gone: boolean) => void;

const wholeWrites = {
  create: { method: "POST" },
  replace: { method: "PUT" },
  apply: { method: "PATCH", contentType: "application/apply-patch+yaml" },
} as const;

const partial = (kind: string): string => `application/json;as=${kind};g=meta.k8s.io;v=v1`;

/** Calls to one API server, on plain JSON, so that fields Berth does not know survive. Throws `KubeError`. */
export class Connection {
  readonly #transport: Transport;
  readonly #dryRunLog: Log | undefined;
  readonly #listeners: Set<WriteListener> = new Set();

  /** With `dryRunLog`, writes are logged there and never sent. */
  constructor(transport: Transport, dryRunLog?: Log) {
    this.#transport = transport;
    this.#dryRunLog = dryRunLog;
  }

  get server(): string {
    return this.#transport.credentials.server;
  }

  /** The namespace of the kubeconfig's context, or of the pod. */
  get defaultNamespace(): string | undefined {
    return this.#transport.credentials.namespace;
  }

  get dryRun(): boolean {
    return this.#dryRunLog !== undefined;
  }

  /** Undefined when the user is known by a client certificate, or the server is plain HTTP. */
  async bearerToken(): Promise<string | undefined> {
    const { headers } = await this.#transport.credentials.pass();
    return /^Bearer (.+)/.exec(String(headers.Authorization))?.[1];
  }

  /** Reads any path, such as `/version`. */
  read<T>(path: string, options?: CallOptions): Promise<T> {
    return this.#transport.json({ ...options, method: "GET", path });
  }

  /** Resolves if a path that answers in plain text, such as `/readyz`, succeeds. */
  async probe(path: string, options?: CallOptions): Promise<void> {
    (await this.#transport.open({ ...options, method: "GET", path, accept: "*/*" })).resume();
  }

  /** A fresh read. Undefined when there is no such object, or no such kind. */
  get<T extends KubeObject>(kind: Kind<T>, ref: Ref, options?: CallOptions): Promise<T | undefined> {
    return unless(this.read<T>(objectPath(kind, ref), options), 404);
  }

  /** One consistent list, page by page. Fails with 404 for a kind that is not served, 410 if left too long. */
  async *pages<T extends KubeObject>(kind: Kind<T>, options: ListOptions = {}): AsyncGenerator<Page<T>> {
    const { namespace, labelSelector, fieldSelector, limit = 500, metadataOnly, ...rest } = options;
    const accept: string | undefined = metadataOnly ? partial("PartialObjectMetadataList") : undefined;
    let next: string | undefined;
    do {
      const query = { labelSelector, fieldSelector, limit, continue: next };
      const { items, metadata } = await this.#transport.json<{
        items: T[] | null;
        metadata: { resourceVersion: string; continue?: string };
      }>({ ...rest, method: "GET", path: withQuery(collectionPath(kind, namespace), query), accept });
      next = metadata.continue;
      yield { items: items ?? [], resourceVersion: metadata.resourceVersion };
    } while (next);
  }

  async list<T extends KubeObject>(kind: Kind<T>, options?: ListOptions): Promise<T[]> {
    const pages: T[][] = [];
    for await (const { items } of this.pages(kind, options)) pages.push(items);
    return pages.flat();
  }

  /** Opens one watch request. `Watch` is what keeps one going. */
  async changes<T extends KubeObject>(
    kind: Kind<T>,
    options: Selection & { readonly resourceVersion: string; readonly timeoutSeconds: number },
  ): Promise<AsyncGenerator<WatchEvent<T>>> {
    const { namespace, signal, timeoutMs, ...query } = options;
    const path: string = withQuery(collectionPath(kind, namespace), {
      ...query,
      watch: true,
      allowWatchBookmarks: true,
    });
    return this.#transport.jsonLines({ method: "GET", path, signal, timeoutMs });
  }

  create<T extends KubeObject>(kind: Kind<T>, object: T, options?: WriteOptions): Promise<T> {
    return this.#whole(kind, "create", object, options);
  }

  /** Fails with 409 if `resourceVersion` is no longer current. Never pass it a watch's slimmed copy. */
  replace<T extends KubeObject>(kind: Kind<T>, object: T, options?: WriteOptions): Promise<T> {
    return this.#whole(kind, "replace", object, options);
  }

  /** Server-side apply. */
  apply<T extends KubeObject>(kind: Kind<T>, object: T, options?: WriteOptions): Promise<T> {
    return this.#whole(kind, "apply", object, options);
  }

  /** A failed `test` gives 422. To get 409 for a stale version, `replace` /metadata/resourceVersion with it. */
  jsonPatch<T extends KubeObject>(
    kind: Kind<T>,
    ref: Ref,
    patch: readonly PatchOperation[],
    options?: WriteOptions,
  ): Promise<T> {
    return this.#patch(kind, ref, "json-patch+json", patch, options);
  }

  /** Null removes a key. A `metadata.resourceVersion` in the patch is a precondition. */
  mergePatch<T extends KubeObject>(
    kind: Kind<T>,
    ref: Ref,
    patch: object,
    options?: WriteOptions,
  ): Promise<T> {
    return this.#patch(kind, ref, "merge-patch+json", patch, options);
  }

  /** For built-in kinds. Never for a Service's ports: it matches them by number, and so confuses TCP and UDP twins. */
  strategicPatch<T extends KubeObject>(
    kind: Kind<T>,
    ref: Ref,
    patch: object,
    options?: WriteOptions,
  ): Promise<T> {
    return this.#patch(kind, ref, "strategic-merge-patch+json", patch, options);
  }

  /** False when it was already gone. */
  async delete(
    kind: Kind,
    ref: Ref,
    { uid, resourceVersion, ...options }: DeleteOptions = {},
  ): Promise<boolean> {
    if (this.#withheld("delete", kind, ref)) return true;
    const body = { apiVersion: "v1", kind: "DeleteOptions", preconditions: { uid, resourceVersion } };
    const call: Call = { ...options, method: "DELETE", path: objectPath(kind, ref), body };
    const answer = await unless(this.#transport.json<KubeObject & { details?: { uid?: string } }>(call), 404);
    if (!answer) return false;
    if (answer.kind === "Status") {
      this.#tell(
        kind,
        { metadata: { name: ref.name, namespace: ref.namespace, uid: answer.details?.uid } },
        true,
      );
    } else this.#tell(kind, answer, !answer.metadata.deletionTimestamp);
    return true;
  }

  /** Returns the function that stops it. */
  onWrite(listener: WriteListener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Closes the sockets, in use or not. */
  close(): void {
    this.#transport.credentials.close();
  }

  async #whole<T extends KubeObject>(
    kind: Kind<T>,
    verb: keyof typeof wholeWrites,
    object: T,
    options: WriteOptions = {},
  ): Promise<T> {
    const body: T = { ...object, apiVersion: kind.apiVersion, kind: kind.kind };
    if (this.#withheld(verb, kind, object.metadata, body)) return body;
    const path: string =
      verb === "create"
        ? collectionPath(kind, object.metadata.namespace ?? "")
        : objectPath(kind, object.metadata, options.subresource);
    return this.#write(kind, { ...wholeWrites[verb], path, body }, options);
  }

  async #patch<T extends KubeObject>(
    kind: Kind<T>,
    ref: Ref,
    type: string,
    body: unknown,
    options: WriteOptions = {},
  ): Promise<T> {
    const path: string = objectPath(kind, ref, options.subresource);
    if (this.#withheld("patch", kind, ref, body)) return this.read(path, options);
    return this.#write(kind, { method: "PATCH", path, body, contentType: `application/${type}` }, options);
  }

  async #write<T extends KubeObject>(kind: Kind<T>, call: Call, options: WriteOptions): Promise<T> {
    const {
      signal,
      timeoutMs,
      dryRun,
      force,
      metadataOnly,
      fieldValidation,
      fieldManager = "berth",
    } = options;
    const path: string = withQuery(call.path, {
      fieldManager,
      fieldValidation,
      force,
      dryRun: dryRun ? "All" : undefined,
    });
    const accept: string | undefined = metadataOnly ? partial("PartialObjectMetadata") : undefined;
    const written: T = await this.#transport.json({ ...call, path, accept, signal, timeoutMs });
    if (!dryRun && !metadataOnly) this.#tell(kind, written, false);
    return written;
  }

  #withheld(verb: string, { kind }: Kind, ref: Ref, body?: unknown): boolean {
    const fields = {
      dryRun: true,
      verb,
      kind,
      object: keyOf(ref),
      body: kind === "Secret" ? undefined : body,
    };
    this.#dryRunLog?.info(fields, `would ${verb} ${kind} ${fields.object}`);
    return this.dryRun;
  }

  #tell(kind: Kind, object: KubeObject, gone: boolean): void {
    for (const listener of this.#listeners) listener(kind, object, gone);
  }
}
