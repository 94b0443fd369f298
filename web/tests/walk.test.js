// A seeded random walk over two tabs of one game, with reloads and killed servers. No action waits for a write.
// SEED=N takes another walk.

/** @import { Tab } from "./browser.js" */
import assert from "node:assert/strict";
import { LAPTOP, browserTest, writeTemporary } from "./browser.js";
import { SHORT } from "./games.js";
import { raise } from "./launch.js";

const ACTIONS = Number(process.env.WALK_ACTIONS ?? 2000);
const STEPS = ["ArrowLeft", "ArrowLeft", "ArrowRight", "ArrowRight", "ArrowUp", "ArrowDown", "Home", "End"];
/** A shallow search keeps scores coming, and with them writes that the user did not ask for. */
const FLAGS = ["--depth", "1"];

/** A linear congruential generator, which gives whole numbers below a bound. @param {number} seed */
function generator(seed) {
  return (/** @type {number} */ bound) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * bound);
  };
}

/**
 * Runs in the page. Does what a user could, and gives the moves to the node at which it was done, so that no change
 * from the other tab can come between the two.
 * @param {{ type?: string, press?: string }} action
 * @returns {string}
 */
function act({ type, press }) {
  const key = Object.keys(sessionStorage).find((name) => name.startsWith("flipsix.tab."));
  const { path } = JSON.parse(sessionStorage.getItem(key ?? "") ?? "");
  const box = /** @type {HTMLTextAreaElement} */ (document.getElementById("comment"));
  if (type) {
    box.value += type;
    box.dispatchEvent(new Event("input"));
  }
  if (press) dispatchEvent(new KeyboardEvent("keydown", { key: press }));
  return `${path.join(" ")} `;
}

class Walk {
  /** What must be there at the end: each move and each word of a comment, with the moves to its node. */
  kept = /** @type {{ path: string, word?: string }[]} */ ([]);
  /** Playing one of these again adds nothing. */
  played = new Set(["5f ", "5f 6d ", "5f 6d 3c "]);
  counts = /** @type {Record<string, number>} */ ({});
  isUp = true;

  /**
   * @param {Tab[]} tabs
   * @param {(bound: number) => number} random
   */
  constructor(tabs, random) {
    this.tabs = tabs;
    this.random = random;
    this.kept.push(...[...this.played].map((path) => ({ path })));
  }

  /** Each action's weight while the server is up, and while it is down. @type {[keyof Walk, number, number][]} */
  static WEIGHTS = [
    ["step", 330, 30],
    ["move", 300, 0],
    ["comment", 250, 40],
    ["remove", 20, 3],
    ["makeMain", 30, 3],
    ["undoAndRedo", 40, 4],
    ["reload", 20, 0],
    ["kill", 10, 0],
    ["restart", 0, 20],
  ];

  /** @param {number} number */
  async next(number) {
    const names = Walk.WEIGHTS.flatMap(([name, up, down]) => Array(this.isUp ? up : down).fill(name));
    const name = names[this.random(names.length)];
    this.counts[name] = (this.counts[name] ?? 0) + 1;
    await Reflect.get(this, name).call(this, this.tabs[this.random(2)], number);
  }

  /** @param {Tab} tab */
  step(tab) {
    return tab.page.evaluate(act, { press: STEPS[this.random(STEPS.length)] });
  }

  /** @param {Tab} tab */
  async move(tab) {
    await raise(tab.page);
    const choice = this.random(1000);
    const path = await tab.page.evaluate(async (choice) => {
      const frame = () => new Promise(requestAnimationFrame);
      for (await frame(); document.querySelector("#board.outdated");) await frame();
      const labels = document.querySelectorAll(".label");
      return labels[choice % labels.length]?.getAttribute("data-move");
    }, choice);
    if (!path) return;
    const before = await tab.page.evaluate(act, {});
    await tab.click(path.replace(/(\d)(.)/, "$2$1"));
    // The other tab may have deleted the position meanwhile, and then the move may not be legal.
    let after = before;
    for (let tries = 0; tries < 100 && after === before; tries++) after = await tab.page.evaluate(act, {});
    if (after !== `${before.trimStart()}${path} ` || this.played.has(after)) return;
    this.played.add(after);
    this.kept.push({ path: after });
  }

  /**
   * @param {Tab} tab
   * @param {number} number
   */
  async comment(tab, number) {
    const word = `[${number}]`;
    this.kept.push({ path: await tab.page.evaluate(act, { type: this.random(4) ? word : `\n${word}` }), word });
  }

  /** @param {Tab} tab */
  async remove(tab) {
    await tab.page.evaluate(act, { press: "End" });
    await this.step(tab);
    const deleted = await tab.page.evaluate(act, { press: "Delete" });
    this.kept = this.kept.filter(({ path }) => deleted === " " || !path.startsWith(deleted));
  }

  /** @param {Tab} tab */
  makeMain(tab) {
    return tab.page.evaluate(() => document.getElementById("make-main")?.click());
  }

  /** @param {Tab} tab */
  undoAndRedo(tab) {
    return tab.keys("Control+z Control+y");
  }

  /** @param {Tab} tab */
  reload(tab) {
    return tab.reload();
  }

  /** @param {Tab} tab */
  async kill(tab) {
    await tab.killServer();
    this.isUp = false;
  }

  /** Half of the time, a tab has left the page while the server was down. @param {Tab} tab */
  async restart(tab) {
    const hasLeft = this.random(2) === 0;
    if (hasLeft) await tab.page.goto("about:blank");
    const url = await tab.restartServer(...FLAGS);
    if (hasLeft) await tab.open(url);
    for (const each of this.tabs) await each.count("#banner p", 0);
    this.isUp = true;
  }
}

/**
 * The comment at each node of a stored game, by the moves to the node.
 * @param {string} text
 */
function commentsOf(text) {
  /** @type {{ parent?: number, move?: string, comment?: string }[]} */
  const nodes = JSON.parse(text).body.nodes;
  /** @type {string[]} */
  const paths = [];
  for (const { parent, move } of nodes) paths.push(parent === undefined ? "" : `${paths[parent]}${move} `);
  return new Map(nodes.map(({ comment = "" }, at) => [paths[at] || " ", comment]));
}

browserTest("a random walk over two tabs loses nothing", LAPTOP, async (tab, note) => {
  await tab.startStudy(writeTemporary("short.sgf", SHORT), ...FLAGS);
  tab.expectFailedConnections();
  const walk = new Walk([tab, await tab.openTab()], generator(Number(process.env.SEED ?? 1)));
  for (let number = 0; number < ACTIONS; number++) await walk.next(number);
  if (!walk.isUp) await walk.restart(tab);
  for (const [number, each] of walk.tabs.entries()) {
    await walk.comment(each, ACTIONS + number);
    await each.stored(`[${ACTIONS + number}]`);
  }
  const [game, ...others] = tab.storedGames();
  const comments = commentsOf(game);
  assert.deepEqual(others, []);
  assert.deepEqual(
    walk.kept.filter(({ path, word = "" }) => !comments.get(path)?.includes(word)),
    [],
  );
  for (const each of walk.tabs) await each.count(".move", comments.size - 1);
  const words = walk.kept.filter(({ word }) => word).length;
  assert.ok(words > 20 && walk.kept.length - words > 20);
  note(`${walk.kept.length - words} moves and ${words} comments were kept, after ${JSON.stringify(walk.counts)}`);
});
