// The main uses of the study page.

import assert from "node:assert/strict";
import { DESKTOP, PHONE, browserTest, writeTemporary } from "./browser.js";
import { CLUB, FOUR, MARKUP, SHORT, WIPEOUT } from "./games.js";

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
  await tab.page.click("#notice button");
  await tab.count(".move", 6);
  await tab.waitFor(".label.best");
  await tab.page.hover(".line .first");
  await tab.page.hover(".line .first", { position: { x: 5, y: 5 } });
  await tab.waitFor(".planned");
  await tab.press("Save");
  await tab.page.getByLabel("Black", { exact: true }).and(tab.page.locator("input")).fill("Zoë");
  const saved = await tab.download("Download");
  assert.match(saved, /PB\[Zoë\].*\(;W\[d3\].*\(;W\[f4\]C\[<img/s);
  await tab.press("New");
  await tab.choose({ Size: "20" });
  await tab.press("Start");
  await tab.count(".discs circle", 400);
  await tab.count(".label.best", 4);
  await tab.keys("Space");
  await tab.count(".move", 1);
  await tab.paste(saved);
  await tab.waitFor(".branch .remark", MARKUP);
  await tab.waitFor("#title", "Zoë");
});

browserTest("a line is clicked and stepped through, and one undo removes it", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.page.locator(".line.whole .later").nth(1).click();
  await tab.count(".disc.black, .disc.white", 7);
  await tab.keys("ArrowRight");
  await tab.count(".disc.black, .disc.white", 8);
  await tab.keys("Control+z");
  await tab.count(".move", 0);
  await tab.keys("Control+y");
  await tab.count(".disc.black, .disc.white", 7);
});

browserTest("marks on a turned board are kept in SGF", DESKTOP, async (tab) => {
  await tab.startStudy();
  const [corner] = await tab.centreOf("a1");
  await tab.press("Rotate");
  await tab.press("Flip");
  await tab.press("Flip");
  await tab.click("f5");
  await tab.discs(4, 1);
  assert.ok((await tab.centreOf("a1"))[0] > corner);
  await tab.page.mouse.click(...(await tab.centreOf("b2")), { button: "right" });
  await tab.press("Draw marks");
  await tab.page.mouse.move(...(await tab.centreOf("a1")));
  await tab.page.mouse.down();
  await tab.page.mouse.move(...(await tab.centreOf("c1")), { steps: 4 });
  await tab.page.mouse.up();
  await tab.waitFor(".move.marked");
  const saved = await tab.save("sgf");
  assert.match(saved, /CR\[b2\]/);
  assert.match(saved, /AR\[a1:c1\]/);
  await tab.menu("New");
  await tab.press("Start");
  await tab.count(".annotation", 0);
  await tab.paste(saved);
  await tab.count(".annotation", 2);
});

browserTest("the bar and the graph read out a proved score", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("wipeout.sgf", WIPEOUT));
  await tab.keys("ArrowLeft");
  await tab.waitFor(".label.best.proved", "+64");
  await tab.waitFor('#bar[aria-valuetext="+64 for Black, proved"]');
  await tab.waitFor("#graph .readout", /8 f5.*\+64.*proved/);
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
  assert.equal(await tab.page.inputValue("#move-input"), "h8");
  await tab.keys("Escape");
  await tab.waitFor(".label.best");
  await tab.keys("Space");
  await tab.count(".move", 9);
  await tab.count("#moves .pass", 1);
  await tab.keys("Home");
  await tab.discs(2, 2);
  await tab.keys("s");
  await tab.count(".label.legal", 4);
});

browserTest("a collection, its review and the explorer", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("club.sgf", CLUB));
  await tab.waitFor("dialog .game:disabled", "a1");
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
  await tab.keys("Home");
  await tab.press("Explorer");
  await tab.waitFor("#panel", "2 of 2 games");
  await tab.chooseFiles("Add files", writeTemporary("more.txt", "d3c5\nf5f6e6\n"));
  await tab.waitFor("#panel", "4 of 4 games");
  await tab.reload();
  await tab.waitFor("#panel", "4 of 4 games");
  await tab.page.fill("#explorer-controls input[type=search]", "zoë");
  await tab.waitFor("#panel", "1 of 4 games");
  await tab.page.click("#panel .game");
  await tab.waitFor("#title", "Ann – Zoë");
});

browserTest("the explorer lists its files, and takes an opened collection", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.press("Explorer");
  await tab.menu("Open");
  await tab.chooseFiles("Choose files", writeTemporary("club.sgf", CLUB));
  await tab.page.click("dialog .game");
  await tab.press("Add the open collection, club.sgf");
  await tab.waitFor(".file", /club.sgf.*2 games/);
  await tab.count("#panel .wrapping", 0);
  const other = await tab.openInNewBrowser();
  await other.press("Explorer");
  await other.press("Remove club.sgf");
  await tab.count(".file", 0);
});

browserTest("the list of games is searched, and a removal is undone", DESKTOP, async (tab) => {
  await tab.startStudy(writeTemporary("short.sgf", SHORT));
  await tab.paste(WIPEOUT);
  await tab.paste(FOUR);
  await tab.waitFor(".board.connect6");
  await tab.menu("Games");
  await tab.count(".entry", 3);
  await tab.count(".entry .commented", 1);
  await tab.page.fill("dialog input[type=search]", "zoe 8x8");
  await tab.count(".entry", 1);
  await tab.waitFor(".entry", /Ann – Zoë.*Reversi 8×8 · 3 moves · Black wins by 4/);
  await tab.press("Remove Ann – Zoë");
  await tab.waitFor(".removed");
  assert.equal(tab.storedGames().length, 2);
  await tab.press("Undo");
  await tab.page.click(".entry .game");
  await tab.waitFor("#title", "Ann – Zoë");
});

browserTest("a phone", { ...PHONE, colorScheme: "dark" }, async (tab) => {
  await tab.startStudy();
  await tab.tap("f5 d6 c3 d3 c4");
  await tab.waitFor("#opening", "Tiger");
  await tab.waitFor(".label.best");
  await tab.paste("f5 f5");
  await tab.waitFor(".dialog-error", "f5");
  await tab.chooseFiles("Choose files", writeTemporary("four.txt", FOUR));
  await tab.discs(5, 4);
  await tab.tap("J8");
  await tab.waitFor(".cursor .guides");
  await tab.discs(5, 4);
  await tab.tap("J8");
  await tab.discs(5, 5);
  await tab.waitFor(".label.best");
});
