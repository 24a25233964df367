import { mkdirSync, mkdtempSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import fc from "fast-check";
import { dump } from "js-yaml";
import { describe, expect, it, onTestFinished } from "vitest";
import { describeProblem, manifestLimits, readManifests } from "../src/index.ts";
import { parseInputs } from "../src/parse.ts";

const service = (name: string, nodePort: number | string = 30080) => `apiVersion: v1
kind: Service
metadata:
  name: ${name}
spec:
  ports:
    - port: 80
      nodePort: ${nodePort}
`;
const object = (name: string) => ({ apiVersion: "v1", kind: "Service", metadata: { name } });
const field = "spec.ports[0].nodePort";

function read(text: string) {
  const { manifests, problems } = parseInputs([{ file: "a.yaml", text, found: false }]);
  const names = manifests.map((manifest) => (manifest.object as any).metadata.name);
  return { manifests, names, problems: problems.map(describeProblem) };
}

function folder(files: Record<string, string | Buffer>) {
  const root = mkdtempSync(join(tmpdir(), "berth-manifests-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}

describe("parsing", () => {
  it("takes any indentation between brackets and quotes, as kubectl does", () => {
    const spec =
      'spec:\n  ports: [\n  {port: 80, nodePort: 30080, name: "a\n  b"},\n  ]\n  selector: {\n    app: a\n}\n';
    const { manifests, problems } = read(service("a").replace(/spec:[^]*/, spec));
    expect(problems).toEqual([]);
    expect(manifests[0]!.object.spec).toEqual({
      ports: [{ port: 80, nodePort: 30_080, name: "a b" }],
      selector: { app: "a" },
    });
    expect(manifests[0]!.lineOf(field)).toBe(7);
  });

  it.each(["\n", "\r\n", "\r"])("finds the line of each field with %j line ends", (end) => {
    const text = `---\n# Source: a\n${service("a")}---\n---\n# nothing\n--- # b\n${service("b")}...\n`;
    const { manifests, problems } = read(text.replaceAll("\n", end));
    expect(problems).toEqual([]);
    expect(manifests.map((manifest) => [manifest.line, manifest.lineOf(field)])).toEqual([
      [3, 10],
      [15, 22],
    ]);
  });

  it.each([
    ["a List in YAML", dump({ apiVersion: "v1", kind: "List", items: [object("a"), object("b")] })],
    ["a List in JSON", JSON.stringify({ apiVersion: "v1", kind: "List", items: [object("a"), object("b")] })],
    ["a JSON array", JSON.stringify([object("a"), object("b")], null, "\t")],
    ["a stream of JSON", `${JSON.stringify(object("a"), null, 2)}\n${JSON.stringify(object("b"))}\n`],
    ["a directive", `%YAML 1.2\n---\n${service("a")}...\n%YAML 1.2\n---\n${service("b")}`],
    ["files joined with their byte-order marks", `${service("a")}\uFEFF---\n${service("b")}`],
    ["Helm's words before the manifests", `Pulled: x\nDigest: y\n---\n${service("a")}---\n${service("b")}`],
    ["flow style", "{apiVersion: v1, kind: A, metadata: {name: a}}\n---\n" + service("b")],
  ])("reads %s", (_, text) => {
    expect(read(text)).toMatchObject({ names: ["a", "b"], problems: [] });
  });

  it("gives the items of a typed list their kind", () => {
    const { manifests } = read(
      '{"apiVersion":"v1","kind":"ServiceList","items":[{"metadata":{"name":"a"}}]}',
    );
    expect(manifests.map((manifest) => manifest.object)).toEqual([object("a")]);
  });

  it("takes an empty list for no objects", () => {
    expect(read("apiVersion: v1\nkind: List\nitems: []\n")).toMatchObject({ names: [], problems: [] });
  });

  it("follows anchors and merges, and points at the alias", () => {
    const { manifests } = read(`apiVersion: v1
kind: List
items:
  - &base {apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{nodePort: 1}]}}
  - metadata: {name: b}
    <<: *base
`);
    expect(manifests[1]!.object).toMatchObject({
      metadata: { name: "b" },
      spec: { ports: [{ nodePort: 1 }] },
    });
    expect(manifests[1]!.lineOf(field)).toBe(6);
  });

  it("points at the right line for any item of any list", () => {
    const lists = fc.uniqueArray(fc.integer({ min: 30000, max: 32767 }), { minLength: 1 });
    fc.assert(
      fc.property(lists, fc.boolean(), (ports, json) => {
        const items = ports.map((port) => ({ ...object("a"), metadata: { annotations: { "a.b/c": port } } }));
        const list = { apiVersion: "v1", kind: "List", items };
        const text = json ? JSON.stringify(list, null, 2) : dump(list);
        const lines = read(text).manifests.map((one) => one.lineOf('metadata.annotations["a.b/c"]'));
        expect(lines.map((line) => Number(/\d+/.exec(text.split("\n")[line - 1]!)))).toEqual(ports);
      }),
      { seed: 5, numRuns: 50 },
    );
  });

  it("takes the last of a repeated label, as kubectl does", () => {
    const text = service("a").replace("spec:", "  labels: {app: x, app: y}\nspec:");
    expect(read(text).manifests[0]!.object).toMatchObject({ metadata: { labels: { app: "y" } } });
  });

  it.each([
    ["a template", service("b", "{{ .Values.port }}"), /^a.yaml:17: is an unrendered template/],
    ["bad indentation", `${service("b")}   x: 1\n`, /^a.yaml:18: bad indentation/],
    [
      "a pasted no-break space",
      service("b").replace("kind: ", "kind:\u00A0"),
      /^a.yaml:11: has a no-break space/,
    ],
    ["a missing marker", service("b") + service("c"), /^a.yaml:18: .*"apiVersion".*"---" missing/],
    ["a port given twice", `${service("b")}      nodePort: 1\n`, /^a.yaml:18: .*"nodePort" is given twice/],
    ["a missing kind", service("b").replace("kind", "Kind"), /^a.yaml:10: the object has no kind/],
    [
      "keys in capitals",
      service("b").replace(/^\w/gm, (first) => first.toUpperCase()),
      /^a.yaml:10: the object has no apiVersion and no kind/,
    ],
    ["deep nesting", `a: ${"[".repeat(5000)}`, /^a.yaml:10: nesting/],
    ["an alias to its own parent", "a: &a [*a]\n", /^a.yaml:10: aliases/],
  ])("names %s with its line and reads the rest", (_, broken, problem) => {
    expect(read(`${service("a")}---\n${broken}\n---\n${service("z")}`)).toMatchObject({
      names: ["a", "z"],
      problems: [expect.stringMatching(problem)],
    });
  });

  it("refuses too many values or documents before it parses them", () => {
    expect(read(`a: [${"1,".repeat(4_000_001)}]`).problems).toEqual([
      expect.stringContaining("4000000 values"),
    ]);
    expect(read("---\n".repeat(1_000_001)).problems).toEqual([expect.stringContaining("1000000 documents")]);
  });

  it("refuses an alias bomb", () => {
    const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`);
    expect(read(`a0: &a0 x\n${levels.join("\n")}`).problems).toEqual([
      expect.stringContaining("aliases make"),
    ]);
  });
});

describe("reading", () => {
  it("reads a folder once through, passing over what is not a manifest", async () => {
    const root = folder({
      "b.YML": `\uFEFF${service("b")}`,
      "a/deep/a.json": JSON.stringify(object("a")),
      "values.yaml": "replicas: 2\n",
      "Chart.yaml": "apiVersion: v2\nname: chart\n",
      "stack.yaml": "Bucket: !Ref Name\n",
      "tsconfig.json": '{ // comment\n "a": [1,,] }',
      "notes.txt": service("no"),
      ".git/x.yaml": service("no"),
      "node_modules/x.yaml": service("no"),
    });
    symlinkSync(root, join(root, "loop"));
    symlinkSync("gone", join(root, "dangling"));
    const { manifests, problems } = await readManifests([root, join(root, "b.YML")]);
    expect(problems).toEqual([]);
    expect(manifests.map(({ file }) => file)).toEqual([join(root, "a/deep/a.json"), join(root, "b.YML")]);
  });

  it("names each path that it cannot use", async () => {
    const root = folder({
      "values.yaml": "# values\nreplicas: 2\n",
      "wide.yaml": Buffer.from(`\uFEFF${service("a")}`, "utf16le"),
      "huge.yaml": "",
      "chart/service.yaml": '{{ include "service" . }}\n',
    });
    truncateSync(join(root, "huge.yaml"), manifestLimits.fileBytes + 1);
    const names = ["absent", "values.yaml", "wide.yaml", "huge.yaml", "chart"];
    const { problems } = await readManifests(names.map((name) => join(root, name)));
    expect(problems.map(describeProblem)).toEqual([
      expect.stringMatching(/absent: no such file/),
      expect.stringMatching(/values.yaml:2: is not a Kubernetes manifest/),
      expect.stringMatching(/wide.yaml: is not UTF-8/),
      expect.stringMatching(/huge.yaml: is over the limit of 256 MiB/),
      expect.stringMatching(/service.yaml:1: is an unrendered template/),
    ]);
  });

  it("reads standard input", async () => {
    const { manifests } = await readManifests(["-"], { stdin: Readable.from([service("a")]) });
    expect(manifests.map(({ file, line }) => [file, line])).toEqual([["<stdin>", 1]]);
  });

  it("stops reading endless input", async () => {
    const chunk = Buffer.alloc(2 ** 20);
    async function* stdin() {
      for (;;) yield chunk;
    }
    const { problems } = await readManifests(["-"], { stdin: stdin() });
    expect(problems).toEqual([{ file: "<stdin>", message: "is over the limit of 256 MiB a file" }]);
  });
});
