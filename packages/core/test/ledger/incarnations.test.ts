import { expect, test } from "vitest";
import { Ledger, MemoryStore } from "../../src/ledger/index.ts";

const id = { namespace: "ci", name: "game" };
const order = { ...id, requests: [{ pool: "p" }] };

async function open() {
  const ledger = await Ledger.open(new MemoryStore());
  await ledger.configure({ pools: [{ name: "p", spec: { type: "Port", ranges: ["1-9"] } }] });
  return ledger;
}

test("a claim repeated for its namespace's next life outlives the last one", async () => {
  const ledger = await open();
  await ledger.claim({ ...order, incarnation: "first" });
  await ledger.claim(order);
  expect(await ledger.release({ ...id, incarnation: "first" })).toBeUndefined();
  await ledger.claim({ ...order, incarnation: "second" });
  expect(await ledger.release({ ...id, incarnation: "second" })).toMatchObject(id);
});

test("binding misses a claim that was made again meanwhile", async () => {
  const ledger = await open();
  const { claim: old } = await ledger.claim(order);
  await ledger.release(id);
  const { claim } = await ledger.claim(order);
  await ledger.bind({ ...id, revision: old.revision, incarnation: "first" });
  expect(await ledger.get(id)).toEqual(claim);
  await ledger.bind({ ...id, revision: claim.revision, incarnation: "first" });
  expect(await ledger.get(id)).toEqual({ ...claim, incarnation: "first" });
});

test("a restored claim belongs to no namespace yet", async () => {
  const [from, to] = [await open(), await open()];
  await from.claim({ ...order, incarnation: "first" });
  await to.restore(from.view.records());
  expect((await to.get(id))!.incarnation).toBeUndefined();
});
