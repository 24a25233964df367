// Brings the reference tables and the chart's generated files up to date.
import { writeFileSync } from "node:fs";
import { generatedFiles, root } from "./reference/index.ts";

for (const [path, text] of await generatedFiles()) writeFileSync(root + path, text);
