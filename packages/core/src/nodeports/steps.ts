import { RangeSet } from "../values/index.ts";
import { fieldOf, type Policy, policyId, type ServicePorts } from "./service.ts";

/** The Service that a step writes, as the plan saw it. */
export interface Target {
  readonly namespace: string;
  readonly name: string;
  readonly uid: string | undefined;
  readonly resourceVersion: string | undefined;
}

export interface PortChange {
  /** The slot's ID and index. */
  readonly id: string;
  readonly index: number | undefined;
  readonly from: number | undefined;
  readonly to: number;
  /** Whether a hold may have `to`, and must hand it over first. */
  readonly kept: boolean;
  readonly reason: string;
}

/** Changes to one Service that happen together. */
export interface MoveStep {
  readonly kind: "move";
  readonly service: Target;
  readonly changes: readonly PortChange[];
  readonly policy?: { readonly from: Policy; readonly to: Policy; readonly reason: string };
}

/** One step of a plan. All of it survives JSON. */
export type Step =
  | MoveStep
  | { readonly kind: "hold"; readonly ports: readonly number[] }
  /** Finishes a health check port's move that was cut short. */
  | { readonly kind: "resume"; readonly service: Target; readonly port: number }
  /** Removes the `managedFields` entry of a move that was cut short. */
  | { readonly kind: "tidy"; readonly service: Target };

export function targetOf({ namespace, name, uid, resourceVersion }: ServicePorts): Target {
  return { namespace, name, uid, resourceVersion };
}

/** A line for each field that a move changes: before, after and why. */
export function describeChanges({ changes, policy }: MoveStep): string[] {
  const lines: string[] = changes.map(
    (change) => `${fieldOf(change)} ${change.from ?? "none"} -> ${change.to}: ${change.reason}`,
  );
  return policy ? [...lines, `spec.${policyId} ${policy.from} -> ${policy.to}: ${policy.reason}`] : lines;
}

/** A step as lines for people. */
export function describeStep(step: Step): string[] {
  if (step.kind === "hold") return [`Hold ${RangeSet.parse("NodePort", step.ports).toString()}`];
  const service = `Service ${step.service.namespace}/${step.service.name}`;
  if (step.kind === "move") return describeChanges(step).map((line) => `${service} ${line}`);
  if (step.kind === "tidy") return [`${service}: remove Berth's entry from managedFields`];
  return [
    `${service} spec.${policyId} Cluster -> Local: its health check port was on its way to ${step.port}`,
  ];
}
