// The page that `flipsix review` writes.

/** @import { Tab } from "./browser.js" */
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DESKTOP, ENGINE, PHONE, browserTest, folder } from "./browser.js";
import { ANNOTATED, MARKUP, SIX, WIPEOUT } from "./games.js";

/**
 * @param {Tab} tab
 * @param {string} name
 * @param {string} game
 */
async function openReview(tab, name, game) {
  const path = join(folder, `${name}.html`);
  execFileSync(ENGINE, ["review", "-", "--nodes", "20000", "-o", path], { input: game });
  await tab.page.goto(pathToFileURL(path).href);
}

browserTest("a review's page draws the better move before the move played", PHONE, async (tab) => {
  await openReview(tab, "reversi", WIPEOUT);
  await tab.discs(2, 2);
  await tab.waitFor("h1", MARKUP);
  await tab.waitFor(".comment", MARKUP);
  await tab.keys("End");
  await tab.discs(13, 0);
  await tab.keys("p");
  await tab.waitFor("#headline", "Move 8 of 9");
  await tab.count(".disc.black, .disc.white", 11);
  await tab.waitFor('.planned.white[data-move="5f"]');
  await tab.waitFor(".ring.better");
  await tab.checkLayout("review-phone");
  await tab.page.setViewportSize(DESKTOP.viewport);
  await openReview(tab, "connect6", SIX);
  await tab.keys("ArrowRight ArrowRight");
  await tab.discs(1, 2);
  await tab.keys("n");
  await tab.checkLayout("review-connect6");
  await tab.keys("End");
  await tab.discs(7, 6);
  await tab.waitFor(".six");
});

browserTest("a review's page goes to the end of a record with a variation", DESKTOP, async (tab) => {
  await openReview(tab, "variation", ANNOTATED);
  await tab.keys("End");
  await tab.discs(38, 26);
  await tab.page.click(".branch .move");
  await tab.waitFor("#headline", "Move 4 of 60");
  await tab.waitFor(".annotation.arrow");
  await tab.checkLayout("review-variation");
});
