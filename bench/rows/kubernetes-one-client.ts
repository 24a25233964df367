import { service } from "@berth/testing/builders";
import { type Claimed, withReplicated } from "../replicated.ts";
import { type Comparison, median, type Row } from "../row.ts";

/** Enough for several compactions, whose writes count too. */
const calls = 3000;

export const row: Row = () =>
  withReplicated(async (cluster) => {
    const url: string = await cluster.addReplica();
    let made = 0;
    const create = (count: number): Promise<{ waits: number[] }> =>
      cluster.create(1, count, "/api/v1/namespaces/bench/services", () => service(`bench/s${++made}`));
    await create(50);
    await cluster.claim([url], calls);

    const before = await create(200);
    const fresh: Claimed = await cluster.claim([url], calls);
    await cluster.fill(100_000);
    await cluster.claim([url], 100);
    const full: Claimed = await cluster.claim([url], calls);
    const after = await create(200);

    const peer = { name: "creating a NodePort Service", value: median([...before.waits, ...after.waits]) };
    return Object.entries({ "": fresh, ", 100,000 stored": full }).flatMap(
      ([size, { waits, bytesEach }]): Comparison[] => [
        {
          work: `HTTP claim, Kubernetes store, one client${size}`,
          unit: "ms",
          berth: median(waits),
          peer,
          target: { atMost: 0.5 },
        },
        {
          work: `Bytes to etcd per claim, one client${size}`,
          unit: "B",
          berth: bytesEach,
          target: { atMost: 4000 },
        },
      ],
    );
  });
