import { type Static, Type } from "typebox";
import { oneOf, strict } from "./fields.ts";
import type { Problem } from "./problems.ts";

export const labelSelector = strict({
  matchLabels: Type.Optional(
    Type.Record(Type.String(), Type.String(), { description: "Labels that must all match." }),
  ),
  matchExpressions: Type.Optional(
    Type.Array(
      strict({
        key: Type.String({ description: "The label." }),
        operator: oneOf(["In", "NotIn", "Exists", "DoesNotExist"], "How the label is tested."),
        values: Type.Optional(Type.Array(Type.String(), { description: "For In and NotIn." })),
      }),
      { description: "Tests that must all pass." },
    ),
  ),
});

export type LabelSelector = Static<typeof labelSelector>;
export type Labels = Readonly<Record<string, string>>;

/** Kubernetes' label selection. An empty or absent selector matches everything. */
export function matchesSelector(selector: LabelSelector | undefined, labels: Labels = {}): boolean {
  const { matchLabels = {}, matchExpressions = [] } = selector ?? {};
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, operator, values = [] }) => {
      const present: boolean = Object.hasOwn(labels, key);
      if (operator === "Exists" || operator === "DoesNotExist") return present === (operator === "Exists");
      return (present && values.includes(labels[key]!)) === (operator === "In");
    })
  );
}

export function* checkSelector(field: string, selector: LabelSelector | undefined): Iterable<Problem> {
  for (const [index, { operator, values = [] }] of (selector?.matchExpressions ?? []).entries()) {
    const needsValues: boolean = operator === "In" || operator === "NotIn";
    if (needsValues !== values.length > 0) {
      const cause = `${operator} takes ${needsValues ? "at least one value" : "no values"}`;
      yield { field: `${field}.matchExpressions[${index}].values`, cause };
    }
  }
}
