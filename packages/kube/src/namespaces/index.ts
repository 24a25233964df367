export { type NamespaceFacts, Namespaces } from "./namespaces.ts";
