export * from "./berth.ts";
export * from "./kinds.ts";
export * from "./node.ts";
export * from "./object.ts";
export * from "./service.ts";
export * from "./webhook.ts";
