import { clients } from "../load.ts";
import { calls, measure, type Replicated, rounds, withReplicated } from "../replicated.ts";
import { type Comparison, median, type Row } from "../row.ts";

async function ipAddressRate(cluster: Replicated): Promise<number> {
  let made = 0;
  const address = (): object => ({
    metadata: { name: `172.16.${++made >> 8}.${made & 255}` },
    spec: { parentRef: { group: "example.com", resource: "owners", name: `owner-${made}` } },
  });
  const rates: number[] = [];
  for (let round = 0; round <= rounds; round++) {
    rates.push((await cluster.create(64, 2000, "/apis/networking.k8s.io/v1/ipaddresses", address)).perSecond);
  }
  return median(rates.slice(1));
}

export const row: Row = () =>
  withReplicated(async (cluster) => {
    const peer = { name: "creating IPAddress objects", value: await ipAddressRate(cluster) };
    const url: string = await cluster.addReplica();
    const [fresh] = await measure(cluster, clients(64, url));
    await cluster.fill(100_000 - (rounds + 1) * calls);
    const [full] = await measure(cluster, clients(64, url));
    return Object.entries({ "": fresh, ", 100,000 stored": full }).flatMap(
      ([size, figures]): Comparison[] => [
        {
          work: `HTTP claims, Kubernetes store, 64 clients${size}`,
          unit: "/s",
          berth: figures.perSecond,
          peer,
          target: { atLeast: 2 },
        },
        {
          work: `Bytes to etcd per claim, 64 clients${size}`,
          unit: "B",
          berth: figures.bytesEach,
          target: { atMost: 1000 },
        },
      ],
    );
  });
