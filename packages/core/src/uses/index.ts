export { describeObject, objectKey, type Place } from "./place.ts";
export { type Role, roles, type Use } from "./use.ts";
