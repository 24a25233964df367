import { BerthError } from "../errors/index.ts";
import { type Host, type Node } from "../podcidrs/index.ts";
import {
  apiVersion,
  definitions,
  isBerthObject,
  type Labels,
  parseResource,
  type Resource,
} from "../resources/index.ts";
import { describeObject, objectKey, type Place } from "../uses/index.ts";
import { type Gateway, readGateway } from "./listeners.ts";
import type { Origin, Seen } from "./seen.ts";
import { applyOver, isWhole, readService, type Service } from "./services.ts";
import { FieldError, fields, gist, listOf, text, textMap } from "./shape.ts";
import { hasPodTemplate, readWorkload, type Workload } from "./workloads.ts";

/** Something that could not be read, so that a report may lack findings. */
export interface Gap {
  readonly file?: string;
  readonly line?: number;
  readonly message: string;
}

const identity = fields({
  metadata: fields({ name: text, generateName: text, namespace: text, uid: text }),
});
const readNode = fields({
  spec: fields({ podCIDR: text, podCIDRs: listOf(text) }),
  status: fields({ addresses: listOf(fields({ type: text, address: text })) }),
});
const readServiceCidr = fields({ spec: fields({ cidrs: listOf(text) }) });
const readNamespace = fields({ metadata: fields({ labels: textMap }) });
const readConfigMap = fields({ data: textMap });

/** The API groups of the kinds that are read. Another group's kind of the same name, as Knative's Service, is not. */
const groups = new Map<string, RegExp>([
  ...["Service", "Node", "Namespace", "ConfigMap", "Pod", "ReplicationController"].map((kind) => [
    kind,
    /^v1$/i,
  ]),
  ...["Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"].map((kind) => [kind, /^(apps|extensions)\//i]),
  ...["Job", "CronJob"].map((kind) => [kind, /^batch\//i]),
  ...["Gateway", "ListenerSet", "XListenerSet"].map((kind) => [kind, /^gateway\.networking\./i]),
  ["Host", /^kops\.k8s\.io\//i],
  ["ServiceCIDR", /^networking\.k8s\.io\//i],
] as [string, RegExp][]);
const spellings = new Map(Array.from(groups.keys(), (kind) => [kind.toLowerCase(), kind]));
const clusterWide = new Set(["Node", "Namespace", "ServiceCIDR"]);

/** The objects of a cluster, of files, or of a cluster once the files are applied. Add the cluster's first. */
export class Inventory {
  /** The maps are by `objectKey`, so an object that is seen twice is there once. */
  readonly services = new Map<string, Seen<Service>>();
  readonly nodes = new Map<string, Seen<Node>>();
  readonly hosts = new Map<string, Seen<Host>>();
  readonly serviceCidrs = new Map<string, Seen<ReturnType<typeof readServiceCidr>>>();
  readonly gateways = new Map<string, Seen<Gateway>>();
  readonly configMaps = new Map<string, Seen<ReturnType<typeof readConfigMap>>>();
  readonly resources = new Map<string, Seen<Resource>>();
  /** Definitions of a Service beside the one in `services`, as overlays have. Their values count too. */
  readonly otherDefinitions: Seen<Service>[] = [];
  /** The cluster's Services that a manifest is applied over. */
  readonly replacedServices = new Map<string, Service>();
  readonly workloads: Seen<Workload>[] = [];
  /** The keys of the workloads that have a manifest. */
  readonly writtenWorkloads = new Set<string>();
  readonly namespaces = new Map<string, Labels>();
  /** A cluster's Berth resources that its API server took but that Berth cannot use. */
  readonly invalid: { readonly place: Place; readonly message: string }[] = [];
  readonly gaps: Gap[] = [];
  /** How many objects of each kind were looked at. */
  readonly counts = new Map<string, number>();
  /** The kinds of which a cluster's every object is here, so that one which is not here does not exist. */
  readonly wholeKinds = new Set<string>();

  /** Adds an object as an API server gave it. */
  addLive(kind: string, object: { metadata: { namespace?: string; name: string } }): void {
    const { namespace, name } = object.metadata;
    const place: Place = namespace ? { kind, namespace, name } : { kind, name };
    try {
      this.#add({ place, object, stored: true });
    } catch (error) {
      if (!(error instanceof BerthError || error instanceof FieldError)) throw error;
      this.invalid.push({ place, message: causeOf(error) });
    }
  }

  /** Adds an object from a file, in `namespace` unless it names its own. Kinds that use no values are passed over. */
  addManifest(object: { apiVersion: string; kind: string }, origin: Origin, namespace: string): void {
    // A dump of a cluster has the ledger's marker too, which is Berth's but no resource.
    const ours: boolean = isBerthObject(object) && object.kind !== "Ledger";
    const known: string | undefined = groups.has(object.kind)
      ? object.kind
      : spellings.get(gist(object.kind));
    const builtIn: boolean = known !== undefined && groups.get(known)!.test(object.apiVersion.trim());
    if (!ours && !builtIn && (known || object.kind in definitions || !hasPodTemplate(object))) return;
    const kind: string = builtIn ? known! : object.kind;
    let title: string = kind;
    try {
      const { metadata = {} } = identity(object);
      if (!metadata.name && !metadata.generateName)
        throw new BerthError("invalid", "metadata.name: is required");
      const name: string = metadata.name || `${metadata.generateName}${this.counts.get(kind) ?? 0}`;
      const wide: boolean = ours
        ? definitions[kind as Resource["kind"]]?.namespaced === false
        : clusterWide.has(kind);
      const place: Place = wide ? { kind, name } : { kind, namespace: metadata.namespace || namespace, name };
      title = describeObject(place);
      if (ours) parseResource(object);
      this.#add({ place, object, origin, stored: metadata.uid !== undefined });
    } catch (error) {
      if (!(error instanceof BerthError || error instanceof FieldError)) throw error;
      const message: string = causeOf(error);
      const line: number = origin.lineOf(/^[^\s:]+(?=:)/.exec(message)?.[0] ?? "");
      this.gaps.push({ file: origin.file, line, message: `${title}: ${message}` });
    }
  }

  /** The object at a place, unless it is a workload. */
  find(place: Place): Seen | undefined {
    const key: string = objectKey(place);
    const { services, resources, nodes, hosts, serviceCidrs } = this;
    return [services, resources, nodes, hosts, serviceCidrs].find((objects) => objects.has(key))?.get(key);
  }

  #add(seen: Seen<object>): void {
    const { place, object, origin } = seen;
    const { kind, namespace, name } = place;
    const key: string = objectKey(place);
    this.counts.set(kind, (this.counts.get(kind) ?? 0) + 1);
    if (kind === "Service") {
      if (origin) this.#define(key, { ...seen, object: readService(namespace, name, object) });
      else this.services.set(key, seen as Seen<Service>);
    } else if (Object.hasOwn(definitions, kind)) {
      const resource = object as Resource;
      const before: Resource | undefined = this.resources.get(key)?.object;
      const metadata = { ...before?.metadata, ...resource.metadata, namespace };
      this.resources.set(key, {
        ...seen,
        object: parseResource({ ...before, ...resource, apiVersion, kind, metadata }),
      });
    } else if (kind === "Node")
      merge(this.nodes, key, seen, { ...readNode(object), metadata: { name } } as Node);
    else if (kind === "Host")
      merge(this.hosts, key, seen, { ...readNode(object), metadata: { namespace, name } });
    else if (kind === "ServiceCIDR") merge(this.serviceCidrs, key, seen, readServiceCidr(object));
    else if (kind === "ConfigMap") merge(this.configMaps, key, seen, readConfigMap(object));
    else if (/^(Gateway|X?ListenerSet)$/.test(kind)) merge(this.gateways, key, seen, readGateway(object));
    else if (kind === "Namespace") this.namespaces.set(name, readNamespace(object).metadata?.labels ?? {});
    else {
      const workload: Workload | undefined = readWorkload(kind, namespace!, object);
      if (workload) this.workloads.push({ ...seen, object: workload });
      if (origin) this.writtenWorkloads.add(key);
    }
  }

  #define(key: string, manifest: Seen<Service>): void {
    const before: Seen<Service> | undefined = this.services.get(key);
    if (before && !before.origin) this.replacedServices.set(key, before.object);
    const live: Service | undefined = this.replacedServices.get(key);
    const after: Seen<Service> = live ? applyOver(live, manifest) : manifest;
    const stands: boolean = !before?.origin || isWhole(manifest.object);
    if (before?.origin) this.otherDefinitions.push(stands ? before : manifest);
    if (stands) this.services.set(key, after);
  }
}

/** The parts that a later definition leaves out, such as the status, stay. */
function merge<T extends object>(objects: Map<string, Seen<T>>, key: string, seen: Seen, object: T): void {
  objects.set(key, { ...seen, object: { ...objects.get(key)?.object, ...object } });
}

function causeOf(error: Error): string {
  return error instanceof FieldError ? `${error.field}: ${error.message}` : error.message.replace(/\.$/, "");
}
