// What Connect6 players have of their own: other coordinates, and practice of forced wins.

import assert from "node:assert/strict";
import { test } from "node:test";
import { displayMoves, displayText } from "../base/coordinates.js";
import { DESKTOP, browserTest, writeTemporary } from "./browser.js";

/** Black has two open threes at move 7, and wins in two turns. */
const TWO_THREES = "J9 A0 A18 K9 L9 S0 S18 J10 J11 A9 S9 M9 J12 I9 N9 J8 J7";
/** The same, but White has two open threes too. */
const RACE = "J9 D3 E3 K9 L9 F3 D4 J10 J11 D5 S18 M9 J12";

test("coordinates rename Connect6's cells, and never Reversi's", () => {
  const names = ["native", "little-golem", "championship", "unknown"].map((coordinates) => [
    displayText("Move 12: A0 J9 (62%).", { game: "connect6", size: 19, coordinates }),
    displayMoves(["4c", "pass"], { game: "reversi", size: 8, coordinates }),
  ]);
  const texts = ["A0 J9", "a19 j10", "A19 J10", "A0 J9"].map((cells) => [`Move 12: ${cells} (62%).`, "c4 pass"]);
  assert.deepEqual(names, texts);
});

browserTest(
  "the setting of coordinates names the edges and the moves, typed and pasted ones too",
  DESKTOP,
  async (tab) => {
    await tab.startStudy("--nodes", "50");
    await tab.menu("Settings");
    await tab.choose({ "Connect6 cells": "championship" });
    await tab.press("Close");
    await tab.paste("J10 K11 I11");
    await tab.waitFor(".move", "I11");
    await tab.keys("End m");
    await tab.page.keyboard.type("(A,1) B,19\n");
    await tab.waitFor(".move", "B19");
    await tab.stored('"move":"A18"');
    await tab.menu("Settings");
    await tab.choose({ "Connect6 cells": "little-golem" });
    await tab.press("Close");
    await tab.waitFor(".move", "b19");
    await tab.waitFor(".line .first", /^[a-s]\d+ [a-s]\d+$/);
    const labels = await tab.page.locator(".names text").allTextContents();
    assert.deepEqual([labels[0], labels[19], labels[37]], ["a", "19", "1"]);
    assert.match(await tab.save("sgf"), /;B\[jj\];W\[ki\];W\[ii\];B\[as\];B\[ba\]/);
  },
);

browserTest("practice asks for forced wins, and takes a winning turn that is not listed", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("threes.txt", `${TWO_THREES}\n${RACE}\n`), "--nodes", "1000");
  await tab.press("Close");
  await tab.menu("Practice");
  await tab.choose({ "Ask for": "3", "Wins in": "collection", Colour: "black" });
  await tab.press("Find wins");
  await tab.waitFor(".answer.asked", "Black to play and win in 2 turns.");
  await tab.click("R1 R3");
  await tab.waitFor(".answer.wrong", /No, R1 R3 loses in 2 turns\. White answers/);
  await tab.reload();
  await tab.press("Show the answer");
  await tab.waitFor(".answer.shown", /The game went M9 J12, which wins\. Also winning: .* \(in 2\)/);
  await tab.count(".ring.better", 2);
  await tab.checkLayout("the answer to a forced win");
  await tab.press("Next");
  await tab.waitFor(".answer.asked");
  await tab.waitFor(".hint", "0 of 1 solved");
  // The far stone keeps this turn off the list, though it wins.
  await tab.click("J12 B2");
  await tab.waitFor(".answer.right", /Yes, J12 B2 wins in \d turns\./);
});
