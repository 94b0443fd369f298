// The main uses of the study page, and of a review's page.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DESKTOP, ENGINE, MARKUP, PHONE, Tab, browserTest, writeTemporary, folder } from "./browser.js";

/** White's last move, f5, loses every disc. */
const WIPEOUT = `(;GM[2]PB[${MARKUP}]PW[Bob];B[e6]C[${MARKUP}];W[f4];B[e3];W[f6];B[g5];W[d6];B[e7];W[f5];B[c5])`;
/** Black has an open four, and the game is level once White has blocked it. */
const FOUR = "J9 K9 K10 J10 J11 I10 I12 J12 L8";
const SIX = `${FOUR} G0 I0 J13 J14`;
const CLUB = ["(;GM[2]PB[Ann]PW[Zoë]RE[B+4];B[f5];W[d6];B[c3])", "(;GM[2];B[a1])", WIPEOUT].join("\n");

browserTest("scores, variations, comments, a reload and saving", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.count(".label.best", 4);
  await tab.click("f5 a1 d6 c3 d3 c4");
  await tab.waitFor("#opening", "Tiger");
  await tab.waitFor(".book");
  await tab.keys("ArrowLeft ArrowLeft");
  await tab.click("f4");
  await tab.waitFor(".branch [aria-current]", "f4");
  await tab.page.fill("#comment", `${MARKUP} ]\\`);
  await tab.reload();
  await tab.waitFor(".branch [aria-current]", "f4");
  assert.equal(await tab.page.inputValue("#comment"), `${MARKUP} ]\\`);
  await tab.keys("ArrowUp Delete");
  await tab.count(".move", 4);
  await tab.press("Undo");
  await tab.count(".move", 6);
  await tab.waitFor(".label.best");
  await tab.page.hover("#panel .row");
  await tab.page.hover("#panel .row", { position: { x: 9, y: 9 } });
  await tab.waitFor(".planned");
  await tab.press("Save");
  await tab.page.getByLabel("Black", { exact: true }).and(tab.page.locator("input")).fill("Zoë");
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.press("Download")]);
  const saved = readFileSync(await download.path(), "utf8");
  assert.match(saved, /PB\[Zoë\].*\(;W\[d3\].*\(;W\[f4\]C\[<img/s);
  await tab.press("New");
  await tab.choose({ Size: "20" });
  await tab.press("Start");
  await tab.count(".discs circle", 400);
  await tab.count(".label.best", 4);
  await tab.checkLayout("wide");
  await tab.keys("Space");
  await tab.count(".move", 1);
  await tab.paste(saved);
  await tab.waitFor(".branch .commented", "f4");
  await tab.waitFor("#title", "Zoë");
});

browserTest("a click counts though the board is redrawn under it", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.count(".label.best", 4);
  const [x, y] = await tab.centreOf("f5");
  await tab.page.mouse.move(x, y);
  await tab.page.mouse.down();
  await tab.page.mouse.move(x + 1, y);
  await tab.page.evaluate(() => document.querySelector(".label")?.classList.add("old"));
  await tab.count(".label.old", 0);
  await tab.page.mouse.up();
  await tab.discs(4, 1);
});

browserTest("a review takes in the move that was clicked just before it", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.click("e6 f4 e3 f6 g5 d6 e7");
  await tab.count(".move", 7);
  const clickAndReview = (/** @type {number[]} */ [clientX, clientY]) => {
    document.getElementById("board")?.dispatchEvent(new MouseEvent("click", { clientX, clientY }));
    dispatchEvent(new KeyboardEvent("keydown", { key: "r" }));
  };
  await tab.page.evaluate(clickAndReview, await tab.centreOf("f5"));
  await tab.waitFor(".error", "8 f5");
});

browserTest("a Connect6 stone in small letters gets both readings", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("centre.txt", "J9"));
  await tab.keys("m");
  await tab.page.keyboard.type("k11l10\n");
  await tab.waitFor("#notice", "K11 L10 if rows count from 0 at the top, as they do here, or K8 L9");
});

browserTest("the keyboard alone, a pass and an illegal move", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.keys("b ArrowUp ArrowUp ArrowLeft Enter Escape m");
  await tab.page.keyboard.type("c3 b3 b2 f5 a3 a1 c1\n");
  await tab.waitFor("#headline", "Black passes, White to move");
  await tab.page.keyboard.type("h8\n");
  await tab.waitFor("#notice", "Illegal move");
  await tab.keys("Escape");
  await tab.waitFor(".label.best");
  await tab.keys("Space");
  await tab.count(".move", 9);
  await tab.keys("Home");
  await tab.discs(2, 2);
  await tab.keys("s");
  await tab.count(".label.legal", 4);
});

browserTest("a collection, its review, the explorer and practice", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("club.sgf", CLUB));
  await tab.waitFor("dialog .game:disabled", "a1");
  await tab.checkLayout("collection");
  await tab.page.fill("dialog input", "bob");
  await tab.count("dialog .game", 1);
  await tab.page.click("dialog .game");
  await tab.waitFor("#title", MARKUP);
  await tab.waitFor(".move.blunder", "f5");
  await tab.press("Review");
  await tab.page.locator(".error").last().click();
  await tab.waitFor('.badge.blunder[data-move="5f"]');
  await tab.keys("s");
  await tab.waitFor(".ring.better");
  await tab.checkLayout("reviewed");
  await tab.keys("Home");
  await tab.press("Explorer");
  await tab.waitFor("#explorer", "2 of 2 games");
  await tab.chooseFiles("Add files", writeTemporary("more.txt", "d3c5\nf5f6e6\n"));
  await tab.waitFor("#explorer", "4 of 4 games");
  await tab.reload();
  await tab.waitFor("#explorer", "4 of 4 games");
  await tab.page.fill("#explorer input[type=search]", "zoë");
  await tab.waitFor("#explorer", "1 of 4 games");
  await tab.page.click("#explorer .game");
  await tab.waitFor("#title", "Ann – Zoë");

  await tab.press("Practice");
  await tab.choose({ "Mistakes in": "collection" });
  await tab.page.getByLabel("Made by").fill("Bob");
  await tab.checkLayout("practice-dialog");
  await tab.press("Find mistakes");
  await tab.waitFor(".answer.asked");
  while (!(await tab.page.innerText(".answer")).includes("played f5")) {
    const asked = await tab.page.innerText(".answer");
    await tab.press("Skip");
    await tab.waitFor(`.answer.asked:not(:text-is("${asked}"))`);
  }
  await tab.click("f5");
  await tab.waitFor(".answer.wrong");
  await tab.reload();
  await tab.press("Show the answer");
  await tab.waitFor(".ring.better");
  await tab.checkLayout("practice");
  await tab.press("Next");
  await tab.waitFor(".answer.done");
});

browserTest("Connect6: threats, a proved win, and finding it in practice", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.press("New");
  await tab.choose({ Game: "connect6" });
  await tab.press("Start");
  await tab.waitFor(".board.connect6");
  await tab.click(FOUR);
  await tab.count(".threat.black", 4);
  await tab.waitFor(".label.best", /^\d+%$/);
  await tab.checkLayout("connect6");
  await tab.click("G0 I0");
  await tab.waitFor(".label.won", "W1");
  await tab.click("S0 S2 S4 S6");
  await tab.keys("r");
  await tab.press("Review");
  await tab.waitFor(".error", "S0 S2");
  await tab.press("Practice");
  await tab.page.getByLabel("Made by").fill("");
  await tab.press("Find mistakes");
  await tab.waitFor(".answer.asked");
  while (!(await tab.page.innerText(".answer")).includes("S0 S2")) {
    const asked = await tab.page.innerText(".answer");
    await tab.press("Skip");
    await tab.waitFor(`.answer.asked:not(:text-is("${asked}"))`);
  }
  await tab.click("J8 J13");
  await tab.waitFor(".answer.right");
  await tab.waitFor(".six");
});

browserTest("playing the engine, a random opening and the editor", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.press("Play");
  await tab.choose({ "You play": "white", Level: "greedy" });
  await tab.press("Start");
  await tab.discs(4, 1);
  await tab.count(".label.legal", 3);
  await tab.press("Hint");
  await tab.waitFor(".label.best");
  await tab.checkLayout("play");
  await tab.keys("Space");
  await tab.count(".move", 3);
  await tab.press("Take back");
  await tab.discs(4, 1);
  await tab.press("Practice");
  await tab.choose({ Game: "connect6", Size: "13", "You play": "black", Level: "2" });
  await tab.press("Draw an opening");
  await tab.discs(3, 4);
  await tab.waitFor("#mode", "Your move");
  await tab.press("Edit");
  await tab.press("Clear");
  await tab.click("A0 B0 C0 D0 E0 F0");
  await tab.page.locator("[aria-label=Place] button", { hasText: "White" }).click();
  await tab.click("A2 B2 C2 D2 E2 F2");
  await tab.press("Done");
  await tab.waitFor("#notice", "both sides have six");
  await tab.reload();
  await tab.checkLayout("edit");
  await tab.click("F2 F0 F0");
  await tab.press("Done");
  await tab.waitFor(".label.won", "W1");
});

browserTest("a phone", { ...PHONE, colorScheme: "dark" }, async (tab) => {
  await tab.startStudy();
  await tab.tap("f5 d6 c3 d3 c4");
  await tab.waitFor("#opening", "Tiger");
  await tab.waitFor(".label.best");
  await tab.checkLayout("phone");
  await tab.paste("f5 f5");
  await tab.waitFor(".dialog-error", "f5");
  await tab.checkLayout("phone-open");
  await tab.chooseFiles("Choose files", writeTemporary("four.txt", FOUR));
  await tab.discs(5, 4);
  await tab.tap("J8");
  await tab.waitFor(".cursor-shown .cursor rect");
  await tab.discs(5, 4);
  await tab.tap("J8");
  await tab.discs(5, 5);
  await tab.waitFor(".label.best");
  await tab.checkLayout("phone-connect6");
});

browserTest("stored work opens, and two tabs lose none of it", DESKTOP, async (tab) => {
  const stored = readFileSync(new URL("stored-v1.json", import.meta.url), "utf8");
  await tab.page.addInitScript(
    (text) => localStorage.length || localStorage.setItem("flipsix.study.1-2", text),
    stored,
  );
  await tab.startStudy();
  await tab.waitFor(".branch [aria-current]", "b1");
  assert.equal(await tab.page.inputValue("#comment"), "kept");
  const other = new Tab(await tab.page.context().newPage());
  await other.page.goto(tab.page.url());
  await other.waitFor("[aria-current]");
  for (const [each, text] of new Map([
    [other, "second"],
    [tab, "first"],
  ]))
    await each.page.fill("#comment", text);
  for (const [each, text] of new Map([
    [other, "second"],
    [tab, "first"],
  ])) {
    await each.reload();
    assert.equal(await each.page.inputValue("#comment"), text);
  }
});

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
