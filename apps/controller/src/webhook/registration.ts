import { isDeepStrictEqual } from "node:util";
import { unless } from "@berth/kube/connection";
import {
  type Secret,
  secrets,
  type WebhookConfiguration,
  webhookConfigurationName as configurationName,
  webhookConfigurations,
  webhookSecretName as secretName,
} from "@berth/kube/objects";
import { type Outcome, Queue } from "@berth/kube/queue";
import type { Watch } from "@berth/kube/watch";
import type { Context } from "../feature.ts";
import { type Address, webhookEntry } from "./configuration.ts";
import { type Identity, readIdentity, renewed, secretData } from "./identity.ts";

const labels = { "app.kubernetes.io/managed-by": "berth" };
const checkEveryMs = 3_600_000;

/**
 * Keeps the Secret and the webhook configuration. Any replica makes one that is missing or empty, so that none waits for a
 * leader to become ready; only the leader changes them, so that replicas with different flags do not fight.
 */
export class Registration {
  readonly #context: Context;
  readonly #address: Address;
  readonly #onIdentity: (identity: Identity) => void;
  readonly #secrets: Watch<Secret>;
  readonly #configurations: Watch<WebhookConfiguration>;
  readonly #queue: Queue;
  #term: AbortSignal | undefined;
  #problem: string | undefined = `The MutatingWebhookConfiguration ${configurationName} is not in place yet.`;

  constructor(context: Context, address: Address, onIdentity: (identity: Identity) => void) {
    const { watches, namespace, signal, log } = context;
    this.#context = context;
    this.#address = address;
    this.#onIdentity = onIdentity;
    this.#secrets = watches.of(secrets, { namespace, name: secretName });
    this.#configurations = watches.of(webhookConfigurations, { name: configurationName });
    this.#queue = new Queue(() => this.#sync(), { name: "webhook-registration", signal, log });
    this.#secrets.onChange(() => this.#queue.add(secretName), signal);
    this.#configurations.onChange(() => this.#queue.add(secretName), signal);
    this.#queue.add(secretName);
  }

  /** Why the API server cannot be calling this replica yet. */
  get problem(): string | undefined {
    return this.#problem;
  }

  lead(term: AbortSignal): void {
    this.#term = term;
    this.#queue.add(secretName);
  }

  async #sync(): Promise<Outcome> {
    const { signal } = this.#context;
    await Promise.all([this.#secrets.current(signal), this.#configurations.current(signal)]);
    const leads: boolean = this.#term?.aborted === false;
    const identity: Identity | undefined = await this.#syncSecret(leads);
    if (!identity) return { afterMs: 1000 };
    this.#onIdentity(identity);
    await this.#syncConfiguration(identity, leads);
    this.#problem = undefined;
    return { afterMs: checkEveryMs };
  }

  async #syncSecret(leads: boolean): Promise<Identity | undefined> {
    const { connection, namespace, log } = this.#context;
    const secret: Secret | undefined = this.#secrets.get({ namespace, name: secretName });
    const stored: Identity | undefined = readIdentity(secret);
    if (secret && !leads) return stored;
    const identity: Identity = await renewed(stored, this.#address.host);
    if (identity === stored) return identity;
    const metadata = {
      ...secret?.metadata,
      namespace,
      name: secretName,
      labels: { ...secret?.metadata.labels, ...labels },
      managedFields: undefined,
    };
    const wanted: Secret = { metadata, type: secret?.type, data: secretData(identity) };
    if (
      !(await unless(secret ? connection.replace(secrets, wanted) : connection.create(secrets, wanted), 409))
    )
      return undefined;
    log.info({ host: this.#address.host }, "issued a webhook certificate");
    return identity;
  }

  async #syncConfiguration(identity: Identity, leads: boolean): Promise<void> {
    const { connection, namespace } = this.#context;
    const current: WebhookConfiguration | undefined = this.#configurations.get(configurationName);
    const namespaceSelector: unknown = current?.webhooks?.[0]?.namespaceSelector ?? {};
    const webhooks = [{ ...webhookEntry(this.#address, identity, namespace), namespaceSelector }];
    if (!current) {
      await unless(
        connection.create(webhookConfigurations, { metadata: { name: configurationName, labels }, webhooks }),
        409,
      );
    } else if ((leads || !current.webhooks) && !isDeepStrictEqual(current.webhooks, webhooks)) {
      const patch = { metadata: { resourceVersion: current.metadata.resourceVersion }, webhooks };
      await unless(connection.mergePatch(webhookConfigurations, current.metadata, patch), 409);
    }
  }
}
