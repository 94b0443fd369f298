// Repertoires in the browser: building, deepening and drilling them, and finding them again.

/** @import { Tab } from "./browser.js" */
import assert from "node:assert/strict";
import { DESKTOP, PHONE, browserTest, writeTemporary } from "./browser.js";
import { MARKUP } from "./games.js";
import { MODE, checkScreen } from "./looks.js";

const FLAGS = ["--depth", "1"];

/**
 * Types moves, and waits until the board has that many discs or stones.
 * @param {Tab} tab
 * @param {string} moves
 * @param {number} count
 */
async function type(tab, moves, count) {
  await tab.page.fill("#move-input", moves);
  await tab.keys("Enter Escape");
  await tab.count(".disc:is(.black, .white)", count);
}

/**
 * Answers a drill's question, once that is asked with this many discs or stones on the board.
 * @param {Tab} tab
 * @param {number} count
 * @param {string} cells
 */
async function answer(tab, count, cells) {
  await tab.count("body:has(.answer.asked) .disc:is(.black, .white)", count);
  await tab.click(cells);
}

browserTest("a repertoire is built, drilled, and found again after a restart", DESKTOP, async (tab) => {
  await tab.startStudy(...FLAGS);
  await tab.press("Repertoire");
  await type(tab, "f5 d6 c3", 7);
  await tab.page.fill("#comment", MARKUP);
  await tab.press("Add this line");
  await tab.waitFor("#notice", "Added 3 moves to your Black repertoire");
  // This is f5 f6 e6, turned by half a circle.
  await tab.keys("Home");
  await type(tab, "c4 c3 d3", 7);
  await tab.keys("a");
  await tab.waitFor("#notice", "Added 2 moves");
  await tab.keys("Home ArrowRight");
  await tab.waitFor('.ring.prepared[data-move="6f"]');
  await tab.waitFor(".totals", "2 lines · 3 moves to drill");
  await checkScreen(tab, "desktop-repertoire", ["#panel .entry"]);

  await tab.press("Drill");
  await checkScreen(tab, "desktop-drill-dialog", ["dialog"]);
  await tab.press("Start");
  await answer(tab, 4, "f5");
  await answer(tab, 6, "c5");
  await tab.waitFor(".answer", "Not c5. Your repertoire has c3");
  await checkScreen(tab, "desktop-drill", MODE);
  await answer(tab, 6, "c3");
  await tab.waitFor("#mode .remark", MARKUP);
  await tab.keys("Space");
  // A mirror image of the first move is right, and the line goes on in that orientation, also after a reload.
  await answer(tab, 4, "c4");
  await tab.discs(3, 3);
  await tab.reload();
  await answer(tab, 6, "d3");
  await tab.waitFor(".answer.right");
  await tab.press("Next line");
  // The missed line is back.
  await answer(tab, 4, "f5");
  await answer(tab, 6, "c3");
  await tab.press("Finish");
  await tab.waitFor(".answer", "2 of 3 lines had no miss");
  await tab.stored('"level":1');

  await tab.page.close();
  await tab.killServer();
  await tab.restartServer("--port", "0", ...FLAGS);
  const later = await tab.openInNewBrowser();
  await later.press("Repertoire");
  await later.waitFor(".totals", "2 lines · next drill in 4 hours");
  await later.press("Edit");
  await later.waitFor("#title", "Black repertoire");
  await later.page.click('.move:has-text("f6")');
  await later.waitFor(".entry.prepared", /e6.*due in 1 day/);
  assert.match(await later.download("Save SGF"), /;B\[f5\]\(;W\[d6\]\s*;B\[c3\]C\[<img.*\s*\(;W\[f6\];B\[e6\]\)/);
});

browserTest("two tabs share a repertoire, whose lines meet by transposition", DESKTOP, async (tab) => {
  const games = "(;GM[2];B[f5];W[d6](;B[c3];W[d3];B[c4];W[f4])(;B[c4];W[d3];B[c3];W[b3]))";
  await tab.startStudy(writeTemporary("lines.sgf", games), ...FLAGS);
  await tab.press("Repertoire");
  await tab.press("As White");
  const other = await tab.openTab();
  await other.waitFor(".totals", "0 lines");
  await tab.press("Add all variations");
  await other.waitFor(".totals", "2 lines · 5 moves to drill");
  await tab.keys("End ArrowLeft");
  await tab.count(".entry.prepared", 2);
  // Both continuations stay with the other order of moves.
  await tab.keys("Home ArrowRight ArrowRight");
  await tab.press("Remove c3");
  await other.waitFor(".totals", "2 lines · 4 moves to drill");
  await tab.page.click("#notice button");
  await other.waitFor(".totals", "2 lines · 5 moves to drill");
});

browserTest("a Connect6 repertoire is deepened and drilled on a phone", PHONE, async (tab) => {
  await tab.startStudy(...FLAGS);
  await tab.menu("New");
  await tab.choose({ Game: "connect6", Size: "9" });
  await tab.press("Start");
  await tab.count(".discs circle", 81);
  await tab.press("Repertoire");
  await tab.press("As White");
  await type(tab, "E4 D3 F3 A0", 4);
  await tab.press("Add this line");
  await tab.waitFor("#notice", "Added 2 moves");

  await tab.press("Deepen");
  await tab.choose({ Add: "1" });
  await checkScreen(tab, "phone-deepen-dialog", ["dialog"]);
  await tab.press("Start");
  await tab.waitFor("#notice", "The engine added 4 moves");
  await tab.waitFor(".totals", "2 lines · 3 moves to drill");
  await tab.page.click("#notice button");
  await tab.waitFor(".totals", "1 line · 1 move to drill");

  await tab.menu("Drill a repertoire");
  await tab.press("Start");
  await tab.count("body:has(.answer.asked) .disc.black", 1);
  await tab.press("Show the move");
  await tab.count(".hinted", 2);
  await checkScreen(tab, "phone-drill", MODE);
  // The line's turn in another orientation and order.
  await answer(tab, 1, "F5 D5");
  await tab.waitFor(".answer", "It will come back");
  await tab.press("Stop");
  await tab.waitFor(".totals", "1 move to drill");

  await tab.press("Deepen");
  await tab.choose({ Add: "6", Replies: "4" });
  await tab.press("Start");
  await tab.waitFor("#deepening", / [1-9]\d* moves? added/);
  await tab.press("Stop");
  await tab.waitFor("#notice", "The engine added");
  await tab.count("#deepening:not([hidden])", 0);
  await checkScreen(tab, "phone-repertoire");
});
