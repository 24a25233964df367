import type { Claim, Discovery, Forward, Pin, Pool, Reservation } from "@berth/core/resources";
import { clusterKind, namespacedKind } from "./kinds.ts";
import type { Kind } from "./object.ts";

const apiVersion = "berth.dev/v1alpha1";

export const pools: Kind<Pool> = clusterKind(apiVersion, "Pool", "pools");
export const reservations: Kind<Reservation> = clusterKind(apiVersion, "Reservation", "reservations");
export const pins: Kind<Pin> = clusterKind(apiVersion, "Pin", "pins");
export const discoveries: Kind<Discovery> = clusterKind(apiVersion, "Discovery", "discoveries");
export const claims: Kind<Claim> = namespacedKind(apiVersion, "Claim", "claims");
export const forwards: Kind<Forward> = namespacedKind(apiVersion, "Forward", "forwards");
