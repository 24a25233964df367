import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "@berth/testing/child";
import { type Server, startApi } from "@berth/testing/programs";

const pools = {
  ports: { type: "Port", ranges: ["1-65535"] },
  addresses: { type: "Address", ranges: ["10.0.0.0/8"] },
} as const;

/** Runs `work` beside berth-api on a new SQLite file, with default settings and pools large enough for any row. */
export async function withEmbedded<T>(work: (api: Server, data: string) => Promise<T>): Promise<T> {
  const folder: string = scratchFolder();
  const [config, data] = [join(folder, "pools.json"), join(folder, "berth.db")];
  const items = Object.entries(pools).map(([name, spec]) => ({
    apiVersion: "berth.dev/v1alpha1",
    kind: "Pool",
    metadata: { name },
    spec,
  }));
  writeFileSync(config, JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  const api: Server = await startApi(["--data", data, "--config", config]);
  try {
    return await work(api, data);
  } finally {
    await api.kill();
  }
}
