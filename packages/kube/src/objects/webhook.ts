import { clusterKind } from "./kinds.ts";
import type { Kind, KubeObject } from "./object.ts";

export interface WebhookConfiguration extends KubeObject {
  webhooks?: Record<string, unknown>[];
}

export const webhookConfigurations: Kind<WebhookConfiguration> = clusterKind(
  "admissionregistration.k8s.io/v1",
  "MutatingWebhookConfiguration",
  "mutatingwebhookconfigurations",
);

/** The controller fills in both objects. The Secret is in Berth's namespace. */
export const webhookConfigurationName = "berth";
export const webhookSecretName = "berth-webhook";
