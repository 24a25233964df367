import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { resource } from "@berth/testing/builders";
import { scratchFolder } from "@berth/testing/child";
import { describeWithPrograms } from "@berth/testing/describe-cluster";
import { GitRepository } from "@berth/testing/git-repository";
import { reservePort } from "@berth/testing/ports";
import { type Server, startApi } from "@berth/testing/programs";
import { onPath } from "@berth/testing/tools";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, it, onTestFinished } from "vitest";

const tokens = { all: "all-".repeat(8), a: "team-a-".repeat(5) };
const markup = '<img src="x" onerror="document.title=1"> & <b>bold</b>';

describeWithPrograms("the web page", ["chromium", "git"], () => {
  let api: Server;
  let browser: Browser;
  let repository: GitRepository;

  const call = (method: string, path: string, body?: object) =>
    fetch(`${api.url}/v1/${path}`, {
      method,
      body: JSON.stringify(body),
      headers: { authorization: `Bearer ${tokens.all}` },
    });
  const claim = async (path: string, request: object) => {
    const reply = await call("PUT", `namespaces/${path.replace("/", "/claims/")}`, {
      requests: [{ pool: "node-ports", ...request }],
    });
    expect(reply.status).toBe(201);
  };

  beforeAll(async () => {
    const folder = scratchFolder();
    repository = await GitRepository.create();
    const file = (name: string, content: unknown) => (
      writeFileSync(join(folder, name), JSON.stringify(content)),
      join(folder, name)
    );
    const items = [
      resource("Pool", "node-ports", { type: "NodePort", ranges: ["30000-32767"] }),
      resource("Pool", "six", { type: "Address", ranges: ["2001:db8::/64"] }),
      resource("Pool", "tcp", {
        type: "Port",
        ranges: ["50000-50099"],
        forward: { git: { url: repository.url, path: repository.path } },
      }),
      resource("Pool", "tiny", { type: "Port", ranges: [80] }),
      resource("Reservation", "vpn", { type: "NodePort", values: [30_500], reason: markup }),
      resource("Pin", "gateway", {
        service: { namespace: "edge", name: "gateway" },
        nodePorts: { tcp: 30_443 },
      }),
    ];
    const entries = [
      { token: tokens.all, namespaces: ["*"] },
      { token: tokens.a, namespaces: ["a"] },
    ];
    api = await startApi([
      `--config=${file("pools.json", { apiVersion: "v1", kind: "List", items })}`,
      `--tokens=${file("tokens.json", entries)}`,
      `--data=${join(folder, "berth.db")}`,
      `--listen=127.0.0.1:${await reservePort()}`,
    ]);
    browser = await chromium.launch({
      executablePath: onPath("chromium"),
      args: ["--disable-gpu", "--disable-quic"],
    });
  });
  afterAll(() => Promise.all([browser?.close(), api?.kill()]));

  /** A page that fails its test if it throws, breaks its own policy, or sends anything elsewhere or a token in a URL. */
  async function open(token?: string, options: BrowserContextOptions = {}) {
    const context = await browser.newContext({ viewport: { width: 1360, height: 900 }, ...options });
    const page = await context.newPage();
    const faults: string[] = [];
    page.setDefaultTimeout(45_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "console",
      (line) => line.text().startsWith("Failed to load resource") || faults.push(line.text()),
    );
    page.on("request", (request) => {
      const url = request.url();
      if (!url.startsWith(api.url) || Object.values(tokens).some((each) => url.includes(each)))
        faults.push(url);
    });
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(api.url);
    if (token) {
      await signIn(page, token);
      await page.getByRole("grid").waitFor();
    }
    return page;
  }

  async function signIn(page: Page, token: string) {
    await page.getByLabel("Token").fill(token);
    await page.keyboard.press("Enter");
  }

  async function search(page: Page, value: string) {
    await page.getByLabel("Who holds this?").fill(value);
    await page.keyboard.press("Enter");
    return page.locator('[aria-label="Search result"]');
  }

  const cell = (page: Page, label: string) => page.locator(`[role=gridcell][aria-label="${label}"]`);
  const shows = (locator: ReturnType<Page["locator"]>, text: string) =>
    expect.poll(() => locator.innerText(), { timeout: 45_000 }).toContain(text);

  it("asks for a token, refuses a wrong one, and forgets it on signing out", async () => {
    const page = await open();
    await signIn(page, "wrong");
    await shows(page.getByRole("alert"), "not known");
    await signIn(page, ` ${tokens.all} `);
    await cell(page, "30443: pinned").waitFor();
    expect(await page.locator("[role=gridcell]").count()).toBe(2768);

    await page.reload();
    await page.getByText("Sign out").click();
    await page.getByLabel("Token").waitFor();
    expect(await page.evaluate("sessionStorage.length + localStorage.length + document.cookie.length")).toBe(
      0,
    );
    expect(await page.locator("[role=gridcell]").count()).toBe(0);
  });

  it("shows a reason as text, under a policy that allows nothing inline", async () => {
    const page = await open(tokens.all);
    const result = await search(page, "30500");
    await shows(result, markup);
    await shows(await search(page, markup), "is not a");
    expect(await result.locator("img, b").count()).toBe(0);
    const policy = (await fetch(api.url)).headers.get("content-security-policy");
    expect(policy).toContain("default-src 'none'");
    expect(policy).not.toMatch(/unsafe|\*|http/);
  });

  it("names only the holders that the token may see", async () => {
    await claim("a/mine", { value: 30_001 });
    await claim("b/secret", { value: 30_002 });
    const page = await open(tokens.a);
    await shows(await search(page, "30001"), "Claim a/mine");
    await shows(await search(page, "30002"), "A Claim in another namespace");
    await shows(page.getByRole("tabpanel"), "mine");
    expect(await page.content()).not.toContain("secret");
    for (const path of ["changes", "pools/six/map"])
      expect((await fetch(`${api.url}/v1/${path}`)).status).toBe(401);
  });

  it("claims and releases, and says why it cannot", async () => {
    const page = await open(tokens.a);
    const dialog = page.locator("dialog");
    await page.getByText("New claim").click();
    await dialog.getByLabel("Name", { exact: true }).fill("web");
    await dialog.getByLabel("Exact value").fill("30500");
    await page.keyboard.press("Enter");
    await shows(dialog, 'may not create claims in namespace "default"');
    await dialog.getByLabel("Namespace").fill("a");
    await page.keyboard.press("Enter");
    await shows(dialog, "vpn");
    await dialog.getByLabel("Exact value").fill("31234");
    await page.keyboard.press("Enter");
    await cell(page, "31234: claimed").waitFor();
    await shows(page.getByRole("tabpanel"), "a/web holds 31234.");

    await page.locator('[aria-label="Release a/web"]').click();
    await dialog.getByText("Cancel").click();
    expect((await call("GET", "namespaces/a/claims/web")).status).toBe(200);
    await page.locator('[aria-label="Release a/web"]').click();
    await dialog.locator(".danger").click();
    await cell(page, "31234: free").waitFor();
    expect((await call("GET", "namespaces/a/claims/web")).status).toBe(404);
  });

  it("adds and releases a forward, and shows a hand-written one as used", async () => {
    const page = await open(tokens.all);
    const dialog = page.locator("dialog");
    await page.locator("nav").getByText("tcp").click();
    await page.locator("#tab-Claims").press("ArrowRight");
    await page.getByText("New forward").click();
    for (const [name, text] of Object.entries({ name: "db", service: "postgres", targetPort: "5432" })) {
      await dialog.locator(`[name=${name}]`).fill(text);
    }
    await page.keyboard.press("Enter");
    await shows(page.locator("tbody"), "postgres:5432 TCP");
    await cell(page, "50001: used").waitFor();
    expect(await repository.read()).toContain("default/postgres:5432");

    await page.locator('[aria-label="Release default/db"]').click();
    // The list drops a forward as soon as its removal begins.
    const removal = page.waitForResponse((response) => response.request().method() === "DELETE");
    await dialog.locator(".danger").click();
    expect((await removal).status()).toBe(204);
    await shows(page.getByRole("tabpanel"), "No forwards.");
    expect(await repository.read()).not.toContain("postgres");
  });

  it("follows others' changes, also after a restart, and does not hold up the shutdown", async () => {
    const page = await open(tokens.all);
    await claim("c/first", { value: 32_000 });
    await cell(page, "32000: claimed").waitFor();

    expect((await api.stop()).code).toBe(0);
    await shows(page.locator(".link"), "Reconnecting");
    await api.start();
    await claim("c/full", { pool: "tiny" });
    await shows(page.locator("#tab-Findings"), "1");
    await page.locator("#tab-Findings").click();
    await shows(page.getByRole("tabpanel"), "pool-nearly-full");
  });

  it("goes from a whole /64 to one holder by keyboard", async () => {
    await claim("d/near", { pool: "six" });
    await claim("d/far", { pool: "six", value: "2001:db8::20:0:0:5" });
    const page = await open(tokens.all);
    await page.keyboard.press("/");
    await page.keyboard.type("2001:DB8::1");
    await page.keyboard.press("Enter");
    await page.locator('.marked[data-range="2001:db8::1"]').waitFor();

    await page.getByRole("grid").focus();
    await page.keyboard.press("Escape");
    await page.locator('[role=grid][aria-label="Map of 2001:db8::/64"]').waitFor();
    await page.keyboard.press("ArrowRight");
    await shows(page.locator(".readout"), "2001:db8:0:0:20::/75: 1 claimed");
    await page.keyboard.press("Enter");
    await cell(page, "2001:db8::20:0:0:5: claimed").waitFor();
    await page.keyboard.press("Enter");
    await shows(page.locator(".holders").last(), "Claim d/far");
  });

  it("pages through many claims", async () => {
    await Promise.all(Array.from({ length: 30 }, (_, index) => claim(`many/c${10 + index}`, {})));
    const page = await open(tokens.all);
    await page.getByLabel("Only this namespace").fill("many");
    await page.keyboard.press("Enter");
    await shows(page.locator("tbody tr").first(), "c10");
    await page.getByText("Next").click();
    await shows(page.locator("tbody tr").first(), "c35");
    expect(await page.locator("tbody tr").count()).toBe(5);
  });

  it("fits a phone, in the dark", async () => {
    await claim(`a/${"long-name.".repeat(20)}x`, { pool: "six", value: "2001:db8::abcd:abcd:abcd:abcd" });
    const page = await open(tokens.a, { viewport: { width: 360, height: 740 }, colorScheme: "dark" });
    await search(page, "2001:db8::abcd:abcd:abcd:abcd");
    expect((await page.locator(".marked").boundingBox())!.width).toBeGreaterThan(9);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);
    expect(await page.evaluate("getComputedStyle(document.body).backgroundColor")).toBe("rgb(14, 18, 24)");
  });
});
