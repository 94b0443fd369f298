// Drives the product's own pages in a browser, with real clicks, taps and keys.

/** @import { ChildProcess } from "node:child_process" */
/** @import { BrowserContext, BrowserContextOptions, Page } from "playwright-core" */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { closeBrowsers, newContext, raise, touch } from "./launch.js";

export { IS_FIREFOX } from "./launch.js";
export const ENGINE = process.env.ENGINE ?? "flipsix";
export const PHONE = { viewport: { width: 390, height: 664 }, hasTouch: true, isMobile: true };
export const LANDSCAPE = { ...PHONE, viewport: { width: 664, height: 390 } };
export const LAPTOP = { viewport: { width: 1024, height: 700 } };
export const DESKTOP = { viewport: { width: 1440, height: 900 } };

/** What Chromium and Firefox log by themselves when a server is gone. A page cannot prevent it. */
const FAILED_CONNECTION = new RegExp(
  [
    "^WebSocket connection to '[^']*' failed",
    "^Failed to load resource: net::ERR_",
    "^Firefox can.t establish a connection to the server",
    "^The connection to \\S+ was interrupted",
  ].join("|"),
);

export const folder = mkdtempSync(join(tmpdir(), "flipsix-"));
after(async () => {
  await closeBrowsers();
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

/** What the tabs of one test share: the library, its servers, the browser profiles and what went wrong in them. */
class Fixture {
  library = mkdtempSync(join(folder, "library-"));
  url = "";
  /** @type {ChildProcess[]} */
  servers = [];
  /** @type {BrowserContext[]} */
  contexts = [];
  /** @type {string[]} */
  faults = [];
  expectsFailedConnections = false;
  unloadPrompts = 0;

  /** @param {BrowserContextOptions} device */
  constructor(device) {
    this.device = device;
  }

  /** A blank tab in a fresh browser profile. @param {BrowserContextOptions} device */
  async newBrowser(device) {
    const context = await newContext(device);
    this.contexts.push(context);
    context.on("console", (message) => ["error", "warning"].includes(message.type()) && this.#logged(message.text()));
    context.on("weberror", (error) => this.#logged(String(error.error().stack)));
    context.on("dialog", (dialog) => {
      const isUnload = dialog.type() === "beforeunload";
      if (isUnload) this.unloadPrompts++;
      else this.faults.push(`a dialog: ${dialog.message()}`);
      // The tab may have closed by now.
      (isUnload ? dialog.accept() : dialog.dismiss()).catch(() => {});
    });
    context.on("request", (request) => {
      if (!/^(http:\/\/127\.0\.0\.1:|blob:|data:|file:.*\.html)/.test(request.url())) this.faults.push(request.url());
    });
    return new Tab(await context.newPage(), this);
  }

  /** Runs `flipsix study` on the library, and gives the URL that it prints. @param {string[]} flags */
  async serve(flags) {
    const command = ["study", "--no-open", "--threads", "1", "--library", this.library, ...flags];
    const server = spawn(ENGINE, command, { stdio: ["ignore", "pipe", "inherit"] });
    this.servers.push(server);
    for await (const line of createInterface(server.stdout)) return line;
    throw new Error(`flipsix ${command.join(" ")} ended without printing a URL`);
  }

  async killServers() {
    const running = this.servers.splice(0).filter((server) => server.exitCode === null && server.signalCode === null);
    await Promise.all(running.map((server) => server.kill("SIGKILL") && once(server, "exit")));
  }

  async close() {
    for (const context of this.contexts) await context.close();
    await this.killServers();
  }

  /** @param {string} text */
  #logged(text) {
    if (!(this.expectsFailedConnections && FAILED_CONNECTION.test(text))) this.faults.push(text);
  }
}

export class Tab {
  #fixture;

  /**
   * @param {Page} page
   * @param {Fixture} fixture
   */
  constructor(page, fixture) {
    this.page = page;
    this.#fixture = fixture;
  }

  /** The folder of this test's library. */
  get library() {
    return this.#fixture.library;
  }

  /** The study page's URL, without a fragment. */
  get url() {
    return this.#fixture.url;
  }

  /** How often a tab of this test has asked before it was closed or reloaded. The answer is always to go on. */
  get unloadPrompts() {
    return this.#fixture.unloadPrompts;
  }

  /** From now on, the browser's own messages about failed connections are no faults, in any tab of this test. */
  expectFailedConnections() {
    this.#fixture.expectsFailedConnections = true;
  }

  /** Opens a study page, and waits until it is ready. @param {string} url */
  async open(url) {
    this.#fixture.url = url.replace(/#.*/, "");
    await this.page.goto(url);
    await this.waitFor("body:not([aria-busy])");
    return this;
  }

  /** Starts a server on a free port, unless `flags` name one, and opens its page. @param {string[]} flags */
  async startStudy(...flags) {
    await this.open(await this.#fixture.serve(flags.includes("--port") ? flags : ["--port", "0", ...flags]));
  }

  /** Kills the server with SIGKILL, and waits until it is gone. */
  killServer() {
    return this.#fixture.killServers();
  }

  /**
   * Runs `flipsix study` on the same library, and gives the URL that it prints. It opens no page. If a server is still
   * running, this is a second `study`.
   * @param {string[]} flags
   */
  async restartServer(...flags) {
    const url = await this.#fixture.serve(flags);
    this.#fixture.url = url.replace(/#.*/, "");
    return url;
  }

  /** Opens the page in another tab of the same browser profile. */
  async openTab(url = this.url) {
    return new Tab(await this.page.context().newPage(), this.#fixture).open(url);
  }

  /** Opens the page in a fresh browser profile. */
  async openInNewBrowser(device = this.#fixture.device) {
    return (await this.#fixture.newBrowser(device)).open(this.url);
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
  async waitFor(selector, hasText) {
    await raise(this.page);
    return this.page.locator(selector, { hasText }).first().waitFor({ state: "attached" });
  }

  /**
   * Waits until exactly `count` elements match `selector`.
   * @param {string} selector
   * @param {number} count
   */
  async count(selector, count) {
    await raise(this.page);
    const holds = `document.querySelectorAll(${JSON.stringify(selector)}).length`;
    for (let tries = 0, found; (found = await this.page.evaluate(holds)) !== count; tries++) {
      assert.ok(tries < 600, `${found} elements match ${selector}, not ${count}`);
      await this.page.waitForTimeout(50);
    }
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
    await raise(this.page);
    const scope = this.page.locator("dialog, body:not(:has(dialog))");
    await scope.getByRole("button", { name, exact: true }).or(scope.getByRole("tab", { name })).click();
  }

  /** Presses an entry of the menu, and waits until that has closed. @param {string} name */
  async menu(name) {
    await this.count("dialog", 0);
    await this.press("Menu");
    await this.waitFor("dialog .entries");
    await this.press(name);
    await this.count("dialog .entries", 0);
  }

  /** Downloads the game, and gives the file's text. @param {string} format */
  async save(format) {
    await this.menu("Save");
    await this.choose({ Format: format });
    return this.download("Download");
  }

  /** Presses a button, and gives the text of the file that it downloads. @param {string} name */
  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return readFileSync(await download.path(), "utf8");
  }

  /** The text of each file in the library's folder of games. */
  storedGames() {
    const games = join(this.library, "games");
    const names = existsSync(games) ? readdirSync(games).filter((name) => name.endsWith(".json")) : [];
    return names.map((name) => readFileSync(join(games, name), "utf8"));
  }

  /** Waits until a game in the library holds `text`. @param {string} text */
  async stored(text) {
    const isStored = () => this.storedGames().some((game) => game.includes(text));
    for (let tries = 0; tries < 600 && !isStored(); tries++) await setTimeout(50);
    assert.ok(isStored(), `the library lacks ${text}`);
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
    return this.page.evaluate(async (name) => {
      // The board may be about to turn or zoom.
      await new Promise(requestAnimationFrame);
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

  /** Drags or pinches. @param {[number, number][][]} fingers The points that each finger visits. */
  touch(...fingers) {
    return touch(this.page, fingers);
  }

  /** @param {string} text */
  async paste(text) {
    await this.menu("Open");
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
    if (path) await this.page.screenshot({ path, animations: "disabled" });
  }
}

/**
 * A test with a fresh browser profile and an empty library. It fails on a console error or warning, an alert, or a
 * request that is not local.
 * @param {string} name
 * @param {BrowserContextOptions} device
 * @param {(tab: Tab, note: (text: string) => void) => Promise<void>} steps
 */
export function browserTest(name, device, steps) {
  test(name, async (report) => {
    const fixture = new Fixture(device);
    const tab = await fixture.newBrowser(device);
    try {
      await steps(tab, (text) => report.diagnostic(text));
    } catch (error) {
      await tab.checkLayout(`failed ${name}`).catch(() => {});
      for (const fault of fixture.faults) report.diagnostic(`fault: ${fault}`);
      throw error;
    } finally {
      await fixture.close();
    }
    assert.deepEqual(fixture.faults, []);
  });
}
