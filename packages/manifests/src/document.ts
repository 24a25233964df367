import { isBerthObject } from "@berth/core/resources";
import { constructFromEvents, CORE_SCHEMA, type Event, mergeTag, parseEvents, YAMLException } from "js-yaml";
import { checkAliases } from "./aliases.ts";
import { manifestLimits, mebibytes } from "./limits.ts";
import { Outline, type Path } from "./outline.ts";
import type { Source } from "./source.ts";

/** Merges need no limit of their own: they cannot do more than the aliases behind them. */
export const yamlOptions = {
  schema: CORE_SCHEMA.withTags(mergeTag),
  maxDepth: manifestLimits.depth,
  maxTotalMergeKeys: -1,
} as const;

/** Keys whose values Berth reads. If one is given twice, which was meant matters. */
const decisiveKey = /(ports?|ips?|cidrs?|listeners)$|^(type|spec|\d+)$/i;

/** A document longer than this keeps its events, since parsing it again to find a line would be felt. */
export const keepEventsFrom = 65_536;

/** The text between two document markers. */
export class Document {
  readonly source: Source;
  readonly text: string;
  readonly #start: number;
  #outline: Outline | undefined;
  /** Whether `values` got as far as knowing that the text is YAML within the limits. */
  wellFormed = false;

  constructor(source: Source, start: number, end: number | undefined) {
    this.source = source;
    this.text = source.text.slice(start, end);
    this.#start = start;
  }

  /** Usually one value; more if `...` parts them. Throws a YAMLException. */
  values(): unknown[] {
    if (/^\s*[{[]/.test(this.text)) {
      this.#checkValues(manifestLimits.values.json, ",");
      try {
        return [JSON.parse(this.text)];
      } catch {
        // It may be YAML's flow style. If not, the YAML parser is the one that can name the line.
      }
    }
    if (this.text.length > manifestLimits.documentLength) {
      const limit: string = mebibytes(manifestLimits.documentLength);
      throw new YAMLException(`a YAML document may have at most ${limit}; split it, or give it as JSON`);
    }
    this.#checkValues(manifestLimits.values.yaml, ",", "\n");
    const events: Event[] = this.#events();
    if (this.text.includes("*")) checkAliases(this.text, events);
    this.wellFormed = true;
    if (this.text.length > keepEventsFrom) this.#outline = new Outline(this.text, events);
    try {
      return constructFromEvents(events, { ...yamlOptions, source: this.text });
    } catch (error) {
      if (!(error instanceof YAMLException) || error.reason !== "duplicated mapping key") throw error;
      return this.#withRepeatedKeys(events);
    }
  }

  /** The file's line for a path in one of `values`. */
  lineOf(value: number, path: Path): number {
    try {
      this.#outline ??= new Outline(this.text, this.#events());
    } catch {
      // JSON that YAML would refuse, such as for its depth, has only its first line.
      this.#outline = new Outline("", []);
    }
    return this.lineAt(this.#outline.offsetOf(value, path));
  }

  lineAt(offset: number): number {
    return this.source.lineAt(this.#start + offset);
  }

  #checkValues(most: number, ...separators: string[]): void {
    let count = 0;
    for (const separator of this.text.length > most ? separators : []) {
      for (let at = this.text.indexOf(separator); at >= 0; at = this.text.indexOf(separator, at + 1)) {
        if (++count > most) throw new YAMLException(`a document may have at most ${most} values; split it`);
      }
    }
  }

  #events(): Event[] {
    return parseEvents(this.text, yamlOptions);
  }

  /** Charts often repeat a label, and kubectl takes the last. So does this, where it cannot hide a value. */
  #withRepeatedKeys(events: Event[]): unknown[] {
    const values = constructFromEvents(events, {
      ...yamlOptions,
      source: this.text,
      json: true,
    });
    const ours: boolean = values.some((value) => isBerthObject(value ?? {}));
    for (const { key, offset, top } of new Outline(this.text, events).repeatedKeys()) {
      if (top || ours || decisiveKey.test(key)) {
        const hint: string = top ? 'is a "---" missing above it?' : "keep one";
        YAMLException.throwAt(this.text, offset, `the key "${key}" is given twice; ${hint}`);
      }
    }
    return values;
  }
}
