// Reads the few fields that an audit needs out of an object, as people write them: quoted numbers, nulls, any case.

/** A field that cannot be read. */
export class FieldError extends Error {
  /** Such as `spec.ports[0].nodePort`. */
  field = "";
}

/** Reads a value that is neither null nor absent, or throws a FieldError. */
export type Shape<T> = (input: unknown) => T;

function mismatch(input: unknown, wanted: string): FieldError {
  const found: string =
    typeof input === "object"
      ? Array.isArray(input)
        ? "a list"
        : "a map"
      : JSON.stringify(input).slice(0, 60);
  return new FieldError(`must be ${wanted}, not ${found}`);
}

function under(step: string, error: unknown): unknown {
  if (error instanceof FieldError) error.field = step + (/^[^[]/.test(error.field) ? "." : "") + error.field;
  return error;
}

function isMap(input: unknown): input is Record<string, unknown> {
  return typeof input === "object" && input !== null && !Array.isArray(input);
}

export const text: Shape<string> = (input) => {
  if (typeof input === "object") throw mismatch(input, "text");
  return String(input as string).trim();
};

export const integer: Shape<number> = (input) => {
  if (Number.isInteger(input)) return input as number;
  if (typeof input === "string" && /^\s*\d*\s*$/.test(input)) return Number(input);
  throw mismatch(input, "a whole number");
};

/** kubectl reads YAML 1.1, where yes and on are true. */
export const flag: Shape<boolean> = (input) => {
  const word: string = text(input);
  if (/^(true|yes|y|on)$/i.test(word)) return true;
  if (/^(false|no|n|off|)$/i.test(word)) return false;
  throw mismatch(input, "true or false");
};

/** What is left of a word without its letter case, stray punctuation and full-width forms. */
export function gist(spelling: string): string {
  return spelling.normalize("NFKC").toLowerCase().replaceAll(/\W/g, "");
}

/** One of `words`, or blank. */
export function oneOf(...words: string[]): Shape<string> {
  const spell: Shape<string> = word(...words);
  return (input) => {
    const spelt: string = spell(input);
    if (spelt === "" || words.includes(spelt)) return spelt;
    throw mismatch(input, `one of ${words.join(", ")}`);
  };
}

/** Text that is spelt as in `words` if it is one of them in any letter case. */
export function word(...words: string[]): Shape<string> {
  const spellings = new Map(words.map((known) => [known.toLowerCase(), known]));
  return (input) =>
    words.includes(input as string) ? (input as string) : (spellings.get(gist(text(input))) ?? text(input));
}

export function asIs<T>(): Shape<T> {
  return (input) => input as T;
}

export function listOf<T>(item: Shape<T>): Shape<T[]> {
  return (input) => {
    if (!Array.isArray(input)) throw mismatch(input, "a list");
    return input.map((entry: unknown, index) => {
      try {
        return item(entry ?? "");
      } catch (error) {
        throw under(`[${index}]`, error);
      }
    });
  };
}

/** Labels and the like. Entries that are not text are left out. */
export const textMap: Shape<Record<string, string>> = (input) => {
  if (!isMap(input)) throw mismatch(input, "a map");
  const entries = Object.entries(input).filter(
    ([, value]) => value !== undefined && typeof value !== "object",
  );
  return Object.fromEntries(entries.map(([key, value]) => [key, String(value)]));
};

/** A copy with only these fields. A field in the wrong case is refused, since Kubernetes would not read it. */
export function fields<S extends Record<string, Shape<unknown>>>(
  shapes: S,
): Shape<{ [K in keyof S]?: ReturnType<S[K]> }> {
  const known = new Map(Object.entries(shapes));
  const spellings = new Map(Object.keys(shapes).map((key) => [key.toLowerCase(), key]));
  return (input) => {
    const copy: Record<string, unknown> = {};
    if (input === "") return copy as never;
    if (!isMap(input)) throw mismatch(input, "a map");
    for (const key in input) {
      const value: unknown = input[key];
      if (value === null || value === undefined) continue;
      try {
        const shape: Shape<unknown> | undefined = known.get(key);
        const meant: string | undefined = shape ? undefined : spellings.get(key.toLowerCase());
        if (shape) copy[key] = shape(value);
        else if (meant) throw new FieldError(`must be spelt ${meant}`);
      } catch (error) {
        throw under(key, error);
      }
    }
    return copy as never;
  };
}
