// Drives the product's own pages in Chromium, with real clicks, taps and keys.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

export const ENGINE = process.env.ENGINE ?? "flipsix";
export const MARKUP = "<img src=x onerror=alert(1)></script>";
export const DESKTOP = { viewport: { width: 1360, height: 820 } };
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

export const folder = mkdtempSync(join(tmpdir(), "flipsix-"));
const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * @param {string} name
 * @param {string | Uint8Array} content
 */
export function writeTemporary(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

export class Tab {
  /** @type {import("node:child_process").ChildProcess[]} */
  servers = [];

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {string[]} flags */
  async startStudy(...flags) {
    const command = ["study", "--no-open", "--port", "0", "--threads", "1", ...flags];
    const server = spawn(ENGINE, command, { stdio: ["ignore", "pipe", "inherit"] });
    this.servers.push(server);
    const [url] = await once(createInterface(server.stdout), "line");
    await this.page.goto(url);
    await this.waitFor("body:not([aria-busy])");
  }

  async reload() {
    await this.page.reload();
    await this.waitFor("body:not([aria-busy])");
  }

  /**
   * Waits for an element.
   * @param {string} selector
   * @param {string | RegExp} [hasText]
   */
  waitFor(selector, hasText) {
    return this.page.locator(selector, { hasText }).first().waitFor({ state: "attached" });
  }

  /**
   * Waits until exactly `count` elements match `selector`.
   * @param {string} selector
   * @param {number} count
   */
  async count(selector, count) {
    const holds = `document.querySelectorAll(${JSON.stringify(selector)}).length`;
    for (let tries = 0; tries < 600 && (await this.page.evaluate(holds)) !== count; tries++)
      await this.page.waitForTimeout(50);
    assert.equal(await this.page.evaluate(holds), count, selector);
  }

  /**
   * @param {number} black
   * @param {number} white
   */
  async discs(black, white) {
    await this.count(".disc.black", black);
    await this.count(".disc.white", white);
  }

  /** Presses the button or tab of this name, within the dialog if one is open. @param {string} name */
  async press(name) {
    const scope = this.page.locator((await this.page.locator("dialog").count()) ? "dialog" : "body");
    await scope.getByRole("button", { name, exact: true }).or(scope.getByRole("tab", { name })).click();
  }

  /** @param {string} keys */
  async keys(keys) {
    for (const key of keys.split(" ")) await this.page.keyboard.press(key);
  }

  /**
   * @param {Record<string, string>} choices The option to select in each dropdown of the open dialog, by the dropdown's
   *   label. If two have the same label, the last is used.
   */
  async choose(choices) {
    for (const [label, value] of Object.entries(choices)) {
      await this.page.locator(`dialog .field:has(> span:text-is("${label}")) select`).last().selectOption(value);
    }
  }

  /** The middle of a cell such as `f5` or `J9`, on the screen. @param {string} name */
  centreOf(name) {
    return this.page.evaluate((name) => {
      const discs = document.querySelectorAll(".discs circle");
      const row = Number(name.slice(1)) - Number(name[0] >= "a");
      const disc = discs[row * Math.sqrt(discs.length) + name.toLowerCase().charCodeAt(0) - 97];
      const { x, y, width, height } = disc.getBoundingClientRect();
      return /** @type {[number, number]} */ ([x + width / 2, y + height / 2]);
    }, name);
  }

  /** @param {string} cells */
  async click(cells) {
    for (const name of cells.split(" ")) await this.page.mouse.click(...(await this.centreOf(name)));
  }

  /** @param {string} cells */
  async tap(cells) {
    for (const name of cells.split(" ")) await this.page.touchscreen.tap(...(await this.centreOf(name)));
  }

  /** @param {string} text */
  async paste(text) {
    await this.press("Open");
    await this.page.locator("dialog textarea").fill(text);
    await this.press("Open the text");
  }

  /**
   * @param {string} button
   * @param {string[]} paths
   */
  async chooseFiles(button, ...paths) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.press(button)]);
    await chooser.setFiles(paths);
  }

  /**
   * Checks that the page fits the screen's width, and saves a screenshot in the folder $SHOTS, if that is set.
   * @param {string} name
   */
  async checkLayout(name) {
    const width = await this.page.evaluate(() => document.documentElement.scrollWidth);
    assert.equal(width, this.page.viewportSize()?.width, `the width of ${name}`);
    const path = process.env.SHOTS && join(process.env.SHOTS, `${name}.png`);
    if (path) await this.page.screenshot({ path, fullPage: true, animations: "disabled" });
  }
}

/**
 * A test in a fresh browser profile. It fails on a console error or warning, an alert, or a request that is not local.
 * @param {string} name
 * @param {import("playwright-core").BrowserContextOptions} device
 * @param {(tab: Tab, note: (text: string) => void) => Promise<void>} steps
 */
export function browserTest(name, device, steps) {
  test(name, async (report) => {
    const context = await browser.newContext(device);
    const tab = new Tab(await context.newPage());
    /** @type {string[]} */
    const faults = [];
    context.on("console", (message) => ["error", "warning"].includes(message.type()) && faults.push(message.text()));
    context.on("weberror", (error) => faults.push(String(error.error().stack)));
    context.on("dialog", (dialog) => (faults.push(`a dialog: ${dialog.message()}`), dialog.dismiss()));
    context.on("request", (request) => {
      if (!/^(http:\/\/127\.0\.0\.1:|blob:|file:.*\.html)/.test(request.url())) faults.push(request.url());
    });
    try {
      await steps(tab, (text) => report.diagnostic(text));
    } catch (error) {
      await tab.checkLayout(`failed ${name}`).catch(() => {});
      throw error;
    } finally {
      await context.close();
      tab.servers.forEach((server) => server.kill());
      assert.deepEqual(faults, []);
    }
  });
}
