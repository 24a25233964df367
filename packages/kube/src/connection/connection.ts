import type { IncomingMessage } from "node:http";
import { keyOf, type Kind, type KubeObject, type Ref } from "../objects/index.ts";
import { type Status, unless } from "./kube-error.ts";
import type { Log } from "./log.ts";
import { collectionPath, objectPath, withQuery } from "./paths.ts";
import type { Call, CallOptions, Transport } from "./transport.ts";

export interface Selection extends CallOptions {
  /** Left out: every namespace. */
  readonly namespace?: string | undefined;
  readonly labelSelector?: string | undefined;
  readonly fieldSelector?: string | undefined;
}

export interface ListOptions extends Selection {
  /** Objects in a page. Default: 500. */
  readonly limit?: number;
  /** Has the API server leave out all but `metadata`. */
  readonly metadataOnly?: boolean;
}

export interface WriteOptions extends CallOptions {
  readonly subresource?: string;
  /** A dry run on the server: admitted and validated, but not stored. */
  readonly dryRun?: boolean;
  /** Default: `berth`. */
  readonly fieldManager?: string;
  /** Spares the API server a second, strict decoding of a body that is known to be right. */
  readonly fieldValidation?: "Ignore";
  /** Has the API server answer with `metadata` alone. Watches do not see such a write early. */
  readonly metadataOnly?: boolean;
}

export interface DeleteOptions extends CallOptions {
  /** Preconditions: the call fails with 409 if the object differs. */
  readonly uid?: string | undefined;
  readonly resourceVersion?: string | undefined;
}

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
    return this.#events(await this.#transport.open({ method: "GET", path, signal, timeoutMs }), options);
  }

  async create<T extends KubeObject>(kind: Kind<T>, object: T, options: WriteOptions = {}): Promise<T> {
    const body: T = { ...object, apiVersion: kind.apiVersion, kind: kind.kind };
    if (this.#withheld("create", kind, object.metadata, body)) return body;
    const path: string = collectionPath(kind, object.metadata.namespace ?? "");
    return this.#write(kind, { method: "POST", path, body }, options);
  }

  /** Fails with 409 if `resourceVersion` is no longer current. Never pass it a watch's slimmed copy. */
  async replace<T extends KubeObject>(kind: Kind<T>, object: T, options: WriteOptions = {}): Promise<T> {
    const body: T = { ...object, apiVersion: kind.apiVersion, kind: kind.kind };
    if (this.#withheld("replace", kind, object.metadata, body)) return body;
    const path: string = objectPath(kind, object.metadata, options.subresource);
    return this.#write(kind, { method: "PUT", path, body }, options);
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

  /** Server-side apply. */
  async apply<T extends KubeObject>(
    kind: Kind<T>,
    object: T,
    options: WriteOptions & { readonly force?: boolean } = {},
  ): Promise<T> {
    const body: T = { ...object, apiVersion: kind.apiVersion, kind: kind.kind };
    if (this.#withheld("apply", kind, object.metadata, body)) return body;
    const path: string = objectPath(kind, object.metadata, options.subresource);
    return this.#write(
      kind,
      { method: "PATCH", path, body, contentType: "application/apply-patch+yaml" },
      options,
    );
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

  async *#events<T>(response: IncomingMessage, options: CallOptions): AsyncGenerator<WatchEvent<T>> {
    let rest = "";
    try {
      for await (const chunk of response.setEncoding("utf8") as AsyncIterable<string>) {
        const lines: string[] = chunk.split("\n");
        lines[0] = rest + lines[0];
        rest = lines.pop()!;
        for (const line of lines) yield JSON.parse(line) as WatchEvent<T>;
      }
    } catch (error) {
      throw this.#transport.failure(options, error);
    }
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

  async #write<T extends KubeObject>(
    kind: Kind<T>,
    call: Call,
    options: WriteOptions & { readonly force?: boolean },
  ): Promise<T> {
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
