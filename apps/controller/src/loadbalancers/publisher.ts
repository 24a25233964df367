import { createHash } from "node:crypto";
import type { Publication } from "@berth/core/loadbalancers";
import { type Connection, unless } from "@berth/kube/connection";
import { keyOf, type Service, services } from "@berth/kube/objects";
import { patchUnowned } from "@berth/kube/repair";
import { Rewrites } from "../owners/rewrites.ts";

/** `outdated`: the Service has changed or gone, and the watch will say so. `pauseMs`: another program undoes this. */
export type Published = "done" | "outdated" | { readonly pauseMs: number };

/** Writes addresses on Services. */
export class Publisher {
  readonly #connection: Connection;
  readonly #rewrites = new Rewrites();

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  async publish(service: Service, publication: Publication): Promise<Published> {
    if (!publication.annotations && !publication.ingress) return "done";
    const key: string = keyOf(service.metadata);
    const what: string = createHash("sha256").update(JSON.stringify(publication)).digest("base64");
    const pauseMs: number = this.#rewrites.pauseMs(key, what);
    if (pauseMs > 0) return { pauseMs };
    if (!(await unless(this.#write(service, publication), 404, 409))) return "outdated";
    this.#rewrites.wrote(key, what);
    return "done";
  }

  forget(key: string): void {
    this.#rewrites.forget(key);
  }

  async #write(service: Service, { annotations, ingress }: Publication): Promise<Service | undefined> {
    const { metadata } = service;
    const annotated: Service | undefined = annotations
      ? await patchUnowned(this.#connection, metadata, {
          metadata: { resourceVersion: metadata.resourceVersion, annotations },
        })
      : service;
    if (!annotated || !ingress) return annotated;
    const patch = {
      metadata: { resourceVersion: annotated.metadata.resourceVersion },
      status: { loadBalancer: { ingress: ingress.length > 0 ? ingress.map((ip) => ({ ip })) : null } },
    };
    return this.#connection.mergePatch(services, metadata, patch, { subresource: "status" });
  }
}
