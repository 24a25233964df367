import { type Static, Type } from "typebox";
import type { Definition, ResourceOf } from "./definition.ts";
import { dnsLabel, intOrString, objectName, oneOf, seconds, statusFields, strict } from "./fields.ts";
import { limits } from "./limits.ts";
import type { Problem } from "./problems.ts";

const { Optional } = Type;

const request = strict({
  pool: objectName("The pool to draw from."),
  count: Optional(
    Type.Integer({ minimum: 1, maximum: limits.valuesPerClaim, description: "How many values. Default 1." }),
  ),
  contiguous: Optional(Type.Boolean({ description: "The values must follow one another." })),
  value: Optional(intOrString("This exact value.")),
  family: Optional(oneOf(["IPv4", "IPv6"], "For addresses and subnets. Default: IPv4 if the pool has any.")),
  prefixLength: Optional(
    Type.Integer({ minimum: 1, maximum: 128, description: "The subnet's size. Default: the pool's." }),
  ),
  for: Optional(
    strict(
      {
        service: dnsLabel("A Service in the claim's namespace."),
        port: Optional(intOrString("Its port, by name or number. Needed if it has several.")),
      },
      "NodePort: this Service gets the port without naming the number.",
    ),
  ),
});

const spec = strict({
  requests: Type.Array(request, {
    minItems: 1,
    maxItems: limits.requestsPerClaim,
    description: "What to hold. All are granted, or none.",
  }),
  ttlSeconds: Optional(seconds("Release the values after this long. Default: never.")),
});

export const allocations = Type.Array(
  strict({
    pool: Type.String({ description: "The pool that gave them." }),
    values: Type.Array(intOrString(), { description: "Ports as numbers; addresses and subnets as strings." }),
  }),
  { description: "The values, one entry for each request." },
);

const status = strict({
  ...statusFields,
  allocations: Optional(allocations),
  expiresAt: Optional(Type.String({ format: "date-time", description: "When the values are released." })),
});

export type ClaimRequest = Static<typeof request>;
export type ClaimSpec = Static<typeof spec>;
export type Claim = ResourceOf<"Claim", ClaimSpec, Static<typeof status>>;

function* check({ requests }: ClaimSpec): Iterable<Problem> {
  let total = 0;
  for (const [index, { count = 1, value, for: target }] of requests.entries()) {
    total += count;
    if (count > 1 && (value !== undefined || target)) {
      const cause = `must be 1 beside "${target ? "for" : "value"}"; make a request for each`;
      yield { field: `requests[${index}].count`, cause };
    }
  }
  if (total > limits.valuesPerClaim) {
    yield {
      field: "requests",
      cause: `ask for ${total} values, and a claim holds at most ${limits.valuesPerClaim}`,
    };
  }
}

export const claim: Definition<typeof spec, typeof status> = {
  plural: "claims",
  namespaced: true,
  description: "A named request that holds values until it is deleted or expires.",
  spec,
  status,
  check,
  rules: [
    {
      rule: "self.requests == oldSelf.requests",
      message: "requests cannot change: delete the Claim, or make another",
    },
  ],
  columns: [
    { name: "Pool", jsonPath: ".spec.requests[0].pool" },
    { name: "Values", jsonPath: ".status.allocations[0].values" },
    { name: "Expires", jsonPath: ".status.expiresAt" },
  ],
};
