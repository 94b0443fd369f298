// The explorer's filters, sparring against a player of its games, and named openings.

import { PHONE, browserTest, writeTemporary } from "./browser.js";
import { MARKUP } from "./games.js";
import { MODE, checkScreen } from "./looks.js";

const GAMES = [
  "(;GM[2]PB[Ann]PW[Zoë Ito]RE[W+4]DT[1997];B[f5];W[f4])",
  "(;GM[2]PB[Bob]PW[Ito, Zoë]RE[B+8]DT[2001];B[c4];W[c5])",
  "(;GM[2]PB[Zoë Ito]PW[Ann]RE[B+2]DT[2001];B[f5];W[d6];B[c3];W[d3];B[c4])",
  `(;GM[2]PB[Bob]PW[Zoran ${MARKUP}]RE[0];B[f5];W[f6])`,
].join("\n");

browserTest("the explorer is filtered, and a player of its games is sparred against", PHONE, async (tab) => {
  await tab.startStudy("--database", writeTemporary("players.sgf", GAMES), "--depth", "1");
  await tab.press("Explorer");
  await tab.page.fill("#explorer-controls input[type=search]", "ito zoë");
  await tab.waitFor(".own-results", "Won 2, drawn 0, lost 1: a score of 67%");
  await tab.press("Filters");
  await tab.choose({ Colour: "white", Result: "win" });
  await tab.page.getByLabel("Opponent").fill("ann");
  await tab.page.getByLabel("Opening").fill("Parallel");
  await tab.page.getByLabel("Year").fill("97");
  await tab.press("Apply");
  await tab.waitFor(".dialog-error", "is not a year");
  await checkScreen(tab, "phone-filters", ["dialog"]);
  await tab.page.getByLabel("Year").fill("1990-1999");
  await tab.keys("Enter");
  await tab.waitFor(".filters", "As White · Won · Against ann · 1990-1999 · Parallel");
  await tab.waitFor(".own-results", "Won 1, drawn 0, lost 0");

  await tab.press("Spar");
  await tab.page.getByLabel("Spar against").fill("zo");
  await tab.press("Start");
  await tab.waitFor(".dialog-error", MARKUP);
  await tab.page.getByLabel("Spar against").fill("zoë");
  await tab.press("Start");
  await tab.waitFor(".status", "Your move");
  await tab.tap("e6");
  await tab.waitFor(".status", "played d6 in 2 of 2 games");
  await checkScreen(tab, "phone-sparring", MODE);
  await tab.tap("c5");
  await tab.waitFor(".status", "have run out, so the engine plays");
  await checkScreen(tab, "phone-run-out", MODE);
  await tab.stored('"imitates"');

  await tab.press("Change");
  await tab.page.getByLabel("Spar against").fill("");
  await tab.choose({ "You play": "white", Opening: "Tiger: f5 d6 c3 d3 c4" });
  await tab.press("Start");
  await tab.count(".move", 5);
  await tab.waitFor("#black", "flipsix, level");
  await tab.menu("New");
  await tab.choose({ Opening: "Perpendicular: f5 d6" });
  await tab.press("Start");
  await tab.waitFor("#opening", "Perpendicular");
});
