import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { announceChange } from "./live.ts";
import { Notice } from "./notice.tsx";

/** A form's fields, trimmed, without the empty ones. */
export type Entries = Partial<Record<string, string>>;

interface Props {
  readonly title: string;
  readonly verb: string;
  readonly isDestructive?: boolean;
  /** If it throws, the dialog stays open and shows why. */
  readonly submit: (entries: Entries) => Promise<void>;
  readonly onClose: () => void;
  readonly children: ComponentChildren;
}

export function Dialog({ title, verb, isDestructive, submit, onClose, children }: Props): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  const [state, setState] = useState<{ isBusy?: boolean; error?: Error }>({});
  useLayoutEffect(() => dialog.current!.showModal(), []);
  const send = async (form: HTMLFormElement): Promise<void> => {
    const fields = [...new FormData(form)].map(([name, text]) => [name, (text as string).trim()]);
    setState({ isBusy: true });
    try {
      await submit(Object.fromEntries(fields.filter(([, text]) => text)) as Entries);
      announceChange();
      dialog.current?.close();
    } catch (error) {
      setState({ error: error as Error });
    }
  };

  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <form
        aria-busy={state.isBusy}
        onSubmit={(event) => {
          event.preventDefault();
          if (!state.isBusy) void send(event.currentTarget);
        }}
      >
        <h2 class="wide">{title}</h2>
        {children}
        <Notice error={state.error} />
        <div class="toolbar wide">
          <button type="button" class="end" onClick={() => dialog.current!.close()}>
            Cancel
          </button>
          <button class={isDestructive ? "danger" : "primary"}>{verb}</button>
        </div>
      </form>
    </dialog>
  );
}

interface FieldProps {
  readonly label: string;
  readonly name: string;
  readonly required?: boolean;
  readonly initial?: string;
  /** What an empty field means. */
  readonly hint?: string;
  readonly isNumber?: boolean;
}

export function Field({ label, name, required, initial, hint, isNumber }: FieldProps): JSX.Element {
  const common = { name, required, defaultValue: initial, placeholder: hint, autocomplete: "off" };
  return (
    <label>
      {label}
      {isNumber ? (
        <input type="number" min={1} {...common} />
      ) : (
        <input type="text" spellcheck={false} autocapitalize="none" {...common} />
      )}
    </label>
  );
}

/** Digits as a number. Other text goes to the API as it is, to be accepted or refused there. */
export function numeric(text: string | undefined): number | string | undefined {
  return text && /^\d+$/.test(text) ? Number(text) : text;
}
