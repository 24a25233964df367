// What claims and forwards have in common: a paged table, a form to make one, and a way to release one.
import type { ClaimBody, Page, PoolBody } from "@berth/core/wire";
import type { ComponentChild, JSX } from "preact";
import { useState } from "preact/hooks";
import { Dialog, type Entries, Field } from "./dialog.tsx";
import { useReading } from "./live.ts";
import { Notice } from "./notice.tsx";
import { call, pathOf } from "./session.ts";
import { qualified } from "./wording.ts";

export interface Kind<Item> {
  readonly singular: string;
  readonly plural: string;
  /** The verb that makes one. */
  readonly verb: string;
  /** Beside the name, the pool and the values. */
  readonly columns: Record<string, (item: Item) => ComponentChild>;
  readonly draws: (pool: PoolBody) => boolean;
  readonly noPool: string;
  readonly fields: (pool: PoolBody) => JSX.Element;
  readonly spec: (entries: Entries) => object;
}

interface Props<Item> {
  readonly kind: Kind<Item>;
  readonly pools: readonly PoolBody[];
  readonly pool?: PoolBody;
  readonly ask: (value: string) => void;
}

const pageSize = 25;
const valuesListed = 4;

function valuesOf({ allocations }: ClaimBody): (number | string)[] {
  return allocations.flatMap(({ values }) => values);
}

function Creation<Item>({
  kind,
  pools,
  pool,
  onMade,
  onClose,
}: Omit<Props<Item>, "ask"> & { onMade: (item: Item) => void; onClose: () => void }): JSX.Element {
  const [name, setName] = useState(pool?.name);
  const chosen: PoolBody = pools.find((each) => each.name === name) ?? pools[0]!;
  const submit = async (entries: Entries): Promise<void> => {
    const path: string = pathOf(["namespaces", entries.namespace!, kind.plural, entries.name!]);
    onMade(await call<Item>(path, { method: "PUT", body: kind.spec(entries) }));
  };
  return (
    <Dialog title={`New ${kind.singular}`} verb={kind.verb} submit={submit} onClose={onClose}>
      <Field label="Name" name="name" required />
      <Field label="Namespace" name="namespace" required initial="default" />
      <label class="wide">
        Pool
        <select
          name="pool"
          value={chosen.name}
          onChange={({ currentTarget }) => setName(currentTarget.value)}
        >
          {pools.map((each) => (
            <option value={each.name}>{each.name}</option>
          ))}
        </select>
      </label>
      {kind.fields(chosen)}
    </Dialog>
  );
}

export function Listing<Item extends ClaimBody>({ kind, pools, pool, ask }: Props<Item>): JSX.Element {
  const [namespace, setNamespace] = useState("");
  const [isPoolOnly, setPoolOnly] = useState(false);
  const filter = { namespace, pool: isPoolOnly ? pool?.name : undefined };
  // The tokens of the pages passed. They mean nothing under another filter.
  const [paging, setPaging] = useState({ filter: "", tokens: [] as string[] });
  const tokens: string[] = paging.filter === JSON.stringify(filter) ? paging.tokens : [];
  const turn = (to: string[]): void => setPaging({ filter: JSON.stringify(filter), tokens: to });
  const { data, error } = useReading<Page<Item>>(
    pathOf([kind.plural], { ...filter, limit: pageSize, continue: tokens.at(-1) }),
  );

  const [isCreating, setCreating] = useState(false);
  const [doomed, setDoomed] = useState<Item>();
  const [outcome, setOutcome] = useState("");
  const usable: PoolBody[] = pools.filter(kind.draws);
  const listed = (item: Item): string => {
    const values = valuesOf(item);
    return (
      values.slice(0, valuesListed).join(", ") +
      (values.length > valuesListed ? ` and ${values.length - valuesListed} more` : "")
    );
  };
  const release = async (): Promise<void> => {
    await call(pathOf(["namespaces", doomed!.namespace, kind.plural, doomed!.name]), { method: "DELETE" });
    setOutcome(`Released ${qualified(doomed!)}.`);
  };

  return (
    <>
      <div class="toolbar">
        <input
          type="search"
          aria-label="Only this namespace"
          placeholder="Namespace"
          onChange={({ currentTarget }) => setNamespace(currentTarget.value.trim())}
        />
        {pool && (
          <label class="check">
            <input type="checkbox" onChange={({ currentTarget }) => setPoolOnly(currentTarget.checked)} />{" "}
            Only {pool.name}
          </label>
        )}
        <span role="status" class="outcome">
          {outcome}
        </span>
        <button class="primary end" disabled={usable.length === 0} onClick={() => setCreating(true)}>
          New {kind.singular}
        </button>
      </div>
      <Notice error={error} />
      {data?.items.length === 0 && (
        <p class="empty">
          No {kind.plural}. {usable.length === 0 && kind.noPool}
        </p>
      )}
      {data && data.items.length > 0 && (
        <table>
          <thead>
            <tr>
              {["Name", "Pool", "Values", ...Object.keys(kind.columns)].map((title) => (
                <th>{title}</th>
              ))}
              <td />
            </tr>
          </thead>
          <tbody>
            {data.items.map((item) => (
              <tr key={qualified(item)}>
                <th scope="row">
                  <span class="muted">{item.namespace}/</span>
                  {item.name}
                </th>
                <td data-title="Pool">
                  {[...new Set(item.allocations.map((each) => each.pool))].join(", ")}
                </td>
                <td data-title="Values">
                  {valuesOf(item)
                    .slice(0, valuesListed)
                    .map((value) => (
                      <button class="chip" onClick={() => ask(String(value))}>
                        {value}
                      </button>
                    ))}
                  {valuesOf(item).length > valuesListed && (
                    <span class="muted">+{valuesOf(item).length - valuesListed}</span>
                  )}
                </td>
                {Object.entries(kind.columns).map(([title, show]) => (
                  <td data-title={title}>{show(item)}</td>
                ))}
                <td class="action">
                  <button
                    class="quiet"
                    aria-label={`Release ${qualified(item)}`}
                    onClick={() => setDoomed(item)}
                  >
                    Release
                  </button>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {(tokens.length > 0 || data?.continue) && (
        <div class="toolbar">
          <button class="end" disabled={tokens.length === 0} onClick={() => turn(tokens.slice(0, -1))}>
            Previous
          </button>
          <button
            disabled={!data?.continue || data.continue === tokens.at(-1)}
            onClick={() => turn([...tokens, data!.continue!])}
          >
            Next
          </button>
        </div>
      )}
      {isCreating && usable.length > 0 && (
        <Creation
          kind={kind}
          pools={usable}
          pool={pool}
          onMade={(item) => setOutcome(`${qualified(item)} holds ${listed(item)}.`)}
          onClose={() => setCreating(false)}
        />
      )}
      {doomed && (
        <Dialog
          title={`Release ${qualified(doomed)}?`}
          verb="Release"
          isDestructive
          submit={release}
          onClose={() => setDoomed(undefined)}
        >
          <p class="wide">Others may then be given {listed(doomed)}.</p>
        </Dialog>
      )}
    </>
  );
}
