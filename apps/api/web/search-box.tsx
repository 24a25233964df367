import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

export function SearchBox({
  value = "",
  ask,
}: {
  value?: string;
  ask: (value: string) => void;
}): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => void (input.current!.value = value), [value]);
  useEffect(() => {
    const jump = (event: KeyboardEvent): void => {
      if (event.key !== "/" || (event.target as Element).closest("input, select, dialog")) return;
      event.preventDefault();
      input.current!.focus();
      input.current!.select();
    };
    addEventListener("keydown", jump);
    return () => removeEventListener("keydown", jump);
  }, []);
  const submit = (event: Event): void => {
    event.preventDefault();
    ask(input.current!.value.trim());
  };
  return (
    <form role="search" onSubmit={submit}>
      <input
        ref={input}
        type="search"
        aria-label="Who holds this?"
        aria-keyshortcuts="/"
        placeholder="Who holds this port, address or subnet?"
        spellcheck={false}
        autocomplete="off"
      />
      <kbd aria-hidden="true">/</kbd>
    </form>
  );
}
