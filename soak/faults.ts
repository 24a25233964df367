import { rmSync, writeFileSync } from "node:fs";
import { pools } from "@berth/kube/objects";
import { pause } from "@berth/kube/queue";
import { resource } from "@berth/testing/builders";
import type { Dice } from "@berth/testing/dice";
import { eventually } from "@berth/testing/eventually";
import type { Server } from "@berth/testing/programs";
import type { Fault as ProxyFault, Seen } from "@berth/testing/proxy";
import { pushFile } from "./back-ends.ts";
import type { Stage } from "./stage.ts";

/** Makes something go wrong, and resolves once it is put right. */
export type Fault = (stage: Stage, dice: Dice) => Promise<void>;

/** Faults that would get in each other's way. Lanes run side by side. */
export interface Lane {
  readonly faults: Readonly<Record<string, Fault>>;
  /** Too slow for the first round, which has every other fault once. */
  readonly slowFaults?: Readonly<Record<string, Fault>>;
  /** The fewest and most in each later round. */
  readonly perRound: readonly [number, number];
}

type Group = "apis" | "controllers";

function ending(group: Group, how: "kill" | "stop"): Fault {
  return async (stage, dice) => {
    const server: Server = dice.pick(stage[group].filter((each) => !stage.isSurvivor(each)));
    await server[how]();
    await pause(dice.between(0, 500));
    await server.start();
  };
}

async function pauseFor(server: Server, ms: number): Promise<void> {
  server.pause();
  await pause(ms);
  server.resume();
}

function pausing(group: Group): Fault {
  return (stage, dice) => pauseFor(dice.pick(stage[group]), dice.between(300, 3500));
}

async function leaderOf({ controllers }: Stage): Promise<Server> {
  for (const controller of controllers) {
    if (/^berth_leader 1/m.test(await (await fetch(`${controller.url}/metrics`)).text())) return controller;
  }
  return controllers[0]!;
}

/** Spoils a share of the matching requests of some of the programs. */
function network(matches: (request: Seen) => boolean, fault: (dice: Dice) => ProxyFault): Fault {
  return async ({ proxies }, dice) => {
    const share: number = dice.pick([0.1, 0.3, 1]);
    const victims = dice.chance(0.5) ? proxies : [dice.pick(proxies), dice.pick(proxies)];
    const [lastingMs, own] = [dice.between(400, 1500), dice.fork()];
    const cures = victims.map((proxy) =>
      proxy.add((seen) => (matches(seen) && own.chance(share) ? fault(own) : undefined)),
    );
    await pause(lastingMs);
    for (const cure of cures) cure();
  };
}

function outage(work: (stage: Stage) => Promise<void>): Fault {
  return async (stage) => {
    stage.outages++;
    await work(stage);
    stage.outages++;
  };
}

function pushes(state: "slow" | "refused"): Fault {
  return async ({ repository }, dice) => {
    writeFileSync(pushFile(repository, state), "");
    await pause(dice.between(1000, 3000));
    rmSync(pushFile(repository, state));
  };
}

const any = ({ watch }: Seen): boolean => !watch;
const writes = ({ write }: Seen): boolean => write;

export const lanes: readonly Lane[] = [
  {
    perRound: [2, 4],
    faults: {
      "kill a replica": ending("apis", "kill"),
      "stop a replica": ending("apis", "stop"),
      "pause a replica": pausing("apis"),
    },
  },
  {
    perRound: [0, 2],
    faults: {
      "kill a controller": ending("controllers", "kill"),
      "pause a controller": pausing("controllers"),
    },
    slowFaults: {
      "stop a controller": ending("controllers", "stop"),
      "pause the leader past its Lease": async (stage) => pauseFor(await leaderOf(stage), 19_000),
    },
  },
  {
    perRound: [3, 6],
    faults: {
      "cut requests": network(any, () => ({ type: "cut" })),
      "stall requests": network(any, () => ({ type: "stall" })),
      "drop replies": network(writes, () => ({ type: "drop-reply" })),
      "delay writes": network(writes, (dice) => ({ type: "delay", wait: dice.between(10, 4000) })),
      "delay replies": network(any, (dice) => ({ type: "delay-reply", wait: dice.between(10, 4000) })),
      "land writes late": network(writes, (dice) => ({ type: "land-late", wait: dice.between(1, 2000) })),
      "answer 429 or 500": network(any, (dice) => ({ type: "refuse", status: dice.pick([429, 500]) })),
      "silence watches": async ({ proxies }, dice) => {
        const proxy = dice.pick(proxies);
        proxy.silenceWatches();
        await pause(dice.between(500, 3000));
        proxy.cutConnections();
      },
    },
  },
  {
    perRound: [0, 2],
    faults: {
      "kill the API server": outage(({ plane }) => plane.restartApiServer()),
      "kill etcd": outage(async ({ plane }) => {
        await plane.killEtcd();
        await plane.startEtcd();
        await eventually("the API server to reach etcd", () =>
          plane.connection.probe("/readyz", { timeoutMs: 3000 }).then(() => true),
        );
      }),
      "shrink or delete a pool": async (stage, dice) => {
        const { connection } = stage.plane;
        const [name, spec] = dice.pick(Object.entries(stage.pools));
        if (dice.chance(0.5)) await connection.delete(pools, { name });
        else await connection.apply(pools, resource("Pool", name, { ...spec, exclude: spec.ranges }));
        await pause(dice.between(200, 1000));
        await connection.apply(pools, resource("Pool", name, spec));
      },
    },
  },
  {
    perRound: [1, 3],
    faults: {
      "delay pushes": pushes("slow"),
      "refuse pushes": pushes("refused"),
      "push by hand": async ({ repository }) => {
        // It can lose the race to Berth's pushes, and then starts again from the new head.
        await eventually(
          "a person's push",
          async () => {
            await repository.work("fetch", repository.url, "main");
            await repository.work("reset", "--hard", "FETCH_HEAD");
            await repository.commit(`# Seen.\n${await repository.work("show", `main:${repository.path}`)}`);
            await repository.push();
            return true;
          },
          90_000,
        );
      },
    },
  },
];
