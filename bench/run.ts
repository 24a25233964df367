// Runs the named benchmark rows, or all, and prints a Markdown table of figures and ratios.
import { cpus } from "node:os";
import type { Comparison, Row } from "./row.ts";
import { rows } from "./rows/index.ts";

const figure: Intl.NumberFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

function line({ work, unit, berth, peer, target }: Comparison): string {
  const result: number = peer ? berth / peer.value : berth;
  const suffix: string = peer ? "x" : ` ${unit}`;
  let verdict = "";
  if (target && "atLeast" in target) {
    verdict = `≥ ${figure.format(target.atLeast)}${suffix}: ${result >= target.atLeast ? "met" : "missed"}`;
  } else if (target) {
    verdict = `≤ ${figure.format(target.atMost)}${suffix}: ${result <= target.atMost ? "met" : "missed"}`;
  }
  const beside: string = peer
    ? `${peer.name}: ${figure.format(peer.value)} ${unit} | ${figure.format(result)}x`
    : " | ";
  return `| ${work} | ${figure.format(berth)} ${unit} | ${beside} | ${verdict} |`;
}

const names: string[] = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(rows);
const loaders: (() => Promise<{ row: Row }>)[] = names.map((name) => {
  const load = rows[name];
  if (load) return load;
  console.error(`There is no row named ${name}. The rows are: ${Object.keys(rows).join(", ")}.`);
  return process.exit(2);
});

console.log(`${cpus().length} x ${cpus()[0]?.model}, Node ${process.version}\n`);
console.log("| Work | Berth | Peer or floor | Ratio | Target |\n| --- | --- | --- | --- | --- |");
for (const load of loaders) {
  const { row } = await load();
  for (const comparison of await row()) console.log(line(comparison));
}
