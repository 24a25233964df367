import type { Static, TSchema } from "typebox";
import { Compile, type Validator } from "typebox/compile";
import type { TLocalizedValidationError } from "typebox/error";
import { BerthError, messageOf } from "../errors/index.ts";
import { patternMeanings } from "./fields.ts";

/** One thing wrong with an input. `field` is a path such as `spec.ranges[1]`. */
export interface Problem {
  readonly field: string;
  readonly cause: string;
}

const problemsShown = 10;

/** One error for all of an input's problems. */
export function invalid(problems: readonly Problem[]): BerthError {
  const lines: string[] = problems
    .slice(0, problemsShown)
    .map(({ field, cause }) => (field ? `${field}: ${cause}` : cause).replace(/\.$/, ""));
  if (problems.length > problemsShown) lines.push(`and ${problems.length - problemsShown} more`);
  return new BerthError("invalid", `${lines.join("; ")}.`);
}

/** What `parse` throws, as a problem of `field`. */
export function* attempt(field: string, parse: () => unknown): Iterable<Problem> {
  try {
    parse();
  } catch (error) {
    yield { field, cause: messageOf(error) };
  }
}

function within(parent: string, key: string): string {
  if (/^\d+$/.test(key)) return `${parent}[${key}]`;
  return parent ? `${parent}.${key}` : key;
}

function explain(error: TLocalizedValidationError, root: string): Problem[] {
  const field: string = error.instancePath.split("/").slice(1).reduce(within, root);
  switch (error.keyword) {
    case "boolean":
      return [{ field, cause: "unknown field" }];
    case "additionalProperties":
      return [];
    case "required":
      return error.params.requiredProperties.map((key) => ({
        field: within(field, key),
        cause: "is required",
      }));
    case "enum":
      return [{ field, cause: `must be one of ${error.params.allowedValues.join(", ")}` }];
    case "pattern":
      return [
        { field, cause: `must be ${patternMeanings[String(error.params.pattern)] ?? error.params.pattern}` },
      ];
    default:
      return [{ field, cause: error.message }];
  }
}

const validators = new WeakMap<TSchema, Validator>();

/** Returns `input` if it fits `schema` and `check` finds nothing; otherwise throws, naming fields under `root`. */
export function parse<S extends TSchema>(
  schema: S,
  input: unknown,
  root = "",
  check?: (value: Static<S>) => Iterable<Problem>,
): Static<S> {
  let validator: Validator | undefined = validators.get(schema);
  if (!validator) validators.set(schema, (validator = Compile(schema as TSchema)));
  if (!validator.Check(input))
    throw invalid(validator.Errors(input).flatMap((error) => explain(error, root)));
  const problems: Problem[] = [...(check?.(input as Static<S>) ?? [])];
  if (problems.length > 0) {
    throw invalid(problems.map(({ field, cause }) => ({ field: field ? within(root, field) : root, cause })));
  }
  return input as Static<S>;
}
