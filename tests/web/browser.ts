import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { readUntil } from "../support/api_serve.ts";
import type { Cli } from "../support/cli.ts";
import { needProgram } from "../support/debian.ts";

const PATIENCE_MS = 90_000;

/** Debian's Chromium, which can resolve no name and so reaches only loopback addresses. */
export async function launchChromium() {
  await needProgram("chromium");
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  return await chromium.launch({ executablePath: "/usr/bin/chromium", args });
}

/** A page in a fresh profile. Disposing of it fails on any script error, breach of the CSP or outside request. */
export async function openTab(browser, url: string, options = {}) {
  const context = await browser.newContext({ locale: "en-GB", viewport: { width: 1280, height: 800 }, ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const page = await context.newPage();
  const { origin } = new URL(url);
  const faults: string[] = [];
  const requests: string[] = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  return Object.assign(page, {
    faults,
    sent: requests,
    visit: (path: string) => page.goto(`${origin}/#/${path}`),
    button: (name: string) => page.getByRole("button", { name, exact: true }),
    see: (text: string | RegExp, within = "main") => page.locator(within).getByText(text).first().waitFor(),
    async [Symbol.asyncDispose]() {
      await context.close();
      assert.deepEqual([...faults, ...requests.filter((url) => new URL(url).origin !== origin)], []);
    },
  });
}

/** Starts `loops ui` on a free port, over the data directory of `host`, which also ends it. */
export async function serveUi(host: Cli, port = 0, options = {}) {
  const child = host.spawn(["ui", "--port", String(port), "--json"], options);
  const { url: link, tokenFile } = JSON.parse((await readUntil(child.stdout, /\{.*\}/s))[0]);
  await child.stdout.cancel();
  return { child, link, origin: new URL(link).origin, token: (await Deno.readTextFile(tokenFile)).trim() };
}

/** Signs in through the form. */
export async function signIn(tab, key: string): Promise<void> {
  await tab.locator("input[name=key]").fill(key);
  await tab.keyboard.press("Enter");
}
