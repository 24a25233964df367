import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Notice } from "./notice.tsx";
import { token } from "./session.ts";

export function SignIn({ onToken }: { onToken: () => void }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => input.current!.focus(), []);
  const submit = (event: Event): void => {
    event.preventDefault();
    token.set(input.current!.value.trim());
    onToken();
  };
  // The field has no name, so no browser can put it in a URL.
  return (
    <main class="sign-in">
      <form class="card" onSubmit={submit}>
        <h2>Sign in</h2>
        <p>
          Give a token from the server's token file or, in a cluster, one from{" "}
          <code>kubectl create token</code>. It is kept only until you close this tab.
        </p>
        <Notice error={token.get() ? new Error("The token is not known, or has expired.") : undefined} />
        <label>
          Token
          <input
            ref={input}
            type="password"
            required
            autocomplete="off"
            pattern="\s*[!-~]+\s*"
            title="A token has no spaces."
          />
        </label>
        <button class="primary">Sign in</button>
      </form>
    </main>
  );
}
