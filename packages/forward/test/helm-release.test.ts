import fc from "fast-check";
import { load } from "js-yaml";
import { describe, expect, it } from "vitest";
import { HelmRelease } from "../src/git/helm-release.ts";
import type { Patch } from "../src/git/yaml-edit.ts";

const head = "kind: HelmRelease\nspec:\n  values:\n";
const open = (text: string, name?: string) => new HelmRelease(text, "release.yaml", name);

function patchOf(changes: Record<string, string | null>): Patch {
  const root: Patch = new Map();
  for (const [path, value] of Object.entries(changes)) {
    const keys = path.split(".");
    const map = keys
      .slice(0, -1)
      .reduce((at, key) => (at.get(key) ?? at.set(key, new Map()).get(key)) as Patch, root);
    map.set(keys.at(-1)!, value === null ? null : { value, comment: "mark" });
  }
  return root;
}

const edit = (text: string, changes: Record<string, string | null>) => open(text).edit(patchOf(changes)).text;

describe("editing a HelmRelease", () => {
  it.each([
    [
      "after the last entry",
      "    tcp:\n      1: a  # one\n    # next\n    b: 1\n",
      '    tcp:\n      1: a  # one\n      "5": "x" # mark\n    # next\n    b: 1\n',
    ],
    ["under a new key", "    a: 1\n", '    a: 1\n    tcp: # added by berth\n      "5": "x" # mark\n'],
    ["under an empty key", "    tcp:   # none\n", '    tcp:   # none\n      "5": "x" # mark\n'],
    [
      "in place of {}",
      "    tcp: {} # none\n",
      '    tcp: # berth replaced: {} # none\n      "5": "x" # mark\n',
    ],
    ["in a flow map", "    tcp: { 1: a }\n", '    tcp: { "5": "x", 1: a }\n'],
    [
      "after a block scalar",
      "    a: |\n      text\n\n",
      '    a: |\n      text\n    tcp: # added by berth\n      "5": "x" # mark\n\n',
    ],
    ["with no final line break", "    tcp:\n      1: a", '    tcp:\n      1: a\n      "5": "x" # mark'],
  ])("adds an entry %s, and takes it back without a trace", (_, before, after) => {
    expect(edit(head + before, { "tcp.5": "x" })).toBe(head + after);
    expect(edit(head + after, { "tcp.5": null })).toBe(head + before);
  });

  it("changes a value and keeps the rest of its line", () => {
    expect(edit(`${head}    tcp:\n      5:   'old'   # why\n`, { "tcp.5": "x" })).toBe(
      `${head}    tcp:\n      5:   "x"   # why\n`,
    );
  });

  it("keeps a map that it added once a person has an entry in it", () => {
    const text = `${edit(`${head}    a: 1\n`, { "tcp.5": "x" })}      6: mine\n`;
    expect(open(edit(text, { "tcp.5": null })).value("tcp")).toEqual({ 6: "mine" });
  });

  it("keeps JSON valid", () => {
    const text = JSON.stringify(
      { kind: "HelmRelease", spec: { values: { tcp: { 1: "a", 2: "b", 3: "c" } } } },
      null,
      2,
    );
    const values = (changes: Record<string, string | null>) => JSON.parse(edit(text, changes)).spec.values;
    expect(values({ "tcp.2": null, "tcp.3": null, "udp.5": "x" })).toEqual({
      tcp: { 1: "a" },
      udp: { 5: "x" },
    });
    expect(values({ "tcp.1": null, "tcp.2": null, "tcp.3": null, "tcp.5": "x" })).toEqual({
      tcp: { 5: "x" },
    });
  });

  it("finds ingress-nginx among other documents, or the release that is named", () => {
    const release = (name: string) =>
      `kind: HelmRelease\nmetadata: {name: ${name}}\nspec:\n  chart: {spec: {chart: ${name}}}\n  values: {is: ${name}}\n`;
    const text = `---\n# empty\n---\n- a list\n---\n${release("redis")}---\n${release("ingress-nginx")}...\n`;
    expect([open(text).value("is"), open(text, "redis").value("is")]).toEqual(["ingress-nginx", "redis"]);
    expect(() => open(`${release("a")}---\n${release("b")}`)).toThrow(
      /several HelmReleases.*forward\.git\.release/,
    );
  });

  it("counts the entries that a merge key brings", () => {
    const release = open(`${head}    base: &base {1: a}\n    tcp:\n      <<: *base\n      2: b # note\n`);
    expect(release.items("tcp")).toEqual([
      { key: "1", value: "a" },
      { key: "2", value: "b", comment: "note" },
    ]);
    expect(release.edit(patchOf({ "tcp.5": "x" })).value("tcp")).toEqual({ 1: "a", 2: "b", 5: "x" });
  });

  it.each([
    [
      "a map that an alias shares",
      `${head}    tcp: &ports\n      1: a\n    udp: *ports\n`,
      /without changing other values/,
    ],
    ["an alias", `${head}    udp: &ports\n      1: a\n    tcp: *ports\n`, /without changing other values/],
    ["a list", `${head}    tcp: [a]\n`, /spec\.values\.tcp that is not a map/],
    ["a repeated key", `${head}    tcp:\n      1: a\n      "1": b\n`, /spec\.values\.tcp\.1 twice/],
    [
      "aliases that multiply",
      head +
        Array.from(
          { length: 40 },
          (_, n) => `    a${n + 1}: &a${n + 1} [${n ? `*a${n}, *a${n}` : 1}]\n`,
        ).join(""),
      /aliases make the document/,
    ],
    ["SOPS", `${head}    a: 1\nsops: {mac: x}\n`, /SOPS/],
    ["another kind", "kind: ConfigMap\n", /holds no HelmRelease/],
    ["an empty file", "", /holds no HelmRelease/],
    [
      "broken YAML, without quoting it",
      `${head}    password: hunter2: x\n`,
      /^(?!.*hunter2).*not valid YAML at line 4/s,
    ],
  ])("refuses %s", (_, text, message) => {
    expect(() => [open(text).items("tcp"), edit(text, { "tcp.5": "x" })]).toThrow(message);
  });

  const tails = [
    "",
    "a: 1",
    "a:",
    "a: >-\n\tsome\n\ttext",
    "a: |+\n\tkept\n",
    "a:\n- b: 1\n  c:\n- ",
    "a: [1,\n\t2]",
    "a: [\n\t{b: }, c: 1, # ]\n]",
    "a: |\n\t{\n\t}",
    "a:\n\tb: 'x' # c\n\t# d",
    "# c\n",
    'a: "é😀"',
  ];
  const streams = [
    "",
    "tcp:",
    "tcp: {}",
    "tcp: { }  # c",
    "tcp: ~",
    "tcp: null",
    "tcp:\n\t# c",
    "tcp:\n\t9: h",
    "'tcp':  # c\n\t'9': \"h\"   \n\n\t# 8: old",
    "tcp: {9: h}",
    "tcp: {\n\t9: h, # c\n\t8: i,\n\t}",
    "tcp: {\n\t9: h\n}",
  ];
  const layouts = fc
    .record({
      step: fc.constantFrom("  ", "    ", "   "),
      newline: fc.constantFrom("\n", "\r\n"),
      start: fc.constantFrom("", "\uFEFF", "---\n", "\uFEFF# top\n"),
      end: fc.constantFrom("", "\n", "\n\n# end\n"),
      hasValues: fc.boolean(),
      parts: fc.tuple(
        fc.constantFrom(...tails),
        fc.constantFrom(...streams),
        fc.constantFrom(...tails).map((tail) => tail.replace("a:", "z:")),
      ),
    })
    .map(({ step, newline, start, end, hasValues, parts }) => {
      const body = parts
        .filter(Boolean)
        .join("\n")
        .replaceAll(/^(?=.)/gm, "\t\t");
      const text = `${start}kind: HelmRelease\nspec:\n\tinterval: 1m${hasValues ? `\n\tvalues:\n${body}` : ""}${end}`;
      return text.replaceAll("\t", step).replaceAll("\n", newline);
    });
  const paths = [
    "tcp.1",
    "tcp.2",
    "udp.1",
    "controller.service.nodePorts.tcp.1",
    "controller.service.nodePorts.udp.2",
  ];

  it("agrees with another parser, keeps every line it need not change, and undoes itself exactly", () => {
    const steps = fc.array(fc.dictionary(fc.constantFrom(...paths), fc.constantFrom("x", "y", null)), {
      maxLength: 4,
    });
    fc.assert(
      fc.property(layouts, steps, (original, changes) => {
        const model: Record<string, string | null> = Object.fromEntries(paths.map((path) => [path, null]));
        const none = { ...model };
        let text = original;
        for (const change of changes) {
          text = edit(text, change);
          Object.assign(model, change);
          const { values } = (load(text.replaceAll(/^(?= *[\]}])/gm, "  ")) as any).spec;
          for (const path of paths)
            expect(path.split(".").reduce((at, key) => at?.[key], values) ?? null).toBe(model[path]);
          const lines = new Set(text.split(/\r?\n/));
          expect(
            original.split(/\r?\n/).filter((line) => !lines.has(line) && !/tcp: [{~n]|9: h, /.test(line)),
          ).toEqual([]);
          expect(/(?<!\r)\n/.test(text)).toBe(!original.includes("\r"));
        }
        expect(edit(text, none)).toBe(original);
      }),
      { seed: 7, numRuns: 500 },
    );
  });
});
