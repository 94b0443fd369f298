// The static site as an app: it installs, starts offline, and updates as a whole.

/** @import { Tab } from "../../web/tests/browser.js" */
import assert from "node:assert/strict";
import { appendFileSync, cpSync, mkdtempSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DESKTOP, IS_FIREFOX, PHONE, folder } from "../../web/tests/browser.js";
import { makeSite } from "../site.js";
import { DIST, installed, siteTest } from "./host.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Builds a later version of the site, in which two scripts and the module differ. */
function buildNextVersion() {
  const root = mkdtempSync(join(folder, "next-"));
  const filter = (/** @type {string} */ path) => !path.endsWith(join("web", "node_modules"));
  for (const name of ["web", "npm", "LICENSE-APACHE", "LICENSE-MIT"])
    cpSync(join(ROOT, name), join(root, name), { recursive: true, filter });
  for (const name of ["engine/client.js", "site/banner.js"])
    appendFileSync(join(root, "web", name), "self.newFiles = (self.newFiles ?? 0) + 1;\n");
  const [module, data] = [join(root, "flipsix.wasm"), join(DIST, "flipsix-npm", "data")];
  const customSection = Buffer.from([0, 2, 1, 120]);
  writeFileSync(module, Buffer.concat([readFileSync(join(DIST, "flipsix-npm", "flipsix.wasm")), customSection]));
  const sources = Object.fromEntries(readdirSync(data).map((name) => [name, join(data, name)]));
  makeSite(root, join(root, "site"), { "flipsix.wasm": module, ...sources });
  return join(root, "site");
}

/** Looks for an update, and gives the state in which its installation ends. @param {Tab} tab */
function update({ page }) {
  return page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing ?? registration.waiting;
    while (worker?.state === "installing") await new Promise((resolve) => (worker.onstatechange = resolve));
    return worker?.state ?? "redundant";
  });
}

siteTest("the manifest and its icons make the site installable", PHONE, async (tab, host) => {
  await tab.open(host.url);
  const { manifest, start, scope, icons } = await tab.page.evaluate(async () => {
    const link = (/** @type {string} */ rel) => document.querySelector(`link[rel=${rel}]`)?.getAttribute("href") ?? "";
    const url = new URL(link("manifest"), location.href);
    const manifest = await (await fetch(url)).json();
    const listed = [...manifest.icons, { src: new URL(link("apple-touch-icon"), location.href), sizes: "apple" }];
    const icons = [];
    for (const { src, sizes, purpose = "any" } of listed) {
      const { width, height } = await createImageBitmap(await (await fetch(new URL(src, url))).blob());
      icons.push(`${sizes} ${purpose} ${width} ${height}`);
    }
    return { manifest, icons, start: new URL(manifest.start_url, url).href, scope: new URL(manifest.scope, url).href };
  });
  assert.deepEqual([manifest.display, start, scope], ["standalone", `${host.url}index.html`, host.url]);
  const wanted = ["192x192 any 192 192", "512x512 any 512 512", "512x512 maskable 512 512", "apple any 180 180"];
  assert.deepEqual(icons, wanted);
  // Only Chromium gives its own verdict. Its one objection may be that a test's profile is not kept.
  if (IS_FIREFOX) return;
  const devtools = await tab.page.context().newCDPSession(tab.page);
  assert.deepEqual((await devtools.send("Page.getAppManifest")).errors, []);
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  assert.deepEqual(
    installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
    [],
  );
});

siteTest("one visit downloads each file once, and then both games work offline", DESKTOP, async (tab, host) => {
  await tab.open(`${host.url}index.html`);
  await tab.waitFor(".label.best");
  await installed(tab);
  const data = host.requests.filter((path) => path.startsWith("data/"));
  assert.equal(data.length, readdirSync(join(host.folder, "data")).length);
  for (const path of data.slice(0, 3)) assert.match(path, /\.wasm$|reversi-8x8/);
  assert.deepEqual(
    host.requests.filter((path, index) => host.requests.indexOf(path) < index),
    [],
  );

  host.stop();
  tab.expectFailedConnections();
  for (const [path, game, last] of /** @type {const} */ ([
    ["", "f5d6c3", "c3"],
    ["index.html?from=home", "(;GM[2]SZ[10];B[g6])", "g6"],
    ["", "J9 K10 L9", "L9"],
  ])) {
    const offline = await tab.openTab(host.url + path);
    await offline.paste(game);
    await offline.waitFor(".move", last);
    await offline.waitFor(".label.best");
    await offline.page.close();
  }
});

siteTest("a comment made offline is there at the next start", DESKTOP, async (tab, host) => {
  await tab.open(host.url);
  await installed(tab);
  host.stop();
  tab.expectFailedConnections();
  await tab.click("f5");
  await tab.count(".move", 1);
  await tab.page.fill("#comment", "on the train");
  const isStored = `import("${host.url}library/store.js").then(async ({ openStore }) => {
    const store = openStore({ onChange() {}, onStatus() {} });
    const games = await Promise.all((await store.list("games")).map(({ name }) => store.read(name)));
    return JSON.stringify(games).includes("on the train");
  })`;
  for (let tries = 0; tries < 300 && !(await tab.page.evaluate(isStored)); tries++) await tab.page.waitForTimeout(100);
  assert.ok(await tab.page.evaluate(isStored));
  await tab.reload();
  await tab.count(".move", 1);
  assert.equal(await tab.page.inputValue("#comment"), "on the train");
});

siteTest("an update comes whole or not at all, and in every tab", PHONE, async (tab, host) => {
  const newFiles = (/** @type {Tab} */ { page }) => page.evaluate("self.newFiles ?? 0");
  await tab.open(host.url);
  await installed(tab);
  host.folder = buildNextVersion();
  host.requests = [];

  // In the middle of a deployment, one file is still the old one.
  const old = readFileSync(join(DIST, "flipsix-study", "engine", "client.js"));
  host.fault = [/^engine\/client\.js$/, (response) => response.end(old)];
  assert.equal(await update(tab), "redundant");
  host.fault = null;
  assert.equal(await update(tab), "installed");
  await tab.waitFor(".site-update");
  await tab.checkLayout("site-update");
  assert.deepEqual([host.count(/\.wasm$/), host.count(/^data\//)], [1, 1]);

  host.stop();
  tab.expectFailedConnections();
  const other = await tab.openTab();
  assert.equal(await newFiles(other), 0);
  await other.page.locator(".site-update").getByRole("button", { name: "Update" }).click();
  for (const each of [other, tab]) {
    await each.page.bringToFront();
    await each.page.waitForFunction("self.newFiles === 2", null, { polling: 100 });
    await each.waitFor(".label.best");
  }
  const cached = await tab.page.evaluate(async () => {
    const stores = await Promise.all((await caches.keys()).map((name) => caches.open(name)));
    return (await Promise.all(stores.map((cache) => cache.keys()))).flat().map(({ url }) => url);
  });
  assert.equal(cached.filter((url) => /\.wasm$|index\.html$/.test(url)).length, 2);
});
