import { canonicalAddresses } from "../owners/index.ts";
import type { Metadata } from "../resources/index.ts";
import type { Use } from "../uses/index.ts";
import { maskSubnet } from "../values/index.ts";

/** The parts of a Node that its subnets and addresses depend on. */
export interface Node {
  readonly metadata: Metadata;
  readonly spec?: { readonly podCIDR?: string; readonly podCIDRs?: readonly string[] };
  readonly status?: { readonly addresses?: readonly { readonly type: string; readonly address: string }[] };
}

function subnetOf(cidr: string): string[] {
  try {
    return [maskSubnet(cidr)];
  } catch {
    return [];
  }
}

export function hasPodCidrs({ spec }: Node): boolean {
  return Boolean(spec?.podCIDR || spec?.podCIDRs?.length);
}

/** The subnets that a Node's pod CIDRs stand for: the API server accepts host bits in them. */
export function podCidrUses({ metadata: { name }, spec }: Node): Use<string>[] {
  const listed: readonly string[] = spec?.podCIDRs ?? [];
  const cidrs: readonly string[] = listed.length === 0 && spec?.podCIDR ? [spec.podCIDR] : listed;
  return cidrs.flatMap((cidr, index) =>
    subnetOf(cidr).map((value): Use<string> => {
      const field: string = listed.length > 0 ? `spec.podCIDRs[${index}]` : "spec.podCIDR";
      return { role: "podCidr", value, place: { kind: "Node", name, field } };
    }),
  );
}

/** A Node's canonical addresses of the given types. The API server accepts any text there. */
export function nodeAddresses(
  { status }: Node,
  types: readonly string[] = ["InternalIP", "ExternalIP"],
): string[] {
  const listed = (status?.addresses ?? []).filter(({ type }) => types.includes(type));
  return canonicalAddresses(listed.map(({ address }) => address));
}
