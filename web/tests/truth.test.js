// The page shows only what is true of the game.

import assert from "node:assert/strict";
import { DESKTOP, browserTest, writeTemporary } from "./browser.js";
import { ANNOTATED, CLUB, FOUR, WIPEOUT } from "./games.js";

browserTest("the graph has a gap where positions were never scored", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.keys("s m");
  await tab.page.keyboard.type("f5 d6 c3 d3 c4 f4 e6 f6\n");
  await tab.count(".move", 8);
  await tab.keys("Escape");
  const score = async () => {
    await tab.keys("s");
    await tab.waitFor(".label.best");
    await tab.keys("s");
    await tab.count(".label.best", 0);
  };
  for (const keys of ["End", "ArrowLeft", "Home", "ArrowRight"]) {
    await tab.keys(keys);
    await score();
  }
  await tab.count("#graph .run", 2);
  await tab.keys("ArrowRight ArrowRight");
  await tab.waitFor("#graph .readout", "not scored");
});

browserTest("the header has the result of the main line", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("wipeout.sgf", WIPEOUT));
  await tab.waitFor("#facts", "Black wins");
  await tab.keys("ArrowLeft ArrowLeft");
  await tab.click("f3");
  await tab.press("Make main");
  await tab.waitFor("#facts", /^Reversi/);
  assert.doesNotMatch(await tab.save("sgf"), /RE\[/);
  await tab.keys("ArrowDown");
  await tab.press("Make main");
  await tab.waitFor("#facts", "Black wins");
});

browserTest("reviewing a variation leaves the main line's totals", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("annotated.sgf", ANNOTATED));
  await tab.press("Review");
  await tab.waitFor(".summary");
  const totals = await tab.page.innerText("#panel");
  await tab.page.click(".branch .move");
  await tab.count(".summary", 0);
  await tab.press("Quick");
  await tab.waitFor(".summary", /of 3(?!0)/);
  await tab.keys("Home");
  await tab.waitFor(".summary", "of 30");
  assert.equal(await tab.page.innerText("#panel"), totals);
});

browserTest("the explorer counts once a file that was added and is on the command line", DESKTOP, async (tab) => {
  const club = writeTemporary("club.sgf", CLUB);
  await tab.startStudy("--database", club);
  await tab.press("Explorer");
  await tab.chooseFiles("Add files", club);
  await tab.waitFor("#notice", "already had 1 file");
  await tab.reload();
  await tab.waitFor("#panel", "2 of 2 games");
  await tab.count(".file", 1);
});

browserTest("a Connect6 turn in the other order is no variation", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("four.txt", FOUR));
  await tab.keys("Home ArrowRight");
  await tab.discs(1, 0);
  await tab.click("K10 K9");
  await tab.discs(1, 2);
  await tab.count(".branch", 0);
  await tab.keys("End");
  await tab.discs(5, 4);
});

browserTest("the editor says how many stones are left, and refuses a wrong position", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("four.txt", FOUR));
  const choose = (/** @type {string} */ label, /** @type {string} */ hasText) =>
    tab.page.locator(`[aria-label="${label}"] button`, { hasText }).click();
  await tab.menu("Edit the position");
  await choose("Stones left", "1");
  await tab.press("Done");
  await tab.waitFor("#headline", "White to place one stone");
  await tab.reload();
  await tab.waitFor("#headline", "White to place one stone");
  await tab.menu("Edit the position");
  await tab.press("Clear");
  await tab.click("A0 B0 C0 D0 E0 F0");
  await choose("Place", "White");
  await tab.click("A2 B2 C2 D2 E2 F2");
  await tab.press("Done");
  await tab.waitFor("#notice", "both sides have six");
  await tab.reload();
  await tab.keys("Control+z");
  await tab.click("F0 F0");
  await tab.press("Done");
  await tab.waitFor(".label.won", "W1");
});

browserTest("analysis after a resignation leaves the result, and is saved as a comment", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("resigned.sgf", "(;GM[2]RE[B+R];B[f5];W[d6];B[c3])"));
  await tab.click("d3 c4");
  await tab.count(".variation .move", 2);
  await tab.page.fill("#comment", "Tiger");
  await tab.page.locator(".move", { hasText: "c3" }).click();
  await tab.click("f4");
  await tab.count(".variation .move", 3);
  await tab.page.locator(".move", { hasText: "c3" }).click();
  await tab.keys("ArrowRight");
  await tab.waitFor(".move[aria-current]", "d3");
  await tab.waitFor("#facts", "Black wins by resignation");
  await tab.checkLayout("after the end");
  assert.match(await tab.save("sgf"), /RE\[B\+R.*B\[c[3c]\]\s*C\[After the end: d3 \(f4\) c4 \{Tiger\}\]\)/s);
});
