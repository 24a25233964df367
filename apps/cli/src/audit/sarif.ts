import { createHash } from "node:crypto";
import { isAbsolute, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { Report } from "@berth/core/audit";
import { type Finding, findingCodes } from "@berth/core/findings";
import { describeObject, objectKey, type Place } from "@berth/core/uses";
import packageJson from "../../package.json" with { type: "json" };

const codes: string[] = Object.keys(findingCodes);
const cluster = "cluster";
/** As many as GitHub shows. It refuses a result with ten times that. */
const mostRelated = 100;

/** Code scanning matches paths from the repository's root, so one under the working folder stays relative. */
function uriOf(file: string): string {
  const path: string = relative("", file);
  const steps: string[] = path.split(sep);
  return steps[0] === ".." || isAbsolute(path)
    ? pathToFileURL(file).href
    : steps.map(encodeURIComponent).join("/");
}

/** Braces would mark a placeholder, and "](" a link. */
function literal(text: string): { text: string } {
  return { text: text.replaceAll(/[{}]/g, "$&$&").replaceAll("](", "] (") };
}

function physical(uri: string, startLine = 1): object {
  return { physicalLocation: { artifactLocation: { uri }, region: { startLine } } };
}

/** GitHub refuses a whole report for one location without a path, so an object in no file has one under `cluster`. */
function location(place: Place): object {
  const { kind, namespace, name, field, file, line } = place;
  const steps: string[] = namespace ? [kind, namespace, name] : [kind, name];
  return {
    ...physical(
      file === undefined ? [cluster, ...steps.map(encodeURIComponent)].join("/") : uriOf(file),
      line,
    ),
    logicalLocations: [{ name, fullyQualifiedName: steps.join("/"), kind: "resource" }],
    message: literal(describeObject(place) + (field ? `, ${field}` : "")),
  };
}

function result({ code, severity, message, value, holders, wayOut }: Finding): object {
  const primary: Place | undefined = holders.find(({ file }) => file !== undefined) ?? holders[0];
  const identity: string = JSON.stringify([code, value, holders.map(objectKey).sort()]);
  return {
    ruleId: code,
    ruleIndex: codes.indexOf(code),
    level: severity,
    message: literal(`${message} ${wayOut}`),
    locations: [primary ? location(primary) : physical(cluster)],
    relatedLocations: holders
      .filter((place) => place !== primary)
      .slice(0, mostRelated)
      .map((place, id) => ({ id, ...location(place) })),
    partialFingerprints: { "berthFinding/v1": createHash("sha256").update(identity).digest("hex") },
  };
}

/** The report in SARIF 2.1.0, which code scanning services read. */
export function reportSarif({ findings, complete, assumptions, gaps }: Report): string {
  const rules = Object.entries(findingCodes).map(([id, { severity, description }]) => ({
    id,
    shortDescription: { text: description },
    fullDescription: { text: description },
    help: { text: `${description} Each result says what to do. See "${id}" in Berth's docs/findings.md.` },
    defaultConfiguration: { level: severity },
  }));
  const toolExecutionNotifications = [
    ...gaps.map((gap) => ({
      level: "error",
      message: literal(gap.message),
      locations: gap.file ? [physical(uriOf(gap.file), gap.line)] : [],
    })),
    ...assumptions.map((text) => ({ level: "note", message: literal(text) })),
  ];
  const run = {
    tool: { driver: { name: "berth", version: packageJson.version, rules } },
    invocations: [{ executionSuccessful: complete, toolExecutionNotifications }],
    results: findings.map(result),
  };
  const $schema = "https://json.schemastore.org/sarif-2.1.0.json";
  return `${JSON.stringify({ $schema, version: "2.1.0", runs: [run] }, null, 2)}\n`;
}
