// Starts the browser that $BROWSER names: `chromium`, the default, or `firefox`, which is Debian's firefox-esr.
// Playwright drives a stock Firefox through WebDriver BiDi, and this file supplies what that lacks.

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */
import { execFileSync } from "node:child_process";
import { chromium, firefox } from "playwright-core";

// Desktops set BROWSER for their own use, often to a path.
export const IS_FIREFOX = /firefox/.test(process.env.BROWSER ?? "");

/** The running browsers, by their preferences. @type {Map<string, Promise<Browser>>} */
const browsers = new Map();

/** @param {string} program */
function findProgram(program) {
  return execFileSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).trim();
}

/**
 * Playwright's own object behind a public one. Its version is pinned in package.json, so these internals hold still.
 * @param {any} object
 */
function internalsOf(object) {
  return object._connection.toImpl(object);
}

/**
 * Firefox has no command that emulates media features, so each kind of device gets a browser with these preferences.
 * @param {BrowserContextOptions} device
 */
function preferencesFor({ colorScheme, hasTouch, reducedMotion }) {
  const [coarse, fineWithHover] = [1, 6];
  return {
    "layout.css.prefers-color-scheme.content-override": colorScheme === "dark" ? 0 : 1,
    "ui.prefersReducedMotion": Number(reducedMotion === "reduce"),
    "ui.primaryPointerCapabilities": hasTouch ? coarse : fineWithHover,
    "ui.allPointerCapabilities": hasTouch ? coarse : fineWithHover,
    "dom.w3c_touch_events.enabled": Number(hasTouch === true),
    // Scrollbars that take no room, as in headless Chromium and on phones.
    "ui.useOverlayScrollbars": 1,
  };
}

/** @param {Record<string, number>} firefoxUserPrefs */
async function launchFirefox(firefoxUserPrefs) {
  const executablePath = findProgram("firefox-esr");
  const browser = await firefox.launch({ channel: "moz-firefox", executablePath, firefoxUserPrefs });
  // Playwright sends the missing command for every new context. `page.emulateMedia` still fails, as it should.
  const session = internalsOf(browser)._browserSession;
  const send = session.send.bind(session);
  /** @type {(method: string, parameters: object) => Promise<unknown>} */
  session.send = async (method, parameters) =>
    method === "emulation.setMediaFeaturesOverride" ? {} : send(method, parameters);
  return browser;
}

/** Playwright's own tap does nothing in Firefox. @param {Page} page */
function supplyTaps(page) {
  /** @type {(progress: unknown, x: number, y: number) => Promise<void>} */
  internalsOf(page).delegate.rawTouchscreen.tap = (_, x, y) => touch(page, [[[x, y]]]);
}

/** Playwright drops the events of a download that has no id, and Firefox gives none to a blob's. @param {Page} page */
function supplyDownloads(page) {
  const session = internalsOf(page).delegate._session;
  for (const name of ["browsingContext.downloadWillBegin", "browsingContext.downloadEnd"])
    session.prependListener(name, (/** @type {any} */ event) => (event.download ??= event.url));
}

/**
 * A fresh browser profile.
 * @param {BrowserContextOptions} device
 */
export async function newContext(device) {
  const preferences = IS_FIREFOX ? preferencesFor(device) : null;
  const key = JSON.stringify(preferences);
  const browser =
    browsers.get(key) ??
    (preferences
      ? launchFirefox(preferences)
      : chromium.launch({ executablePath: findProgram("chromium"), args: ["--disable-gpu"] }));
  browsers.set(key, browser);
  const context = await (await browser).newContext(device);
  if (IS_FIREFOX) context.on("page", supplyTaps).on("page", supplyDownloads);
  return context;
}

/**
 * Chromium slows a tab that is behind another to a frame a second, though the page is told that it is visible.
 * @param {Page} page
 */
export async function raise(page) {
  if (!IS_FIREFOX && page.context().pages().length > 1) await page.bringToFront();
}

export async function closeBrowsers() {
  for (const browser of browsers.values()) await (await browser).close();
}

/**
 * Puts fingers on the screen, moves them together, and lifts them: a drag with one finger, or a pinch with two.
 * @param {Page} page
 * @param {[number, number][][]} fingers The points that each finger visits. All visit the same number.
 */
export async function touch(page, fingers) {
  if (IS_FIREFOX) {
    const session = internalsOf(page).delegate._session;
    const actions = fingers.map((points, index) => {
      const [first, ...rest] = points.map(([x, y]) => ({ type: "pointerMove", x, y }));
      const actions = [first, { type: "pointerDown", button: 0 }, ...rest, { type: "pointerUp", button: 0 }];
      return { type: "pointer", id: `finger ${index}`, parameters: { pointerType: "touch" }, actions };
    });
    await session.send("input.performActions", { context: session.sessionId, actions });
    return;
  }
  const devtools = await page.context().newCDPSession(page);
  for (const step of fingers[0].keys()) {
    const touchPoints = fingers.map((points, id) => ({ id, x: points[step][0], y: points[step][1] }));
    await devtools.send("Input.dispatchTouchEvent", { type: step ? "touchMove" : "touchStart", touchPoints });
  }
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await devtools.detach();
}
