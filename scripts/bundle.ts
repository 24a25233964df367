import { fileURLToPath } from "node:url";
import { build, type Metafile } from "esbuild";

const root: string = fileURLToPath(new URL("..", import.meta.url));

/** The entry points of each workspace folder that is built, by output name. */
export const entryPoints = {
  "apps/api": { "berth-api": "src/main.ts" },
  "apps/cli": { berth: "src/main.ts" },
  "apps/controller": { "berth-controller": "src/main.ts" },
  "packages/client": { index: "src/index.ts" },
  "packages/core": { index: "src/index.ts" },
} as const;

export type Built = keyof typeof entryPoints;

/** Bundles one folder. Each `import()` becomes a chunk, so a command loads only what it runs. */
export async function bundle(folder: Built, outdir: string): Promise<Metafile> {
  const { metafile } = await build({
    absWorkingDir: root + folder,
    entryPoints: entryPoints[folder],
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    conditions: ["@berth/source"],
    external: ["libsql"],
    metafile: true,
    logLevel: "error",
    // Bundled CommonJS libraries load Node's own modules with require().
    banner: folder.startsWith("apps/")
      ? {
          js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);',
        }
      : {},
  });
  return metafile;
}
