import { BerthError } from "@berth/core/errors";
import type { PortRange } from "@berth/core/nodeports";
import { backEndId, type BackEndSpec } from "@berth/core/resources";
import type { Connection, Log } from "@berth/kube/connection";
import { ClusterReads } from "./cluster/reads.ts";
import { GatewayBackEnd } from "./gateway/back-end.ts";
import { GitBackEnd } from "./git/back-end.ts";
import type { GitCredentials } from "./git/program.ts";
import { IngressNginxBackEnd } from "./ingress-nginx/back-end.ts";
import { type BackEnd, type Changes, type Reading, slotOf } from "./publishing/back-end.ts";

/** What a process has for reaching back ends. */
export interface Means {
  /** Without one, only git can be published to. */
  readonly connection?: Connection | undefined;
  readonly credentials?: GitCredentials;
  /** Of the clusters behind git, where a release does not say. Default: Kubernetes' own. */
  readonly nodePortRange?: PortRange | undefined;
  readonly log: Log;
  /** Back ends are read, and what they lack is logged. */
  readonly dryRun?: boolean;
}

/** Every back end. A new one is added here, and to the schema in core's back-end.ts. */
function open(spec: BackEndSpec, { connection, credentials = {}, nodePortRange, log }: Means): BackEnd {
  if (spec.git) return new GitBackEnd(spec.git, credentials, nodePortRange);
  if (!connection) {
    const message = `${backEndId(spec)} is in a cluster, and this server is connected to none. Start it with --kubeconfig.`;
    return { read: () => Promise.reject(new BerthError("back-end-refused", message)) };
  }
  const reads = new ClusterReads(connection, log);
  return spec.gateway
    ? new GatewayBackEnd(spec.gateway, reads)
    : new IngressNginxBackEnd(spec.ingressNginx!, reads);
}

export function openBackEnd(spec: BackEndSpec, means: Means): BackEnd {
  const backEnd: BackEnd = open(spec, means);
  if (!means.dryRun) return backEnd;
  async function read(): Promise<Reading> {
    const reading: Reading = await backEnd.read(false);
    const apply = ({ wanted, unwanted }: Changes): Promise<boolean> => {
      const [add, remove] = [
        wanted.filter((one) => !reading.standing(one)).map(slotOf),
        [...unwanted].map(slotOf),
      ];
      if (add.length + remove.length > 0)
        means.log.info({ dryRun: true, backEnd: backEndId(spec), add, remove }, "would publish forwards");
      return Promise.resolve(false);
    };
    return { ...reading, apply };
  }
  return { read, close: (idle) => backEnd.close?.(idle) ?? idle };
}
