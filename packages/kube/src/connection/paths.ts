import { BerthError } from "@berth/core/errors";
import type { Kind, Ref } from "../objects/index.ts";

export type Query = Record<string, string | number | boolean | undefined>;

function segment(name: string): string {
  if (/^\.{0,2}$|\//.test(name))
    throw new BerthError("invalid", `"${name}" cannot name a Kubernetes object.`);
  return encodeURIComponent(name);
}

export function collectionPath({ apiVersion, plural, namespaced }: Kind, namespace?: string): string {
  const scope: string = namespaced && namespace !== undefined ? `/namespaces/${segment(namespace)}` : "";
  return `${apiVersion === "v1" ? "/api" : "/apis"}/${apiVersion}${scope}/${plural}`;
}

export function objectPath(kind: Kind, { namespace = "", name }: Ref, subresource?: string): string {
  return `${collectionPath(kind, namespace)}/${segment(name)}${subresource ? `/${subresource}` : ""}`;
}

export function withQuery(path: string, query: Query): string {
  const pairs: string[] = [];
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined) pairs.push(`${name}=${encodeURIComponent(value)}`);
  }
  return pairs.length > 0 ? `${path}?${pairs.join("&")}` : path;
}
