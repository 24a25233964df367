import { dirname } from "node:path";
import { berth } from "@berth/testing/programs";
import { scratch } from "@berth/testing/scratch";
import { load } from "js-yaml";
import { describe, expect, it } from "vitest";

const manifest = (name: string, nodePort: number | string) => `apiVersion: v1
kind: Service
metadata:
  name: ${name}
spec:
  type: NodePort
  ports:
    - port: 80
      nodePort: ${nodePort}
`;

/** Runs berth in a new folder with these files. */
function inFolder(files: Record<string, string>) {
  const file = scratch();
  for (const [name, text] of Object.entries(files)) file(name, text);
  return (...args: string[]) => berth(args, { cwd: dirname(file("any")) });
}

const clash = {
  "a.yaml": manifest("web", 31234),
  "b c.yaml": `# the dashboard\n---\n${manifest("grafana", '"31234"')}`,
};

describe("berth audit -f", () => {
  it("exits with 1 when two manifests ask for 31234, naming both files and lines", async () => {
    const { code, stdout, stderr } = await inFolder(clash)("audit", "-f", ".", "-n", "shop");
    expect({ code, stderr }).toEqual({ code: 1, stderr: "" });
    expect(stdout).toBe(`Read 2 files: 2 Services.

error [duplicate] Node port 31234 is asked for by Service shop/web and Service shop/grafana.
    Service shop/web       spec.ports[0].nodePort   a.yaml:9
    Service shop/grafana   spec.ports[0].nodePort   b c.yaml:11
    Fix: Give all but one another port, such as 30000, or leave the number out to get a free one.

Usage
  Node ports (assumed)   30000-32767   [#.......................]   0%   1 used, 2,767 free

The node port range is assumed to be 30000-32767, Kubernetes' default. Give the real one with --node-port-range.

1 error, 0 warnings.
`);
  });

  it("gives the same report in JSON and YAML, and the same findings in SARIF", async () => {
    const run = inFolder(clash);
    const [json, yaml, sarif] = await Promise.all(
      ["json", "yaml", "sarif"].map((format) => run("audit", "-f", ".", "-o", format)),
    );
    expect([json!.code, yaml!.code, sarif!.code]).toEqual([1, 1, 1]);
    expect(load(yaml!.stdout)).toEqual(JSON.parse(json!.stdout));
    expect(JSON.parse(json!.stdout)).toMatchObject({
      version: 1,
      complete: true,
      findings: [{ code: "duplicate", value: 31234 }],
    });
    const [{ tool, results }] = JSON.parse(sarif!.stdout).runs;
    const at = (uri: string, startLine: number) => [
      { physicalLocation: { artifactLocation: { uri }, region: { startLine } } },
    ];
    expect(results).toMatchObject([
      { level: "error", locations: at("a.yaml", 9), relatedLocations: at("b%20c.yaml", 11) },
    ]);
    expect(tool.driver.rules[results[0].ruleIndex].id).toBe("duplicate");
  });

  it("gives code scanning what it requires, also of findings that are in no file", async () => {
    const reservation = `apiVersion: berth.dev/v1alpha1
kind: Reservation
metadata: {name: r}
spec: {type: NodePort, values: [31234], reason: "{0} [here](https://example.com)"}`;
    const { stdout } = await berth(["audit", "-f", "-", "-o", "sarif", "--node-port-range", "30000-40000"], {
      input: `${manifest("web", 31234)}---\n${reservation}`,
    });
    const [{ tool, results }] = JSON.parse(stdout).runs;
    const text = { text: expect.stringMatching(/\w/) };
    for (const rule of tool.driver.rules)
      expect(rule).toMatchObject({ shortDescription: text, fullDescription: text, help: text });
    const places = ({ locations, relatedLocations }: any) =>
      [...locations, ...relatedLocations].map(
        ({ physicalLocation: { artifactLocation, region } }) => `${artifactLocation.uri}:${region.startLine}`,
      );
    expect(results.map(places)).toEqual([["%3Cstdin%3E:9", "%3Cstdin%3E:14"], ["cluster:1"]]);
    expect(results[0].message.text).toContain("{{0}} [here] (https://example.com)");
  });

  it("reads a file with a byte-order mark and CRLF from standard input", async () => {
    const input = `\uFEFF${clash["a.yaml"]}---\n---\n${clash["b c.yaml"]}`.replaceAll("\n", "\r\n");
    const { code, stdout } = await berth(["audit", "-f", "-"], { input });
    expect([code, stdout.match(/<stdin>:\d+/g)]).toEqual([1, ["<stdin>:9", "<stdin>:22"]]);
  });

  it("names an unrendered template, reports the rest, and exits with 2", async () => {
    const { code, stdout, stderr } = await inFolder({
      ...clash,
      "t.yaml": manifest("t", "{{ .Values.port }}"),
    })("audit", "-f", ".");
    expect(code).toBe(2);
    expect(stdout).toMatch(/31234[^]*t\.yaml:9: is an unrendered template[^]*incomplete/);
    expect(stderr).toContain("t.yaml:9");
  });

  it("does not take empty input for a clean result", async () => {
    expect(await berth(["audit", "-f", "-"], { input: "" })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no Kubernetes manifests"),
    });
  });

  it("exits with 0 for warnings, unless --strict, and leaves out what --ignore names", async () => {
    const run = inFolder({ "a.yaml": manifest("web", 35000) });
    const wide = ["audit", "-f", ".", "--node-port-range", "30000-40000"];
    const runs = await Promise.all([
      run(...wide),
      run(...wide, "--strict"),
      run(...wide, "--strict", "--ignore", "ephemeral-overlap"),
    ]);
    expect(runs.map(({ code }) => code)).toEqual([0, 1, 0]);
    expect(runs[0].stdout).toContain("32768-60999");
  });

  it("refuses bad flags with 2", async () => {
    const run = inFolder(clash);
    const runs = await Promise.all(
      [
        ["--node-port-range", "9-1"],
        ["--ignore", "nope"],
        ["-o", "xml"],
      ].map((flag) => run("audit", "-f", ".", ...flag)),
    );
    expect(runs).toMatchObject(
      ["swap its ends", 'no code "nope"', 'no format "xml"'].map((cause) => ({
        code: 2,
        stdout: "",
        stderr: expect.stringContaining(cause),
      })),
    );
  });

  it("prints no control character that a manifest has", async () => {
    const { stdout } = await inFolder({ ...clash, "e.yaml": manifest('"x\\e[2J\\ny"', 31234) })(
      "audit",
      "-f",
      ".",
    );
    expect(stdout).toContain("x [2J y");
    expect(stdout).not.toContain("\u001B");
  });
});

describe("berth who -f", () => {
  it("names each holder, or says that the value is free", async () => {
    const run = inFolder(clash);
    const [taken, free, none] = await Promise.all(
      ["31234", "31235", "web"].map((value) => run("who", value, "-f", ".")),
    );
    expect(taken).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/default\/web .* a\.yaml:9\n.*default\/grafana/),
    });
    expect(free).toMatchObject({ code: 0, stdout: expect.stringContaining("31235 is free") });
    expect(none).toMatchObject({ code: 2, stderr: expect.stringContaining("not a port") });
  });
});
