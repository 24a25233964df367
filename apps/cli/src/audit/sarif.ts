import { createHash } from "node:crypto";
import { isAbsolute, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { Report } from "@berth/core/audit";
import { type Finding, findingCodes } from "@berth/core/findings";
import { describeObject, objectKey, type Place } from "@berth/core/uses";
import packageJson from "../../package.json" with { type: "json" };

const codes: string[] = Object.keys(findingCodes);

/** Code scanning matches paths from the repository's root, so one under the working folder stays relative. */
function uriOf(file: string): string {
  const path: string = relative("", file);
  const steps: string[] = path.split(sep);
  return steps[0] === ".." || isAbsolute(path)
    ? pathToFileURL(file).href
    : steps.map(encodeURIComponent).join("/");
}

function physical({ file, line }: Pick<Place, "file" | "line">): object {
  if (file === undefined) return {};
  return {
    physicalLocation: {
      artifactLocation: { uri: uriOf(file) },
      ...(line && { region: { startLine: line } }),
    },
  };
}

function location(place: Place): object {
  const { kind, namespace, name, field } = place;
  const fullyQualifiedName: string = [kind, namespace, name].filter(Boolean).join("/");
  return {
    ...physical(place),
    logicalLocations: [{ name, fullyQualifiedName, kind: "resource" }],
    message: { text: describeObject(place) + (field ? `, ${field}` : "") },
  };
}

function result({ code, severity, message, value, holders, wayOut }: Finding): object {
  const primary: Place | undefined = holders.find(({ file }) => file !== undefined) ?? holders[0];
  const identity: string = JSON.stringify([code, value, holders.map(objectKey).sort()]);
  return {
    ruleId: code,
    ruleIndex: codes.indexOf(code),
    level: severity,
    message: { text: `${message} ${wayOut}` },
    locations: primary ? [location(primary)] : [],
    relatedLocations: holders
      .filter((place) => place !== primary)
      .map((place, id) => ({ id, ...location(place) })),
    partialFingerprints: { "berthFinding/v1": createHash("sha256").update(identity).digest("hex") },
  };
}

/** The report in SARIF 2.1.0, which code scanning services read. */
export function reportSarif({ findings, complete, assumptions, gaps }: Report): string {
  const rules = Object.entries(findingCodes).map(([id, { severity, description }]) => ({
    id,
    shortDescription: { text: description },
    defaultConfiguration: { level: severity },
  }));
  const toolExecutionNotifications = [
    ...gaps.map((gap) => ({
      level: "error",
      message: { text: gap.message },
      locations: gap.file ? [physical(gap)] : [],
    })),
    ...assumptions.map((text) => ({ level: "note", message: { text } })),
  ];
  const run = {
    tool: { driver: { name: "berth", version: packageJson.version, rules } },
    invocations: [{ executionSuccessful: complete, toolExecutionNotifications }],
    results: findings.map(result),
  };
  const $schema = "https://json.schemastore.org/sarif-2.1.0.json";
  return `${JSON.stringify({ $schema, version: "2.1.0", runs: [run] }, null, 2)}\n`;
}
