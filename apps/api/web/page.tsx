import type { Page, PoolBody } from "@berth/core/wire";
import { type JSX, render } from "preact";
import { useState } from "preact/hooks";
import { Holders } from "./holders.tsx";
import { type Link, useLink, useReading } from "./live.ts";
import { Notice } from "./notice.tsx";
import { PoolList } from "./pool-list.tsx";
import { PoolPanel } from "./pool-panel.tsx";
import { Records } from "./records.tsx";
import { SearchBox } from "./search-box.tsx";
import { pathOf, token } from "./session.ts";
import { SignIn } from "./sign-in.tsx";

/** A search. Each is a new object, so that asking for the same value again shows it again. */
interface Question {
  readonly value: string;
  readonly key: number;
}

const linkWords: Record<Link, string> = {
  connecting: "Connecting",
  live: "Live",
  lost: "Reconnecting",
  refused: "Signed out",
};

function Workspace({ question, ask }: { question?: Question; ask: (value: string) => void }): JSX.Element {
  const { data, error } = useReading<Page<PoolBody>>(pathOf(["pools"]));
  const [choice, setChoice] = useState<{ pool: string; at?: string; key?: number }>({
    pool: location.hash.slice(1),
  });
  const pools: PoolBody[] = data?.items ?? [];
  const pool: PoolBody | undefined = pools.find(({ name }) => name === choice.pool) ?? pools[0];
  const choose = (next: typeof choice): void => {
    history.replaceState(null, "", `#${next.pool}`);
    setChoice(next);
  };

  return (
    <div class="workspace">
      <PoolList pools={pools} chosen={pool?.name} choose={(name) => choose({ pool: name })} />
      <main>
        <Notice error={error} />
        {question && (
          <section class="card" aria-label="Search result">
            <Holders
              key={question.key}
              value={question.value}
              onFound={(name, at) => choose({ pool: name, at, key: question.key })}
              onClose={() => ask("")}
            />
          </section>
        )}
        {pool && (
          <PoolPanel
            key={`${pool.name} ${choice.key}`}
            pool={pool}
            at={pool.name === choice.pool ? choice.at : undefined}
          />
        )}
        {data && !pool && (
          <p class="card empty">
            There are no pools yet. To see a map of the node ports, apply a NodePort Pool over their range.
          </p>
        )}
        <Records pools={pools} pool={pool} ask={ask} />
      </main>
    </div>
  );
}

function App(): JSX.Element {
  const [attempt, setAttempt] = useState(0);
  const [question, setQuestion] = useState<Question>();
  const link: Link = useLink(attempt);
  const isIn: boolean = link === "live" || link === "lost";
  const ask = (value: string): void => {
    setQuestion(value ? { value, key: performance.now() } : undefined);
    if (value) scrollTo({ top: 0 });
  };
  const startAgain = (): void => {
    setQuestion(undefined);
    setAttempt(attempt + 1);
  };
  const signOut = (): void => {
    token.forget();
    startAgain();
  };

  return (
    <>
      <header>
        <h1>
          <img src="icon.svg" alt="" width="22" height="22" /> Berth
        </h1>
        {isIn && <SearchBox value={question?.value} ask={ask} />}
        <span class={`link ${link}`} role="status">
          {linkWords[link]}
        </span>
        {isIn && token.get() && <button onClick={signOut}>Sign out</button>}
      </header>
      {link === "refused" && <SignIn onToken={startAgain} />}
      {isIn && <Workspace question={question} ask={ask} />}
    </>
  );
}

document.querySelector("noscript")!.remove();
render(<App />, document.body);
