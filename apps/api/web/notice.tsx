import type { JSX } from "preact";

export function Notice({ error }: { error?: Error }): JSX.Element | null {
  return error ? (
    <p class="notice" role="alert">
      {error.message}
    </p>
  ) : null;
}
