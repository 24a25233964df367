import { readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build, type BuildOptions, type Plugin } from "esbuild";
import { noticesFor } from "./notices.ts";

const root: string = fileURLToPath(new URL("..", import.meta.url));

/** The entry points of each workspace folder that is built, by output name. */
const entryPoints = {
  "apps/api": { "berth-api": "src/main.ts" },
  "apps/cli": { berth: "src/main.ts", "kubectl-complete": "src/completion/kubectl.ts" },
  "apps/controller": { "berth-controller": "src/main.ts" },
  "packages/client": { index: "src/index.ts" },
  "packages/core": { index: "src/index.ts" },
} as const;

export type Built = keyof typeof entryPoints;

/** Built as CommonJS: starting Node's loader of ES modules takes longer than most commands do. */
const shortLived: Built = "apps/cli";

/** Leaves out the Kubernetes client's generated models that nothing uses, which would cost each program memory. */
const unusedModels: Plugin = {
  name: "unused-models",
  setup(builder) {
    builder.onResolve({ filter: /^\.\.?\/.*\.js$/ }, ({ path, resolveDir }) =>
      /client-node[\\/]dist[\\/]gen/.test(resolveDir)
        ? { path: join(resolveDir, path), sideEffects: false }
        : undefined,
    );
  },
};

/** Each `import()` becomes a chunk, so a command loads only what it runs. */
function forNode(folder: Built, outdir: string): BuildOptions {
  // Bundled CommonJS libraries load Node's own modules with require().
  const js = 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);';
  return {
    entryPoints: entryPoints[folder],
    outdir,
    splitting: true,
    platform: "node",
    target: "node20",
    external: ["libsql"],
    plugins: [unusedModels],
    banner: folder.startsWith("apps/") && folder !== shortLived ? { js } : {},
  };
}

/** esbuild splits only ES modules, so their chunks are converted afterwards. */
async function convertToCommonJs(outdir: string): Promise<void> {
  await build({
    entryPoints: (await readdir(outdir)).map((file) => join(outdir, file)),
    outdir,
    allowOverwrite: true,
    format: "cjs",
    target: "node20",
    supported: { "dynamic-import": false },
    minifyWhitespace: true,
    logLevel: "error",
    logOverride: { "empty-import-meta": "error" },
  });
}

function webPage(outdir: string): BuildOptions {
  return {
    entryPoints: ["web/index.html", "web/icon.svg", "web/page.tsx", "web/page.css"],
    outdir: join(outdir, "web"),
    loader: { ".html": "copy", ".svg": "copy" },
    minify: true,
  };
}

/** Bundles one folder, with the licence notices of the code that went in. */
export async function bundle(folder: Built, outdir: string): Promise<void> {
  const absWorkingDir: string = root + folder;
  const parts: BuildOptions[] = [
    forNode(folder, outdir),
    ...(folder === "apps/api" ? [webPage(outdir)] : []),
  ];
  const inputs: string[] = [];
  for (const part of parts) {
    const { metafile } = await build({
      ...part,
      absWorkingDir,
      bundle: true,
      format: "esm",
      conditions: ["@berth/source"],
      metafile: true,
      logLevel: "error",
    });
    for (const output of Object.values(metafile.outputs)) inputs.push(...Object.keys(output.inputs));
  }
  if (folder === shortLived) await convertToCommonJs(outdir);
  const type: string = folder === shortLived ? "commonjs" : "module";
  if (folder.startsWith("apps/")) await writeFile(join(outdir, "package.json"), JSON.stringify({ type }));
  const notices: string = noticesFor(inputs.map((input) => join(absWorkingDir, input)));
  if (notices) await writeFile(join(outdir, "THIRD-PARTY-NOTICES.txt"), notices);
}
