import { randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:net";
import { type Change, foldChanges, type Ledger } from "@berth/core/ledger";
import { type ControlPlane, startControlPlane } from "@berth/testing/control-plane";
import { describeCluster } from "@berth/testing/describe-cluster";
import { eventually } from "@berth/testing/eventually";
import { type FaultProxy, type Seen, startProxy } from "@berth/testing/proxy";
import { storeConformance } from "@berth/testing/store-conformance";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { connect, type Connection, silentLog } from "../src/connection/index.ts";
import { type ClusterLedgerOptions, openClusterLedger, replaceLedger } from "../src/ledger/index.ts";
import { type ConfigMap, configMaps, secrets } from "../src/objects/index.ts";
import { RelayClient } from "../src/relay/client.ts";
import { decodeHead } from "../src/store/head.ts";
import { headName, KubernetesStore, markerName, markers, partLabel } from "../src/store/index.ts";

const namespace = "berth-system";
const headRef = { namespace, name: headName };
const isSwap = ({ method }: Seen) => method === "PUT";
/** Too much for the head, even packed. */
const bulky = (key: string): Change[] => [[key, randomBytes(5000).toString("base64")]];

describeCluster("a ledger in a cluster", () => {
  let plane: ControlPlane;
  let admin: Connection;
  let proxy: FaultProxy;
  let proxied: Connection;
  const closers: (() => Promise<void>)[] = [];

  beforeAll(async () => {
    plane = await startControlPlane();
    admin = plane.connection;
  });
  afterAll(() => plane?.stop());
  beforeEach(async () => {
    await plane.resetLedger();
    proxy = await startProxy(plane);
    proxied = await connect({ kubeconfig: proxy.kubeconfig });
  });
  afterEach(async () => {
    proxy.heal();
    await Promise.all(closers.splice(0).map((close) => close()));
    await proxy.stop();
  });

  /** A store, and its contents as a ledger would come to know them. */
  async function open(connection = admin, inspectEveryMs?: number) {
    const store = new KubernetesStore(connection, { namespace, inspectEveryMs });
    closers.push(() => store.close());
    const replica = {
      store,
      sequence: 0,
      contents: new Map<string, string>(),
      async read() {
        const { sequence, whole, changes } = await store.read(replica.sequence);
        replica.sequence = sequence;
        return Object.fromEntries(
          (replica.contents = foldChanges(changes, whole ? new Map() : replica.contents)),
        );
      },
      async write(changes: Change[]) {
        while (!(await store.commit(replica.sequence, changes))) await replica.read();
        replica.sequence++;
        foldChanges(changes, replica.contents);
      },
    };
    await replica.read();
    return replica;
  }

  const stored = async () => (await open()).read();
  const head = async () => decodeHead((await admin.get(configMaps, headRef))!);
  const parts = () => admin.list(configMaps, { namespace, labelSelector: `${partLabel}=segment` });

  function gate() {
    const emitter = new EventEmitter();
    return { wait: once(emitter, "open"), open: () => emitter.emit("open") };
  }

  storeConformance("Kubernetes", async () => async () => new KubernetesStore(admin, { namespace }));

  describe("size", () => {
    it("keeps the head small and the segments few, and removes those it no longer needs", async () => {
      const writer = await open(proxied, 0);
      for (let n = 0; n < 60; n++) await writer.write(n % 4 ? bulky(`key/${n % 25}`) : [[`small/${n}`, "1"]]);
      await writer.store.close();
      expect(Math.max(...proxy.writes.filter(isSwap).map(({ body }) => body.length))).toBeLessThan(4000);
      const { segments } = await head();
      expect(segments.length).toBeLessThan(20);
      await eventually(
        "unused segments to go",
        async () => (await writer.read(), (await parts()).length === segments.length),
      );
      expect(await stored()).toEqual(Object.fromEntries(writer.contents));
    });

    it("takes 100,000 records in one commit, in objects of bounded size", async () => {
      const changes = Array.from({ length: 100_000 }, (_, n): Change => [
        `Claim/default/${n}`,
        crypto.randomUUID(),
      ]);
      await (await open()).write(changes);
      const sizes = (await parts()).map(({ binaryData }) => binaryData!.journal!.length);
      expect(sizes.length).toBeGreaterThan(1);
      expect(Math.max(...sizes)).toBeLessThan(700_000);
      expect([...(await open()).contents].join()).toBe(changes.join());
    });

    it("writes nothing while nothing is committed", async () => {
      const replica = await open(proxied, 0);
      await replica.write(bulky("a"));
      proxy.requests.length = 0;
      for (let n = 0; n < 5; n++) await replica.read();
      await replica.store.close();
      expect(proxy.writes).toEqual([]);
    });
  });

  describe("a commit that goes wrong", () => {
    it.each(["cut", "drop-reply"] as const)("succeeds, once, after a single %s", async (type) => {
      const { store } = await open(proxied);
      void proxy.once(isSwap, { type });
      expect(await store.commit(0, [["a", "1"]])).toBe(true);
      expect((await head()).sequence).toBe(1);
    });

    it("knows its own write under later ones, and a rival's from its own", async () => {
      const [{ store }, rival] = [await open(proxied), await open()];
      for (const [type, base, landed] of [
        ["drop-reply", 0, true],
        ["cut", 2, false],
      ] as const) {
        const resend = gate();
        void proxy.once(isSwap, { type });
        const resent = proxy.once(isSwap, { type: "delay", wait: resend.wait });
        const commit = store.commit(base, [[type, "1"]]);
        await resent;
        await rival.write([["rival", type]]);
        resend.open();
        expect(await commit).toBe(landed);
      }
      expect(await stored()).toEqual({ "drop-reply": "1", rival: "cut" });
    });

    it("cannot land after the next read has said that it did not", async () => {
      const replica = await open(proxied);
      const late = gate();
      proxy.add((seen) => (isSwap(seen) ? { type: "land-late", wait: late.wait } : undefined));
      await expect(replica.write([["late", "1"]])).rejects.toMatchObject({ code: "unavailable" });
      proxy.heal();
      expect(await replica.read()).toEqual({});
      late.open();
      await proxy.landed();
      expect(await stored()).toEqual({});
    });

    it("shows in the next read if it landed after its caller gave up", async () => {
      const replica = await open(proxied);
      const late = gate();
      proxy.add((seen) => (isSwap(seen) ? { type: "land-late", wait: late.wait } : undefined));
      await expect(replica.write(bulky("late"))).rejects.toMatchObject({ code: "unavailable" });
      proxy.heal();
      const collector = await open(admin, 0);
      await collector.store.close();
      late.open();
      await proxy.landed();
      expect(await replica.read()).toHaveProperty("late");
      expect(await stored()).toHaveProperty("late");
    });

    it("is unavailable while the API server is silent, without a wait for each call, and recovers", async () => {
      const replica = await open(proxied);
      proxy.requests.length = 0;
      proxy.add(() => ({ type: "stall" }));
      const calls = await Promise.allSettled([replica.write([["a", "1"]]), replica.read(), replica.read()]);
      expect(calls).toMatchObject(Array.from({ length: 3 }, () => ({ reason: { code: "unavailable" } })));
      expect(proxy.requests).toHaveLength(1);
      proxy.heal();
      expect(await eventually("recovery", () => replica.read())).toEqual({});
    });
  });

  describe("a replica that is paused", () => {
    async function churn(writer: Awaited<ReturnType<typeof open>>) {
      for (let n = 0; n < 45; n++) await writer.write([...bulky(`key/${n % 5}`), ["first", null]]);
      await writer.store.close();
      await writer.read();
      await writer.store.close();
      expect((await head()).segments.length).toBeLessThan(20);
    }

    it("loses the commit that it was making, and leaves nothing behind", async () => {
      const [sleeper, writer] = [await open(proxied), await open(admin, 0)];
      const wake = gate();
      const asleep = proxy.once(({ write }) => write, { type: "delay", wait: wake.wait });
      const commit = sleeper.store.commit(0, bulky("stale")).catch(() => false);
      await asleep;
      await churn(writer);
      wake.open();
      expect(await commit).toBe(false);
      await eventually(
        "its segment to go",
        async () => (await writer.read(), (await parts()).length === (await head()).segments.length),
      );
      expect(await sleeper.read()).toEqual(Object.fromEntries(writer.contents));
    });

    it("does not take segments removed during its read for damage", async () => {
      const [sleeper, writer] = [await open(proxied), await open(admin, 0)];
      await writer.write(bulky("first"));
      const wake = gate();
      const asleep = proxy.once(({ path }) => path.includes(`${headName}-`), {
        type: "delay",
        wait: wake.wait,
      });
      const read = sleeper.read();
      await asleep;
      await churn(writer);
      wake.open();
      expect((await head()).floor).toBeGreaterThan(0);
      expect(await read).toEqual(Object.fromEntries(writer.contents));
    });

    it("has its compaction taken over, and cannot put it in place afterwards", async () => {
      const [sleeper, writer] = [await open(proxied), await open(admin, 0)];
      const wake = gate();
      let creates = 0;
      const asleep = proxy.once(({ method }) => method === "POST" && ++creates === 9, {
        type: "delay",
        wait: wake.wait,
      });
      for (let n = 0; n < 8; n++) await sleeper.write(bulky(`early/${n}`));
      await asleep;
      await churn(writer);
      wake.open();
      await sleeper.store.close();
      expect(await stored()).toEqual(Object.fromEntries(writer.contents));
      expect(writer.contents.size).toBe(13);
    });
  });

  describe("damage", () => {
    const rewrite = async (
      { metadata: { name, labels }, ...rest }: ConfigMap,
      edits: Partial<ConfigMap> = {},
    ) => {
      await admin.delete(configMaps, { namespace, name });
      await admin.create(configMaps, { ...rest, metadata: { namespace, name, labels }, ...edits });
    };
    const dropHead = () => admin.delete(configMaps, headRef);
    const dropSegment = async () => admin.delete(configMaps, (await parts())[0]!.metadata);
    const harms: Record<string, [() => Promise<unknown>, RegExp]> = {
      "a deleted head": [dropHead, /berth-ledger is missing/],
      "a deleted head and marker": [
        async () => [await dropHead(), await admin.delete(markers, { name: markerName })],
        /is missing/,
      ],
      "an emptied namespace": [
        async () => [await dropHead(), await dropSegment()],
        /berth-ledger is missing/,
      ],
      "an edited head": [
        () => admin.mergePatch(configMaps, headRef, { binaryData: { tail: "AAAA" } }),
        /berth-ledger does not match its hash/,
      ],
      "a deleted segment": [dropSegment, /berth-ledger-\S+ is missing/],
      "an altered segment": [
        async () => rewrite((await parts())[0]!, { binaryData: { journal: "AAAA" } }),
        /does not match its hash/,
      ],
    };

    it.each(Object.keys(harms))("such as %s stops running and new stores, until an import", async (name) => {
      const [harm, fault] = harms[name]!;
      const running = await open(admin, 0);
      await running.write(bulky("old"));
      await running.store.close();
      await harm();
      const error = await eventually("the damage to show", () =>
        running.read().then(
          () => undefined,
          (thrown: Error) => thrown,
        ),
      );
      expect(error).toMatchObject({ code: "damaged", message: expect.stringMatching(fault) });
      expect(error.message).toContain("berth import");
      await expect(running.write([["more", "1"]])).rejects.toMatchObject({ code: "damaged" });
      await expect(open()).rejects.toMatchObject({ code: "damaged" });

      await replaceLedger(admin, namespace, [["restored", "1"]]);
      // The old ledger was at this sequence too.
      expect(await running.store.commit(1, [["blind", "1"]])).toBe(false);
      expect(await running.read()).toEqual({ restored: "1" });
      expect(await parts()).toHaveLength(1);
    });

    it("ends when the object is put back", async () => {
      const running = await open();
      await running.write([["a", "1"]]);
      const saved = (await admin.get(configMaps, headRef))!;
      await dropHead();
      await expect(running.write([["b", "1"]])).rejects.toMatchObject({ code: "damaged" });
      await rewrite(saved);
      await running.write([["b", "2"]]);
      expect(await stored()).toEqual({ a: "1", b: "2" });
    });

    it("includes a head that went back in time, even once it has caught up again", async () => {
      const running = await open();
      const saved = (await admin.get(configMaps, headRef))!;
      await running.write([["a", "1"]]);
      await rewrite(saved);
      await expect(running.read()).rejects.toThrow("went back from sequence 1 to 0");
      const restarted = await open();
      for (const key of ["b", "c"]) await restarted.write([[key, "1"]]);
      await expect(running.read()).rejects.toMatchObject({ code: "damaged" });
    });

    it("does not include a lost marker, which is made again", async () => {
      const running = await open(admin, 0);
      await admin.delete(markers, { name: markerName });
      const marker = await eventually(
        "the marker",
        async () => (await running.read(), admin.get(markers, { name: markerName })),
      );
      expect(marker.spec).toEqual({ namespace, id: (await head()).id });
    });
  });

  describe("opening", () => {
    it("makes one ledger when many start at once", async () => {
      const replicas = await Promise.all(Array.from({ length: 6 }, () => open()));
      await Promise.all(replicas.map((replica, n) => replica.write([[`${n}`, "1"]])));
      expect(Object.keys(await stored())).toHaveLength(6);
    });

    it("refuses a newer format, a second namespace, and a namespace that does not exist", async () => {
      await expect(openClusterLedger(admin, { namespace: "nowhere" })).rejects.toThrow(
        "kubectl create namespace nowhere",
      );
      await open();
      await expect(openClusterLedger(admin, { namespace: "default" })).rejects.toThrow(
        "Give --namespace berth-system",
      );
      await admin.mergePatch(configMaps, headRef, { data: { format: "2" } });
      await expect(open()).rejects.toThrow("has format 2, and this Berth reads format 1. Upgrade Berth.");
    });

    it("writes nothing when told not to create, or in a dry run", async () => {
      await expect(openClusterLedger(proxied, { namespace, create: false })).rejects.toMatchObject({
        code: "not-found",
      });
      const dry = await openClusterLedger(
        await connect({ kubeconfig: proxy.kubeconfig, dryRunLog: silentLog }),
        { namespace, relay: {} },
      );
      await dry.configure({ pools: [{ name: "pretended", spec: { type: "Port", ranges: [1] } }] });
      await (await open()).write([["Pool/real", '{"type":"Port","ranges":[2]}']]);
      expect((await dry.refresh()).configuration.pools.map(({ name }) => name)).toEqual([
        "pretended",
        "real",
      ]);
      expect(proxy.writes).toEqual([]);
    });
  });

  describe("replicas", () => {
    const listening = { relay: { listen: "127.0.0.1:0" } };
    let claims = 0;
    const claim = async (ledger: Ledger) =>
      (await ledger.claim({ namespace: "default", name: `c${++claims}`, requests: [{ pool: "all" }] })).claim
        .allocations[0]!.values[0];

    async function replica(connection: Connection, options: Partial<ClusterLedgerOptions> = {}) {
      const ledger = await openClusterLedger(connection, { namespace, ...options });
      closers.push(() => ledger.close());
      await ledger.configure({ pools: [{ name: "all", spec: { type: "Address", ranges: ["10.0.0.0/8"] } }] });
      return ledger;
    }

    it("send their batches to the one that wrote first, and take over when it leaves", async () => {
      const [first, second] = [await replica(admin, listening), await replica(proxied, listening)];
      const { writer } = await head();
      const values = await Promise.all([first, second, second, first].map(claim));
      expect(proxy.writes).toEqual([]);
      await first.close();
      expect((await head()).writer).toBeUndefined();
      expect(new Set([...values, await claim(second)]).size).toBe(5);
      expect([writer, undefined]).not.toContain((await head()).writer);
    });

    it("commit directly when the writer hangs, and its late copy of the batch is void", async () => {
      const [writer, other] = [await replica(proxied, listening), await replica(admin, listening)];
      const order = { namespace: "default", name: "web", requests: [{ pool: "all" }] };
      await other.claim(order);
      const wake = gate();
      void proxy.once(isSwap, { type: "delay", wait: wake.wait });
      await other.release(order);
      const { claim: again } = await other.claim(order);
      wake.open();
      await eventually("the writer to finish", () => writer.refresh());
      expect(await other.get(order)).toEqual(again);
    });

    it("commit directly when something else answers at the writer's address", async () => {
      const stranger = createServer((socket) => socket.resume().end("hello\n"));
      await once(stranger.listen(0, "127.0.0.1"), "listening");
      onTestFinished(() => void stranger.close());
      const chooseWriter = () => `127.0.0.1:${(stranger.address() as { port: number }).port}`;
      await new KubernetesStore(admin, { namespace, chooseWriter }).commit(0, []);
      expect(await claim(await replica(admin, listening))).toBe("10.0.0.1");
      expect((await head()).writer).not.toBe(chooseWriter());
    });

    it("take batches only from those who have the key", async () => {
      await replica(admin, listening);
      const key = Buffer.from(
        (await admin.get(secrets, { namespace, name: "berth-relay" }))!.data!.key!,
        "base64",
      );
      const send = async (psk: Buffer) => {
        const client = new RelayClient(() => psk);
        const batch = { origin: "test", number: 1, sentAt: Date.now(), commands: [{ op: "read" as const }] };
        return client.send((await head()).writer!, batch, () => {}).finally(() => client.close());
      };
      expect(await send(key)).toEqual([{}]);
      await expect(send(randomBytes(32))).rejects.toThrow(/SSL|socket/);
    });

    it("let a slow one in that cannot relay, however busy the writer is", async () => {
      const [busy, slow] = [await replica(admin), await replica(proxied)];
      let running = true;
      const load = Array.from({ length: 8 }, async () => {
        while (running) await claim(busy);
      });
      proxy.add((seen) => (isSwap(seen) ? { type: "delay", wait: 50 } : undefined));
      for (let n = 0; n < 3; n++) await claim(slow);
      running = false;
      await Promise.all(load);
      expect(proxy.writes.filter(isSwap).length).toBeLessThan(30);
    });
  });
});
