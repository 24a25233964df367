import { BerthError, messageOf } from "@berth/core/errors";
import { type Configuration, findOverlaps, type Named } from "@berth/core/ledger";
import { definitions, isBerthObject, parseResource, type Resource } from "@berth/core/resources";
import { describeProblem, type Manifest, type ManifestProblem, readManifests } from "@berth/manifests";

/** What a new data file gets when no --config is given. */
export const starterPools: Configuration["pools"] = [
  { name: "ports", spec: { type: "Port", ranges: ["20000-29999"] } },
  { name: "addresses", spec: { type: "Address", ranges: ["10.200.0.0/16", "fd00:200::/64"] } },
  {
    name: "subnets",
    spec: {
      type: "Subnet",
      ranges: ["10.208.0.0/12", "fd00:208::/48"],
      prefixLength: { ipv4: 24, ipv6: 64 },
    },
  },
];

/** A mistyped apiVersion must not make a Reservation vanish, so Berth's kinds count under any group. */
function isForBerth({ object }: Manifest): boolean {
  return isBerthObject(object) || Object.hasOwn(definitions, object.kind);
}

/** Reads pools, reservations and pins from files and folders. Throws one error that places every problem. */
export async function readConfiguration(paths: readonly string[]): Promise<Configuration> {
  const read = await readManifests(paths);
  const problems: ManifestProblem[] = [...read.problems];
  const report = (manifest: Manifest, message: string): void => {
    const field: string | undefined = /^([\w.[\]]+): /.exec(message)?.[1];
    const { kind, metadata } = manifest.object as Partial<Resource>;
    const line: number = field ? manifest.lineOf(field) : manifest.line;
    problems.push({
      file: manifest.file,
      line,
      message: `${kind} ${metadata?.name ?? "with no name"}: ${message}`,
    });
  };

  const found = new Map<string, { manifest: Manifest; resource: Resource }>();
  for (const manifest of read.manifests.filter(isForBerth)) {
    try {
      const resource: Resource = parseResource(manifest.object);
      const key = `${resource.kind}/${resource.metadata.name}`;
      const first: Manifest | undefined = found.get(key)?.manifest;
      if (!["Pool", "Reservation", "Pin"].includes(resource.kind)) {
        report(
          manifest,
          "--config takes Pools, Reservations and Pins. Apply this to a cluster, or call the API.",
        );
      } else if (first)
        report(manifest, `is also defined at ${first.file}:${first.line}. Rename or remove one.`);
      else found.set(key, { manifest, resource });
    } catch (error) {
      report(manifest, messageOf(error));
    }
  }

  const all = <Spec>(kind: string): Named<Spec>[] =>
    [...found.values()]
      .filter(({ resource }) => resource.kind === kind)
      .map(({ resource }) => ({ name: resource.metadata.name, spec: resource.spec as Spec }));
  const configuration: Configuration = {
    pools: all("Pool"),
    reservations: all("Reservation"),
    pins: all("Pin"),
  };
  for (const { pool, message } of findOverlaps(configuration.pools)) {
    report(found.get(`Pool/${pool}`)!.manifest, `spec.ranges: ${message}`);
  }

  if (problems.length > 0) throw new BerthError("invalid", problems.map(describeProblem).join("\n"));
  if (configuration.pools.length === 0) {
    throw new BerthError(
      "invalid",
      `There is no Pool in ${paths.join(", ")}. Add one, or leave out --config.`,
    );
  }
  return configuration;
}
