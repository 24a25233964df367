import { isHold } from "@berth/core/nodeports";
import type { Place } from "@berth/core/uses";
import { type Connection, unless } from "@berth/kube/connection";
import { finalizer, setFinalizer } from "@berth/kube/finalizer";
import { holdSelector } from "@berth/kube/holds";
import {
  claims,
  forwards,
  type Kind,
  type KubeObject,
  leases,
  type Ref,
  secrets,
  services,
  webhookConfigurationName,
  webhookConfigurations,
  webhookSecretName,
} from "@berth/kube/objects";
import { relaySecretName } from "@berth/kube/relay";

export const leaseName = "berth-controller";

/** Something that Berth's programs made, and that nothing else would remove. */
export interface Leftover {
  readonly what: "webhook" | "hold" | "finalizer" | "key" | "lease";
  readonly object: Place;
  /** Does nothing if the object has changed in a way that matters since it was found. */
  remove(): Promise<unknown>;
}

/** In the order to remove them in: the webhook first, so that Services stop waiting for it. */
export async function findLeftovers(connection: Connection, namespace: string): Promise<Leftover[]> {
  const placeOf = ({ kind }: Kind, { metadata }: KubeObject): Place => ({
    kind,
    namespace: metadata.namespace,
    name: metadata.name,
  });
  const whole = (what: Leftover["what"], kind: Kind, object: KubeObject): Leftover => ({
    what,
    object: placeOf(kind, object),
    remove: () => unless(connection.delete(kind, object.metadata, { uid: object.metadata.uid }), 409),
  });
  const named = async (what: Leftover["what"], kind: Kind, ref: Ref): Promise<Leftover[]> => {
    const object: KubeObject | undefined = await connection.get(kind, ref);
    return object ? [whole(what, kind, object)] : [];
  };
  const holds = async (): Promise<Leftover[]> =>
    (await connection.list(services, { namespace, labelSelector: holdSelector }))
      .filter((service) => isHold(service, namespace) && !service.metadata.deletionTimestamp)
      .map((service) => whole("hold", services, service));
  const finalizers = async (kind: Kind): Promise<Leftover[]> =>
    ((await unless(connection.list(kind, { metadataOnly: true }), 404)) ?? [])
      .filter(({ metadata }) => metadata.finalizers?.includes(finalizer))
      .map((object) => ({
        what: "finalizer",
        object: placeOf(kind, object),
        remove: () => setFinalizer(connection, kind, object, false),
      }));

  const found: Leftover[][] = await Promise.all([
    named("webhook", webhookConfigurations, { name: webhookConfigurationName }),
    holds(),
    finalizers(claims),
    finalizers(forwards),
    named("key", secrets, { namespace, name: webhookSecretName }),
    named("key", secrets, { namespace, name: relaySecretName }),
    named("lease", leases, { namespace, name: leaseName }),
  ]);
  return found.flat();
}
