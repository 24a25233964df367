import type { Document } from "./document.ts";
import { type Path, pathOf } from "./outline.ts";

/** Anything with an `apiVersion` and a `kind`. The rest is as the file has it, and unchecked. */
export interface ManifestObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly [field: string]: unknown;
}

/** Input that could not be read. */
export interface ManifestProblem {
  readonly file: string;
  readonly line?: number;
  readonly message: string;
}

export interface Manifests {
  readonly manifests: Manifest[];
  readonly problems: ManifestProblem[];
}

/** An object and where it is written. Lines are worked out when they are asked for. */
export class Manifest {
  readonly object: ManifestObject;
  readonly #document: Document;
  readonly #value: number;
  readonly #path: Path;

  constructor(object: ManifestObject, document: Document, value: number, path: Path) {
    this.object = object;
    this.#document = document;
    this.#value = value;
    this.#path = path;
  }

  get file(): string {
    return this.#document.source.file;
  }

  /** The object's first line, from 1. */
  get line(): number {
    return this.lineOf("");
  }

  /** The line of a field such as `spec.ports[0].nodePort`, or of its nearest parent that is written. */
  lineOf(field: string): number {
    return this.#document.lineOf(this.#value, [...this.#path, ...pathOf(field)]);
  }
}

/** "file:line: message", as compilers write it. */
export function describeProblem({ file, line, message }: ManifestProblem): string {
  return `${file}${line === undefined ? "" : `:${line}`}: ${message}`;
}
