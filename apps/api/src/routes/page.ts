import { readFile } from "node:fs/promises";
import type { Routes } from "../context.ts";

/** What the build puts in web/, beside the program. */
const files = {
  "/": { file: "index.html", type: "text/html; charset=utf-8" },
  "/page.js": { file: "page.js", type: "text/javascript; charset=utf-8" },
  "/page.css": { file: "page.css", type: "text/css; charset=utf-8" },
  "/icon.svg": { file: "icon.svg", type: "image/svg+xml" },
} as const;

const headers = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join("; "),
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cache-control": "no-cache",
} as const;

/** The web page. Its files hold no data, so they need no token; the calls that it makes do. */
export const pageRoutes: Routes = (app) => {
  for (const [path, { file, type }] of Object.entries(files)) {
    app.get(path, { config: { public: true }, schema: { hide: true } }, async (_, reply) =>
      reply
        .headers(headers)
        .type(type)
        .send(await readFile(new URL(`web/${file}`, import.meta.url))),
    );
  }
};
