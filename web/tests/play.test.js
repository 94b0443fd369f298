// Games against the engine, and practice.

/** @import { Tab } from "./browser.js" */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DESKTOP, PHONE, browserTest, writeTemporary } from "./browser.js";
import { CLUB, FOUR, SHORT, WIPEOUT } from "./games.js";

/**
 * Waits for the user's turn, and gives its legal moves. There are none once the game is over.
 * @param {Tab} tab
 */
async function legalMoves(tab) {
  await tab.waitFor(".label.legal, .result");
  const moves = await tab.page.locator(".label.legal").evaluateAll((all) => all.map((each) => each.dataset.move ?? ""));
  return moves.map((move) => move.replace(/(\d+)(.)/, "$2$1"));
}

/**
 * @param {Tab} tab
 * @param {string} move
 */
async function playMove(tab, move) {
  const discs = ".disc.black, .disc.white";
  const before = await tab.page.locator(discs).count();
  await tab.click(move);
  await tab.page.locator(discs).nth(before).waitFor({ state: "attached" });
}

/**
 * @param {Tab} tab
 * @param {Record<string, string>} choices
 */
async function startGame(tab, choices) {
  await tab.menu("Play from here");
  await tab.choose(choices);
  await tab.press("Start");
  await tab.count("dialog", 0);
}

/**
 * Skips puzzles up to the one in which `played` was played.
 * @param {Tab} tab
 * @param {string} played
 */
async function skipTo(tab, played) {
  await tab.waitFor(".answer.asked");
  for (let asked; !(asked = await tab.page.innerText(".answer")).includes(`played ${played}`);) {
    await tab.press("Skip");
    await tab.waitFor(`.answer.asked:not(:text-is("${asked}"))`);
  }
}

browserTest("after a take-back the real game is the main line, saved and practised", DESKTOP, async (tab) => {
  await tab.startStudy();
  await startGame(tab, { From: "start", Size: "6", Level: "6" });
  const [abandoned, kept] = await legalMoves(tab);
  await playMove(tab, abandoned);
  await legalMoves(tab);
  await tab.press("Take back");
  await tab.discs(2, 2);
  await playMove(tab, kept);
  for (let moves; (moves = await legalMoves(tab)).length;) await playMove(tab, moves[0]);
  await tab.waitFor(".result", "The engine wins");
  await tab.waitFor("#facts", "White wins");
  const discs = await tab.page.locator(".disc.black, .disc.white").count();
  const saved =
    (await tab.save("pgn"))
      .toLowerCase()
      .replace(/\[.*\]/g, "")
      .match(/[a-f][1-6]/g) ?? [];
  assert.deepEqual([saved[0], saved.length], [kept, discs - 4]);
  await tab.press("Review");
  await tab.waitFor(".summary");
  await tab.menu("Practice");
  await tab.press("Find mistakes");
  await tab.waitFor(".answer.asked", "Black played");
});

browserTest("on a phone, Play is one tap, and a game is resumed, resigned and played again", PHONE, async (tab) => {
  await tab.startStudy();
  await tab.press("Play");
  await tab.waitFor(".status", "Your move");
  await tab.tap("f5");
  await tab.discs(3, 3);
  const other = await tab.openInNewBrowser();
  await other.waitFor(".status", "Your move");
  await other.discs(3, 3);
  await tab.press("Hint");
  await tab.count(".hinted", 1);
  await tab.press("Resign");
  await tab.press("Resign");
  await tab.waitFor(".result", "You resigned");
  assert.match(await tab.save("sgf"), /RE\[W\+R/);
  await tab.press("Play again");
  await tab.discs(2, 2);
  await tab.waitFor(".status", "Your move");
});

browserTest("the engine does not move when a game is opened again at an earlier position", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.press("Play");
  await tab.waitFor(".status", "Your move");
  await tab.click("f5");
  await tab.discs(3, 3);
  await tab.keys("ArrowLeft");
  await tab.stored('"place":["5f"]');
  await (await tab.openInNewBrowser()).waitFor(".status", "An earlier position");
});

browserTest("the game screen tells of a pass and of the stones left", PHONE, async (tab) => {
  await tab.startStudy(writeTemporary("pass.txt", "d3 c3 b3 b2 f5 a3 a1"));
  await startGame(tab, { "You play": "white" });
  await tab.tap("c1");
  await tab.waitFor(".status", "The engine has no move, so it passes.");
  await startGame(tab, { From: "random", Game: "connect6", Size: "13", "You play": "white" });
  await tab.waitFor(".status", "2 stones left");
  await tab.discs(3, 2);
  await tab.click("A0");
  await tab.waitFor(".status", "1 stone left");
});

browserTest("Play from here names the players anew, and Edit then Cancel goes on", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("short.sgf", SHORT));
  await startGame(tab, { Level: "2" });
  await tab.waitFor("#title", "flipsix, level 2 – You");
  await tab.menu("Edit the position");
  await tab.click("a1");
  await tab.press("Menu");
  assert.doesNotMatch(await tab.page.innerText("dialog .entries"), /Play from here/);
  await tab.keys("Escape");
  await tab.press("Cancel");
  await playMove(tab, "d3");
  await tab.count(".move", 5);
  await tab.paste(SHORT);
  await tab.waitFor("#title", "Ann – Zoë");
  await tab.count(".move", 3);
});

browserTest("a name typed into Practice is not the user's", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("club.sgf", CLUB));
  await tab.press("Close");
  await tab.menu("Practice");
  await tab.choose({ "Mistakes in": "collection" });
  await tab.page.getByLabel("Made by").fill("Bob");
  await tab.press("Find mistakes");
  await tab.waitFor(".answer.asked", "White played");
  await tab.press("Play");
  await tab.waitFor("#title", "You – flipsix");
});

browserTest("practice says why an answer is wrong, shows the reply, and is resumed", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("wipeout.sgf", WIPEOUT));
  await tab.waitFor(".move.blunder");
  await tab.menu("Practice");
  await tab.choose({ "Mistakes in": "library", Colour: "white" });
  await tab.press("Find mistakes");
  await skipTo(tab, "f5");
  await tab.click("f5");
  await tab.waitFor(".answer.wrong", /wipe out every disc.*Black answers c5/);
  await tab.waitFor('.ring.reply[data-move="5c"]');
  await tab.discs(13, 0);
  await tab.reload();
  await tab.press("Try again");
  await tab.press("Stop");
  await tab.waitFor("body[data-mode=study]");
  const other = await tab.openInNewBrowser();
  await other.menu("Practice");
  await other.press("Resume");
  await other.waitFor(".answer.asked", "played f5");
  await other.press("Show the answer");
  await other.waitFor(".ring.better");
  await other.press("Study it");
  await other.count(".move", 9);
  assert.equal(other.storedGames().length, 1);
});

browserTest("Connect6: threats, a proved win, and finding it in practice", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.menu("New");
  await tab.choose({ Game: "connect6" });
  await tab.press("Start");
  await tab.waitFor(".board.connect6");
  await tab.click(FOUR);
  await tab.count(".threat.black", 4);
  await tab.waitFor(".label.best", /^\d+%$/);
  await tab.click("G0 I0");
  await tab.waitFor(".label.won", "W1");
  await tab.click("S0 S2 S4 S6");
  await tab.keys("r");
  await tab.waitFor(".error", "S0 S2");
  await tab.menu("Practice");
  await tab.press("Find mistakes");
  await skipTo(tab, "S0 S2");
  await tab.click("J8 J13");
  await tab.waitFor(".answer.right");
  await tab.waitFor(".six");
});

browserTest("practice passes over a game that cannot be read, and This game is the puzzle's", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("wipeout.sgf", WIPEOUT));
  await tab.stored('"isReviewed":true');
  const later = JSON.parse(tab.storedGames()[0]);
  const summary = { ...later.summary, time: later.summary.time + 1e6 };
  writeFileSync(join(tab.library, "games", "later.json"), JSON.stringify({ ...later, summary, version: 9 }));
  await tab.menu("New");
  await tab.press("Start");
  await tab.discs(2, 2);
  await tab.menu("Practice");
  await tab.choose({ "Mistakes in": "library", Colour: "white" });
  await tab.press("Find mistakes");
  await tab.waitFor("#notice", "games/later has version 9");
  await skipTo(tab, "f5");
  await tab.menu("Practice");
  await tab.press("Find mistakes");
  await tab.count("dialog", 0);
  await tab.waitFor(".answer.asked");
});
