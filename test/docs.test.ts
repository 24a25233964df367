import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { load } from "js-yaml";
import { expect, it } from "vitest";
import { generatedFiles, root } from "../scripts/reference/index.ts";

const read = (path: string) => readFileSync(join(root, path), "utf8");

it("has current reference tables, CRDs and values schema", async () => {
  for (const [path, text] of await generatedFiles())
    expect.soft(read(path), `${path}: run "npm run docs"`).toBe(text);
});

it("gives the chart and every package the same version", () => {
  const { version } = JSON.parse(read("package.json"));
  expect(load(read("charts/berth/Chart.yaml"))).toMatchObject({ version, appVersion: version });
  for (const folder of ["apps/api", "apps/cli", "apps/controller", "packages/core", "packages/client"]) {
    expect(JSON.parse(read(`${folder}/package.json`)).version).toBe(version);
  }
});

it("links only to files and headings that exist", () => {
  const pagesIn = (folder: string, recursive: boolean) =>
    readdirSync(join(root, folder), { recursive, encoding: "utf8" })
      .filter((name) => name.endsWith(".md"))
      .map((name) => join(folder, name));
  const withoutCode = (path: string) => read(path).replaceAll(/^```[^]*?^```/gm, "");
  const anchorsOf = (path: string) =>
    [...withoutCode(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title!
        .toLowerCase()
        .replaceAll(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );

  const broken: string[] = [];
  for (const page of [...pagesIn(".", false), ...pagesIn("docs", true), ...pagesIn("examples", true)]) {
    for (const [link, file, anchor] of withoutCode(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = file ? join(dirname(page), file) : page;
      if (!existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor)))
        broken.push(`${page} ${link}`);
    }
  }
  expect(broken).toEqual([]);
});
