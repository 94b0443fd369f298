// Checks that no score is drawn on the wrong position, and measures how soon the page and its scores appear.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DESKTOP, ENGINE, browserTest, writeTemporary } from "./browser.js";
import { ANNOTATED } from "./games.js";

browserTest("100 quick moves leave no stale score", DESKTOP, async (tab, note) => {
  const script = `newgame reversi 12\n${"genmove\n".repeat(100)}`;
  const played = execFileSync(ENGINE, ["--level", "random", "--seed", "1"], { input: script, encoding: "utf8" });
  const moves = [...played.matchAll(/= (\d+)([a-l])/g)].map(([, row, column]) => column + row);
  assert.equal(moves.length, 100);
  await tab.page.addInitScript(watchScores);
  await tab.startStudy();
  await tab.menu("New");
  await tab.choose({ Size: "12" });
  await tab.press("Start");
  await tab.count(".discs circle", 144);
  await tab.waitFor(".label.best");
  const places = await Promise.all(moves.map((move) => tab.centreOf(move)));
  for (const place of places) await tab.page.mouse.click(...place);
  await tab.count(".move", 100);
  await tab.waitFor(".label.best");
  const { checked, stale } = await tab.page.evaluate("watched");
  assert.ok(checked > 0);
  assert.deepEqual(stale, []);
  note(`${checked} drawn scores were checked`);
});

const GAMES = {
  reversi: "f5 d6 c3 d3 c4 f4 f6 f3 e6 e7 d7 g6 d8 c5 c6 c7 c8 b6 b5 b4",
  connect6: "J9 K10 I10 J11 L9 J10 K8 H10 M11 I9 L11 K12 H8 G7 M8 I12 L12 N7 G11",
};

for (const [game, moves] of Object.entries(GAMES)) {
  browserTest(`the time to the first scores in ${game}`, DESKTOP, async (tab, note) => {
    await tab.page.addInitScript(watchScores);
    await tab.startStudy();
    await tab.menu("New");
    await tab.choose({ Game: game });
    await tab.press("Start");
    await tab.count("dialog", 0);
    await tab.waitFor(".label:not(.legal)");
    await tab.page.evaluate("watched.delays.length = 0");
    for (const [done, move] of moves.split(" ").entries()) {
      await tab.click(move);
      await tab.page.waitForFunction((done) => Object(window).watched.delays.length > done, done);
    }
    /** @type {number[]} */
    const delays = await tab.page.evaluate("watched.delays.map(Math.round).sort((one, other) => one - other)");
    assert.equal(delays.length, moves.split(" ").length);
    note(`from a click to the first scores: median ${delays[delays.length >> 1]} ms, most ${delays.at(-1)} ms`);
  });
}

browserTest("the time to open a library of 5,000 games", DESKTOP, async (tab, note) => {
  await tab.startStudy(writeTemporary("annotated.sgf", ANNOTATED));
  await tab.stored('"isReviewed":true');
  await tab.page.goto("about:blank");
  await tab.killServer();
  const [game] = tab.storedGames();
  for (let number = 1; number < 5000; number++) {
    writeFileSync(join(tab.library, "games", `${number}.json`), game.replaceAll("Ann Lee", `Player ${number}`));
  }
  await tab.page.addInitScript(watchTimes);
  await tab.open(await tab.restartServer());
  await tab.keys("Home");
  await tab.waitFor(".label.best");
  await tab.press("Games");
  await tab.waitFor("dialog", "5,000 games");
  await tab.page.fill("dialog input[type=search]", "player 4321");
  await tab.count(".entry", 1);
  const { ready, clicked, listed } = await tab.page.evaluate("times");
  const [page, list] = [ready, listed - clicked].map(Math.round);
  note(`with games of ${game.length} bytes: the page in ${page} ms, the list in ${list} ms`);
});

/** Runs in the page before its own scripts. Records when it was ready, last clicked and first listed its games. */
function watchTimes() {
  /** @type {Record<string, number>} */
  const times = {};
  Object.assign(window, { times });
  addEventListener("click", ({ timeStamp }) => (times.clicked = timeStamp), true);
  new MutationObserver(() => {
    if (document.querySelector("body:not([aria-busy]) .disc")) times.ready ??= performance.now();
    if (document.querySelector(".entry")) times.listed ??= performance.now();
  }).observe(document, { childList: true, attributes: true, subtree: true });
}

/**
 * Runs in the page before its own scripts. Records each score that the engine sends, keyed by the position's disc
 * count, and adds to `watched.stale` any drawn score that was not sent for the position on the board. Also measures the
 * delay from a click to the first scores.
 */
function watchScores() {
  const watched = { checked: 0, stale: /** @type {string[]} */ ([]), delays: /** @type {number[]} */ ([]) };
  Object.assign(window, { watched });
  const given = new Set();
  const send = WebSocket.prototype.send;
  /** For each socket, the number of discs in the position of each reply that is still to come. */
  const pending = new Map();
  WebSocket.prototype.send = function (/** @type {string} */ line) {
    if (!this.url.endsWith("engine")) return send.call(this, line);
    if (!pending.has(this)) {
      pending.set(this, { discs: 4, replies: [] });
      const { onmessage } = this;
      this.onmessage = (event) => {
        const discs = pending.get(this).replies.shift();
        for (const [, move, score] of event.data.matchAll(/move=(\w+) score=(\S+) depth/g)) {
          for (const decimals of [0, 1]) given.add(`${discs} ${move} ${Number(Number(score).toFixed(decimals))}`);
        }
        onmessage?.call(this, event);
      };
    }
    const [state, [command, ...words]] = [pending.get(this), line.split(" ")];
    if (command === "setboard") state.discs = 4;
    if (command === "play") state.discs += words.filter((word) => word !== "pass").length;
    state.replies.push(state.discs);
    send.call(this, line);
  };
  let click = { time: 0, discs: 0 };
  const count = () => document.querySelectorAll(".disc.black, .disc.white").length;
  addEventListener("click", ({ timeStamp }) => (click = { time: timeStamp, discs: count() }), true);
  new MutationObserver(() => {
    const [labels, discs] = [document.querySelectorAll(".label:not(.legal)"), count()];
    for (const label of labels) {
      const drawn = `${discs} ${label.getAttribute("data-move")} ${Number(label.textContent?.replace("−", "-"))}`;
      watched.checked++;
      if (!given.has(drawn)) watched.stale.push(drawn);
    }
    if (!labels.length || discs !== click.discs + 1) return;
    watched.delays.push(performance.now() - click.time);
    click.discs = -2;
  }).observe(document, { childList: true, subtree: true });
}
