import { pools } from "@berth/kube/objects";
import { resource, service } from "@berth/testing/builders";
import { type Server, startController } from "@berth/testing/programs";
import { establish } from "../establish.ts";
import { claimCalls, clients, drive } from "../load.ts";
import { withReplicated } from "../replicated.ts";
import { median, type Row } from "../row.ts";

/** Four rounds of each nearly fill the default range. The first warms up. */
const rounds = 4;
const servicesPerRound = 192;
const claimsPerRound = 448;

export const row: Row = () =>
  withReplicated(async (cluster) => {
    const { plane } = cluster;
    const controller: Server = await startController(["--kubeconfig", plane.kubeconfig]);
    try {
      await establish(
        plane.connection,
        pools,
        resource("Pool", "ports", { type: "NodePort", ranges: ["30000-32767"] as string[] }),
      );
      const urls: string[] = clients(64, await cluster.addReplica());
      const [created, claimed]: [number[], number[]] = [[], []];
      let made = 0;
      for (let round = 0; round < rounds; round++) {
        const next = (): object => service(`bench/web-${made++}`);
        created.push(
          (await cluster.create(64, servicesPerRound, "/api/v1/namespaces/bench/services", next)).perSecond,
        );
        const call = claimCalls(`round${round}`, "ports");
        claimed.push(
          (await drive({ urls, calls: claimsPerRound, call, status: 201, token: plane.tokenOf("admin") }))
            .perSecond,
        );
      }
      const peer = { name: "creating NodePort Services", value: median(created.slice(1)) };
      return [
        {
          work: "Node port claims, held, 64 clients",
          unit: "/s",
          berth: median(claimed.slice(1)),
          peer,
          target: { atLeast: 2 },
        },
      ];
    } finally {
      await controller.kill();
    }
  });
