// Runs a root npm script on a machine that has only Node and npm: fetches the pinned pnpm,
// installs from the lockfile, then runs the task.
import { spawnSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const {
  name: packageName,
  packageManager,
  dependencies,
} = JSON.parse(readFileSync(`${root}package.json`, "utf8"));
const [task, ...args] = process.argv.slice(2);

const env = {
  ...process.env,
  // pnpm runs `prepare` on install, which would come back here.
  BERTH_WORKSPACE: "1",
  // `npm install -g` would otherwise make npx install globally too.
  npm_config_global: "false",
  // `npm pack --dry-run` would otherwise make npx install nothing.
  npm_config_dry_run: "false",
  TURBO_TELEMETRY_DISABLED: "1",
  TURBO_NO_UPDATE_NOTIFIER: "1",
};

function run(program, words, stdout = process.stdout) {
  const { status } = spawnSync(program, words, {
    cwd: root,
    env,
    stdio: ["inherit", stdout, "inherit"],
  });
  if (status !== 0) process.exit(status ?? 1);
}

const pnpm = (words, stdout) => run("npx", ["--yes", packageManager, ...words], stdout);

// Set-up talks on stderr, because `npm pack` prints its result on stdout.
const install = () =>
  pnpm(["install", "--frozen-lockfile", "--prod=false", "--reporter=append-only"], process.stderr);
const turbo = (name) => pnpm(["exec", "turbo", "run", name, "--output-logs=errors-only"], process.stderr);

const tasks = {
  build: () => turbo("build"),
  typecheck: () => {
    turbo("typecheck");
    pnpm(["exec", "tsc"]);
  },
  test: () => pnpm(["exec", "vitest", "run", ...args]),
  lint: () => {
    pnpm(["exec", "oxlint", "--type-aware", "--deny-warnings"]);
    pnpm(["exec", "oxfmt", "--check"]);
  },
  bench: () => {
    turbo("build");
    pnpm(["exec", "tsx", "--conditions=@berth/source", "bench/run.ts", ...args]);
  },
  docs: () => pnpm(["exec", "tsx", "--conditions=@berth/source", "scripts/generate.ts"]),
  soak: () => pnpm(["exec", "tsx", "--conditions=@berth/source", "soak/run.ts", ...args]),
  start: async () => {
    turbo("build");
    // In this process, so that signals reach the server itself.
    process.argv.splice(2, 1);
    // oxlint-disable-next-line no-restricted-imports -- This runs the app.
    await import("../apps/api/dist/berth-api.js");
  },
};

// For `npm install -g git+URL`, npm runs a nested install in its temporary clone, which inherits -g and links the
// destination to that clone. The outer install would unpack through the link, and then delete the clone.
function unlinkDestination() {
  const { _PACOTE_NO_PREPARE_: isNested, npm_config_global_prefix: prefix } = process.env;
  if (!isNested || !prefix) return undefined;
  const destination = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", packageName);
  if (!lstatSync(destination, { throwIfNoEntry: false })?.isSymbolicLink()) return undefined;
  if (!existsSync(destination) || realpathSync(destination) !== realpathSync(root)) return undefined;
  unlinkSync(destination);
  mkdirSync(destination);
  return destination;
}

// The link took the place of the dependencies that the outer install was unpacking there. It may be at work still, and
// a second npm in that folder would trip over it, so they are installed elsewhere and copied over.
function restoreDependencies(destination) {
  const stage = mkdtempSync(join(tmpdir(), "berth-"));
  writeFileSync(join(stage, "package.json"), JSON.stringify({ dependencies }));
  run("npm", ["install", "--prefix", stage, "--no-package-lock", "--no-audit", "--no-fund"], process.stderr);
  cpSync(join(stage, "node_modules"), join(destination, "node_modules"), {
    recursive: true,
    verbatimSymlinks: true,
  });
  rmSync(stage, { recursive: true });
}

if (task === "prepare") {
  // `pnpm add` runs this too, and needs no build.
  if (!process.env.BERTH_WORKSPACE && process.env.npm_command !== "add") {
    const destination = unlinkDestination();
    install();
    tasks.build();
    if (destination) restoreDependencies(destination);
  }
} else {
  install();
  await tasks[task]();
}
