// Installs Berth as users do. Everything is built in a copy of the checkout.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, delimiter, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Child, output, run, scratchFolder } from "@berth/testing/child";
import { describeWithPrograms, describeWithTools } from "@berth/testing/describe-cluster";
import { toolPath } from "@berth/testing/tools";
import { beforeAll, expect, it, onTestFinished } from "vitest";

const root = fileURLToPath(new URL("..", import.meta.url));
const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const timeout = 600_000;

// The user's registry settings stay. What the script that started this test added does not.
const added =
  /^(BERTH_|KUBE|NODE_(ENV|PATH)|INIT_CWD|npm_(?!config_)|npm_config_(local_prefix|global|dry_run|package|call)$)/;
const PATH = process.env
  .PATH!.split(delimiter)
  .filter((folder) => !folder.includes("node_modules"))
  .join(delimiter);
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !added.test(name))),
  PATH,
};
const npm = (cwd: string, ...args: string[]) =>
  output("npm", [...args, "--no-audit", "--no-fund", "--prefer-offline"], { cwd, env });

describeWithPrograms("installing", ["git", "npm"], () => {
  const folder = scratchFolder();
  const clone = join(folder, "clone");
  const prefix = (name: string) => join(folder, name);
  const onPathOf = (name: string) => ({ env: { PATH: [join(prefix(name), "bin"), PATH].join(delimiter) } });
  const pack = async (path: string) =>
    join(
      folder,
      (await npm(join(clone, path), "pack", "--pack-destination", folder)).trim().split("\n").at(-1)!,
    );
  let tarball: string;

  beforeAll(async () => {
    const unbuilt = (path: string) => !/^(node_modules|dist|\.git|\.turbo|berth\.db.*)$/.test(basename(path));
    cpSync(root, clone, { recursive: true, filter: unbuilt });
    const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    for (const words of [["init"], ["add", "."], [...identity, "commit", "-m", "Copy"]])
      await output("git", words, { cwd: clone });
    tarball = await pack(".");
    await npm(folder, "install", "--global", "--prefix", prefix("tarball"), tarball);
  }, timeout);

  /** Starts the installed server, claims through the installed CLI, and audits a clash. */
  async function doTheMainJob(name: string) {
    const options = { ...onPathOf(name), cwd: prefix(name) };
    const server = new Child("berth-api", ["--listen", "127.0.0.1:0"], options);
    onTestFinished(async () => {
      await server.kill();
    });
    const url = await server.until(
      "the server to listen",
      () => /listening on (\S+)/.exec(server.stdout)?.[1],
    );
    expect(
      await output("berth", ["claim", "web", "--pool=ports", "-o=value", `--server=${url}`], options),
    ).toBe("20000\n");
    expect(await (await fetch(`${url}/page.js`)).text()).toContain("Who holds");

    const service = (name: string) =>
      JSON.stringify({
        apiVersion: "v1",
        kind: "Service",
        metadata: { name },
        spec: { type: "NodePort", ports: [{ port: 80, nodePort: 31_234 }] },
      });
    const audit = await run("berth", ["audit", "-f", "-"], {
      ...options,
      input: `${service("a")}\n---\n${service("b")}\n`,
    });
    expect(audit).toMatchObject({ code: 1, stdout: expect.stringContaining("31234") });
    for (const program of ["berth", "berth-controller"])
      expect(await output(program, ["--version"], options)).toBe(`${version}\n`);
  }

  /** Installs a package in an empty project, or links a folder there, checks `source` against its types and the types themselves, and runs it. */
  async function use(spec: string, source: string) {
    const project = join(folder, `project-${basename(spec)}`);
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), '{"type": "module"}');
    writeFileSync(join(project, "main.ts"), source);
    if (spec.endsWith(".tgz")) await npm(project, "install", spec);
    else {
      mkdirSync(join(project, "node_modules"));
      symlinkSync(spec, join(project, "node_modules", basename(spec)));
    }
    const types = ["--types", "node", "--typeRoots", join(root, "node_modules/@types")];
    const flags = ["--strict", "--module", "nodenext", "--target", "es2023", ...types];
    expect(
      await run(join(root, "node_modules/.bin/tsc"), [...flags, "main.ts"], { cwd: project }),
    ).toMatchObject({ code: 0, stdout: "" });
    return {
      printed: await output("node", ["main.js"], { cwd: project }),
      modules: join(project, "node_modules"),
    };
  }

  const allocate = (from: string) => `
    import { Allocator, Ledger, MemoryStore, type PoolSpec } from "${from}";
    const port: number = new Allocator({ type: "Port", ranges: ["30000-32767"] }).allocate();
    // @ts-expect-error: an address is a string.
    const address: number = new Allocator({ type: "Address", ranges: ["192.0.2.0/24"] }).allocate();
    // @ts-expect-error: there is no such type.
    const spec: PoolSpec = { type: "Pier" };
    await (await Ledger.open(new MemoryStore())).close();
    console.log(port, address);`;

  it("runs the programs from the tarball, which has their licences and no workspace", async () => {
    await doTheMainJob("tarball");
    const installed = join(prefix("tarball"), "lib/node_modules/berth");
    expect(readFileSync(join(installed, "package.json"), "utf8")).not.toContain("workspace:");
    expect(readdirSync(join(installed, "apps/api"))).toEqual(["dist"]);
    expect(existsSync(join(installed, "charts/berth/Chart.yaml"))).toBe(true);
    const notices = readFileSync(join(installed, "apps/api/dist/THIRD-PARTY-NOTICES.txt"), "utf8");
    for (const name of ["fastify", "preact"])
      expect(notices).toMatch(new RegExp(`\n${name} \\S+ \\(MIT\\)\n\n.*MIT Licen`));
  });

  it("runs the programs from a git URL, and imports the core with its types", { timeout }, async () => {
    const url = `git+${pathToFileURL(clone).href}`;
    await npm(folder, "install", "--global", "--prefix", prefix("git"), "--allow-git=all", url);
    await doTheMainJob("git");
    const { printed } = await use(join(prefix("git"), "lib/node_modules/berth"), allocate("berth"));
    expect(printed).toBe("30000 192.0.2.1\n");
  });

  it("imports the core with its types from the tarball, and from its own package", { timeout }, async () => {
    expect((await use(tarball, allocate("berth"))).printed).toBe("30000 192.0.2.1\n");
    const { printed, modules } = await use(await pack("packages/core"), allocate("@berth/core"));
    expect(printed).toBe("30000 192.0.2.1\n");
    expect(readFileSync(join(modules, "@berth/core/package.json"), "utf8")).not.toContain("workspace:");
  });

  it("imports the client with its types, without the core", { timeout }, async () => {
    const source = `
      import { BerthClient, BerthError } from "@berth/client";
      // @ts-expect-error: a claim needs requests.
      const put = (client: BerthClient) => client.claims.put("a", "b", {});
      try { new BerthClient({ server: "nowhere" }); } catch (error) { console.log(error instanceof BerthError && error.code); }`;
    const { printed, modules } = await use(await pack("packages/client"), source);
    expect(printed).toBe("invalid\n");
    expect(readdirSync(join(modules, "@berth"))).toEqual(["client"]);
    expect(readFileSync(join(modules, "@berth/client/package.json"), "utf8")).not.toContain("workspace:");
  });

  describeWithTools("as a kubectl plugin", ["kubectl"], () => {
    it("runs and completes", async () => {
      const kubectl = async (...args: string[]) =>
        output(await toolPath("kubectl"), args, onPathOf("tarball"));
      expect(await kubectl("berth", "crds")).toContain("pools.berth.dev");
      expect(await kubectl("__complete", "berth", "rel")).toMatch(/^release\t/);
    });
  });

  describeWithPrograms("completion", ["bash", "zsh", "fish"], () => {
    const inShell = (shell: string, script: string, line: string) =>
      output(shell, ["-c", script], {
        cwd: clone,
        env: { ...onPathOf("tarball").env, LINE: line, TERM: "dumb" },
      });
    // Each prints what a Tab at the end of $LINE offers. Zsh completes only on a terminal, so it is given one.
    const shells = {
      bash: `source <(berth completion bash); compopt() { compgen -f -- "\${LINE##* }"; }
        COMP_LINE=$LINE COMP_POINT=\${#LINE}; _berth; printf '%s\\n' "\${COMPREPLY[@]}"`,
      fish: 'berth completion fish | source; complete -C "$LINE"',
      zsh: `zmodload zsh/zpty; zpty z zsh -f -i
        zpty -w z 'autoload compinit; compinit -uD; source <(berth completion zsh); berth() { if [[ $1 == __complete ]]; then command berth "$@"; else print "got" "$@[-1]" "."; fi }'
        zpty -w z "$LINE"$'\\t'; zpty -r z seen '*got * .*'; print -r -- \${seen##*got }`,
    };
    const cases = [
      ["berth rel", "release"],
      ["berth -n claim claim web --contig", "--contiguous"],
      ["berth completion z", "zsh"],
      ["berth pools -o y", "yaml"],
      ["berth audit -f LIC", "LICENSE"],
    ] as const;

    it.each(Object.entries(shells))(
      "completes commands, flags, values and paths in %s",
      async (shell, script) => {
        for (const [line, word] of cases)
          expect((await inShell(shell, script, line)).trim().split(/\s/)[0]).toBe(word);
      },
    );
  });
});
