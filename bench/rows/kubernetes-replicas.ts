import { clients } from "../load.ts";
import { measure, withReplicated } from "../replicated.ts";
import type { Comparison, Row } from "../row.ts";

export const row: Row = () =>
  withReplicated(async (cluster) => {
    const [a, b, c] = [await cluster.addReplica(), await cluster.addReplica(), await cluster.addReplica()];
    // The first replica to commit stays the writer.
    const [one, even, busyWriter, busyFollower] = await measure(
      cluster,
      clients(64, a),
      [...clients(22, a), ...clients(21, b), ...clients(21, c)],
      [...clients(62, a), b, c],
      [...clients(62, b), a, c],
    );
    const name = "all clients on one replica";
    return [
      {
        work: "HTTP claims, Kubernetes store, 64 clients over three replicas",
        unit: "/s",
        berth: even.perSecond,
        peer: { name, value: one.perSecond },
        target: { atLeast: 0.8 },
      },
      ...Object.entries({ "the writer": busyWriter, "another replica": busyFollower }).map(
        ([busy, { worstWait }]): Comparison => ({
          work: `Worst wait, clients split 62/1/1, most on ${busy}`,
          unit: "ms",
          berth: worstWait,
          peer: { name, value: one.worstWait },
          target: { atMost: 3 },
        }),
      ),
    ];
  });
