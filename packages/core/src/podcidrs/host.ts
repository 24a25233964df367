import { messageOf } from "../errors/index.ts";
import type { Metadata } from "../resources/index.ts";
import { canonical, familyOf } from "../values/index.ts";

/** kOps' record of a bare-metal machine, named for its Node. */
export interface Host {
  readonly metadata: Metadata;
  readonly spec?: { readonly podCIDRs?: readonly string[] };
}

export const hostNamespace = "kops-system";

/** A Host's CIDRs in canonical form, or why no Node may have them. */
export function readHost({ metadata, spec }: Host): { cidrs: string[]; problem?: string } {
  const cidrs: string[] = [];
  for (const [index, text] of (spec?.podCIDRs ?? []).entries()) {
    const where = `Host ${hostNamespace}/${metadata.name}, spec.podCIDRs[${index}]`;
    let cidr: string;
    try {
      cidr = String(canonical("Subnet", text));
    } catch (error) {
      return { cidrs: [], problem: `${where}: ${messageOf(error)}` };
    }
    if (cidrs.some((earlier) => familyOf(earlier) === familyOf(cidr))) {
      const cause = `${cidr} is a second ${familyOf(cidr)} CIDR, and a Node takes one of each family. Remove one.`;
      return { cidrs: [], problem: `${where}: ${cause}` };
    }
    cidrs.push(cidr);
  }
  return { cidrs };
}
