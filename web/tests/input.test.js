// Quick input is neither dropped nor doubled.

import assert from "node:assert/strict";
import { DESKTOP, browserTest, writeTemporary } from "./browser.js";
import { ANNOTATED } from "./games.js";

browserTest("a click counts though the board is redrawn under it", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.count(".label.best", 4);
  const [x, y] = await tab.centreOf("f5");
  await tab.page.mouse.move(x, y);
  await tab.page.mouse.down();
  await tab.page.mouse.move(x + 1, y);
  await tab.keys("s");
  await tab.count(".label.legal", 4);
  await tab.page.mouse.up();
  await tab.discs(4, 1);
});

browserTest("a review takes in the move that was clicked just before it", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.click("e6 f4 e3 f6 g5 d6 e7");
  await tab.count(".move", 7);
  const pressR = () => dispatchEvent(new KeyboardEvent("keydown", { key: "r" }));
  await tab.page.evaluate(`addEventListener("click", ${pressR}, { once: true })`);
  await tab.click("f5");
  await tab.waitFor(".error", "8 f5");
});

browserTest("Space ten times plays ten moves", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.page.evaluate(() => {
    for (let count = 0; count < 10; count++) dispatchEvent(new KeyboardEvent("keydown", { key: " " }));
  });
  await tab.count(".move", 10);
});

browserTest("typing right after Enter loses no letter", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.keys("m");
  await tab.page.evaluate(() => {
    const input = /** @type {HTMLInputElement} */ (document.activeElement);
    for (const key of ["f5", "Enter", "d6", "Enter", "c"]) {
      if (key === "Enter") input.dispatchEvent(new KeyboardEvent("keydown", { key }));
      else input.value += key;
    }
  });
  await tab.count(".move", 2);
  await tab.page.keyboard.type("3\nd3\nc4\n");
  await tab.waitFor("#opening", "Tiger");
  assert.equal(await tab.page.inputValue("#move-input"), "");
});

browserTest("a double click on a line plays one move, and on Forward goes two", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.page.dblclick(".line .first", { delay: 120 });
  await tab.keys("Space");
  await tab.count(".move", 2);
  await tab.keys("Home");
  await tab.discs(2, 2);
  await tab.count(".move", 2);
  await tab.page.getByRole("button", { name: "Forward" }).dblclick();
  await tab.discs(3, 3);
});

browserTest("a double click on Next skips no puzzle", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("annotated.sgf", ANNOTATED));
  await tab.waitFor(".move.blunder");
  await tab.menu("Practice");
  await tab.press("Find mistakes");
  await tab.press("Show the answer");
  await tab.page.getByRole("button", { name: "Next", exact: true }).dblclick({ delay: 120 });
  await tab.press("Show the answer");
  await tab.waitFor(".answer.shown");
  await tab.waitFor(".terms", "0 of 2 solved");
});

browserTest("typing a comment does not list the moves anew", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("annotated.sgf", ANNOTATED));
  await tab.waitFor(".move.blunder");
  await tab.page.fill("#comment", "Long");
  await tab.waitFor(".remark", "Long");
  const move = await tab.page.$(".move");
  await tab.page.keyboard.type("er");
  await tab.waitFor(".remark", "Longer");
  assert.ok(await move?.evaluate((element) => element.isConnected));
});

browserTest("Space holds up no later key after a search has failed", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.page.evaluate(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (/** @type {unknown} */ text) {
      send.call(this, String(text).replace("analyze all", "analyze none"));
    };
  });
  await tab.click("f5");
  await tab.waitFor("#banner", "Retry");
  await tab.keys("Space Home");
  await tab.discs(2, 2);
});
