import { service } from "@berth/testing/builders";
import type { Served } from "../load.ts";
import { type Claimed, withReplicated } from "../replicated.ts";
import { type Comparison, median, type Row } from "../row.ts";

/** Together enough for several compactions, whose writes count too. */
const [turns, calls] = [10, 300];
const servicesInTurn = 30;

export const row: Row = () =>
  withReplicated(async (cluster) => {
    const url: string = await cluster.addReplica();
    let made = 0;
    const create = (): Promise<Served> =>
      cluster.create(1, servicesInTurn, "/api/v1/namespaces/bench/services", () =>
        service(`bench/s${++made}`),
      );

    /** Berth and its peer take turns, so that a slow moment falls on both. */
    async function compare(size: string): Promise<Comparison[]> {
      const [claimed, created]: [Claimed[], Served[]] = [[], []];
      for (let turn = 0; turn < turns; turn++) {
        claimed.push(await cluster.claim([url], calls));
        created.push(await create());
      }
      return [
        {
          work: `HTTP claim, Kubernetes store, one client${size}`,
          unit: "ms",
          berth: median(claimed.flatMap(({ waits }) => waits)),
          peer: { name: "creating a NodePort Service", value: median(created.flatMap(({ waits }) => waits)) },
          target: { atMost: 0.5 },
        },
        {
          work: `Bytes to etcd per claim, one client${size}`,
          unit: "B",
          berth: claimed.reduce((sum, { bytesEach }) => sum + bytesEach, 0) / turns,
          target: { atMost: 4000 },
        },
      ];
    }

    await create();
    await cluster.claim([url], turns * calls);
    const fresh: Comparison[] = await compare("");
    await cluster.fill(100_000);
    await cluster.claim([url], 100);
    return [...fresh, ...(await compare(", 100,000 stored"))];
  });
