// Starts the real `formic inspect` on a copy of the examples, and opens it in Chromium.
//
// FORMIC is the command to test. CHROMIUM is the browser, if `chromium` is not on the PATH.
// FORMIC_PAGE is an index.html to use in place of the one in the command, which saves building that.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

// The build installs the packages outside the source tree, and runs the tests there.
const { chromium } = createRequire(resolve("package.json"))("playwright-core");

const repository = fileURLToPath(new URL("../../..", import.meta.url));
const formic = resolve(process.env.FORMIC ?? join(repository, "build/release/formic"));
const PATIENCE_MS = 60_000;

export function launchBrowser() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert(executablePath, "chromium is not on the PATH, and CHROMIUM is not set");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Repeats a check until it no longer throws. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 25));
    }
  }
}

/** One test's files, server and page. */
export class Desk {
  folder = mkdtempSync(join(tmpdir(), "formic-inspector-"));
  /** Errors in the page, and requests that it should not have made. */
  complaints = [];

  constructor(browser) {
    this.browser = browser;
    cpSync(join(repository, "examples"), this.folder, { recursive: true });
  }

  write(file, text) {
    writeFileSync(join(this.folder, file), text);
  }

  edit(file, from, to) {
    const text = readFileSync(join(this.folder, file), "utf8");
    assert(text.includes(from), `${file} lacks ${from}`);
    this.write(file, text.replaceAll(from, to));
  }

  run(...words) {
    execFileSync(formic, words, { cwd: this.folder, stdio: "pipe" });
  }

  async inspect(...words) {
    this.server = spawn(formic, ["inspect", ...words], { cwd: this.folder });
    this.stopped = once(this.server, "close");
    let errors = "";
    this.server.stderr.on("data", (text) => (errors += text));
    for await (const address of createInterface(this.server.stdout)) return this.open(address);
    await this.stopped;
    assert.fail(`formic inspect gave no address: ${errors}`);
  }

  async open(address) {
    const page = (this.page = await this.browser.newPage({ viewport: { width: 1440, height: 900 } }));
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.complaints.push(error.stack));
    // React reports here what it has caught.
    page.on("console", (message) => /^\w*Error/.test(message.text()) && this.complaints.push(message.text()));
    const served = address.startsWith("http");
    const allowed = ["data:", "blob:", served ? `${new URL(address).origin}/` : address];
    page.on("request", (request) => {
      if (!allowed.some((start) => request.url().startsWith(start))) this.complaints.push(`asked for ${request.url()}`);
    });
    if (served && process.env.FORMIC_PAGE) {
      await page.context().grantPermissions(["local-network-access"]);
      await page.route(
        (url) => url.pathname === "/",
        (route) => route.fulfill({ path: process.env.FORMIC_PAGE }),
      );
    }
    await page.goto(address);
    await page.locator("svg[aria-busy=false]").waitFor();
    return page;
  }

  async stopServer() {
    this.server?.kill("SIGINT");
    await this.stopped;
  }

  async clear() {
    await this.page?.close();
    await this.stopServer();
    rmSync(this.folder, { recursive: true });
  }
}
