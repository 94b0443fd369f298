// The static site's engine: its downloads, good and bad, and its first review.

/** @import { Tab } from "../../web/tests/browser.js" */
/** @import { Answer } from "./host.js" */
import assert from "node:assert/strict";
import { DESKTOP, LANDSCAPE, PHONE } from "../../web/tests/browser.js";
import { siteTest } from "./host.js";

const WEIGHTS = /reversi-8x8.*weights$/;
const MODULE = /\.wasm$/;
/** A whole game. */
const GAME =
  "c4e3f5e6f6c5c3c6d3d2e2b3c1c2b4b5a6b6a4f1a3d1a5d6f7f3f4g3e7d7g5e8e1b1f2g1c8d8f8g4a7h5c7b2a1g6h2g2h3h4h1a2h6a8b8b7g8g7h7h8";

/** @type {Answer} */
const hangUp = (response) => void response.destroy();

/** @param {Tab} tab @param {string} name */
function answer({ page }, name) {
  return page.locator(".site-banner").getByRole("button", { name }).click();
}

/** Checks that the banner is on the screen, and clear of a phone's buttons. @param {Tab} tab @param {string} name */
async function checkBanner(tab, name) {
  const [box, screen] = [await tab.page.locator(".site-banner").boundingBox(), tab.page.viewportSize()];
  assert.ok(box && screen && box.x >= 0 && box.y >= 0 && box.y + box.height <= screen.height - 64);
  await tab.checkLayout(name);
}

for (const [file, pattern] of Object.entries({ engine: MODULE, "Reversi weights": WEIGHTS })) {
  siteTest(`the download of the ${file} shows its progress`, PHONE, async (tab, host) => {
    let finish = () => {};
    /** @type {Answer} */
    const stall = (response, content) => {
      response.write(content.subarray(0, 2_000_000));
      finish = () => response.end(content.subarray(2_000_000));
    };
    host.fault = [pattern, stall];
    await tab.page.goto(host.url);
    await tab.waitFor(".site-loading", new RegExp(`Loading the ${file}2.0 / [\\d.]+ MB`));
    await checkBanner(tab, `site-loading-${file}`);
    finish();
    await tab.waitFor(".label.best");
    await tab.count(".site-banner", 0);
  });

  siteTest(`a failed download of the ${file} says so, and Retry mends it`, PHONE, async (tab, host) => {
    tab.expectFailedConnections();
    host.fault = [pattern, hangUp];
    await tab.page.goto(host.url);
    await tab.waitFor(".site-failure", `Could not download the ${file}`);
    assert.ok(host.count(pattern) >= 4, "it has tried again by itself");
    await checkBanner(tab, `site-failure-${file}`);
    host.fault = null;
    await answer(tab, "Retry");
    await tab.waitFor(".label.best");
    await tab.count(".site-banner", 0);
  });
}

siteTest(
  "a failed download goes on when the browser comes online",
  { ...LANDSCAPE, colorScheme: "dark" },
  async (tab, host) => {
    tab.expectFailedConnections();
    host.fault = [WEIGHTS, hangUp];
    await tab.page.goto(host.url);
    await tab.waitFor(".site-failure");
    await checkBanner(tab, "site-failure-landscape");
    host.fault = null;
    await tab.page.evaluate(() => dispatchEvent(new Event("online")));
    await tab.waitFor(".label.best");
  },
);

/** @type {Record<string, Answer>} */
const DAMAGE = {
  "cut off": (response, content) => {
    response.setHeader("content-length", content.length);
    response.write(content.subarray(0, 100_000), () => response.destroy());
  },
  "too short": (response, content) => response.end(content.subarray(0, 100_000)),
  "too long": (response, content) => response.end(Buffer.concat([content, content])),
  altered: (response, content) => response.end(content.fill(0, 5000, 6000)),
};
for (const [damage, send] of Object.entries(DAMAGE)) {
  siteTest(`a download that is ${damage} is repeated without a question`, DESKTOP, async (tab, host) => {
    tab.expectFailedConnections();
    host.fault = [WEIGHTS, (response, content) => ((host.fault = null), send(response, content))];
    await tab.open(host.url);
    await tab.waitFor(".label.best");
    assert.equal(host.count(WEIGHTS), 2);
  });
}

siteTest("giving a download up ends the session that waits for it, with the cause", DESKTOP, async (tab, host) => {
  tab.expectFailedConnections();
  host.fault = [/connect6.*weights/, hangUp];
  await tab.open(host.url);
  const ending = tab.page.evaluate(`import("${host.url}engine/transport.js").then(({ connect }) =>
    new Promise((resolve) => connect(() => {}, (error) => resolve(error.message))
      .send("newgame connect6\\nplay J9\\nanalyze")))`);
  await answer(tab, "Not now");
  assert.equal(await ending, "Could not download the Connect6 weights. The connection failed.");
  await tab.count(".site-banner", 0);
});

siteTest("a script that fails to download is reported", PHONE, async (tab, host) => {
  tab.expectFailedConnections();
  host.fault = [/^board\/board\.js$/, hangUp];
  await tab.page.goto(host.url);
  await tab.waitFor(".site-failure", "Could not load the page");
  host.fault = null;
  await answer(tab, "Retry");
  await tab.waitFor(".label.best");
});

siteTest("a browser whose searches cannot be interrupted analyses a pasted game", DESKTOP, async (tab, host) => {
  const older = "delete WebAssembly.Suspending; delete WebAssembly.promising;\n";
  host.fault = [/^site\/(suspension|transport)\.js$/, (response, content) => response.end(older + content)];
  await tab.open(host.url);
  await tab.paste(GAME.slice(0, 30));
  await tab.count(".move", 15);
  await tab.waitFor(".label.best");
  assert.equal(host.count(WEIGHTS), 1);
});

siteTest("the first review solves the endgame", DESKTOP, async (tab, host) => {
  // Collects what the engine's sessions tell the page.
  await tab.page.addInitScript(`
    self.output = "";
    self.Worker = class extends Worker {
      constructor(...values) {
        super(...values);
        this.addEventListener("message", ({ data }) => (self.output += data.text ?? ""));
      }
    };`);
  await tab.open(host.url);
  await tab.paste(GAME);
  const findReview = `output.split("\\n").find((line) => line.startsWith("{") && line.includes('"turns":['))`;
  const review = await tab.page.waitForFunction(findReview, null, { polling: 200, timeout: 120_000 });
  /** @type {{ turns: { proved: boolean }[] }} */
  const { turns } = JSON.parse(String(await review.jsonValue()));
  assert.equal(turns.length, GAME.length / 2);
  assert.deepEqual(
    turns.slice(-16).map(({ proved }) => proved),
    Array(16).fill(true),
  );
});
