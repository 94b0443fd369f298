// What version 1 of the page left in a browser moves into the library.

/** @import { Tab } from "./browser.js" */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { DESKTOP, browserTest } from "./browser.js";
import { SHORT } from "./games.js";

/** @param {string} name */
function stored(name) {
  return JSON.parse(readFileSync(new URL(`stored/${name}.json`, import.meta.url), "utf8"));
}

/**
 * Runs in the page. Stores studies and files as version 1 did.
 * @param {{ localStorage: object, files?: Record<string, { name: string, text: string }[][]> }} content
 */
async function storeAsVersion1({ localStorage: values, files }) {
  for (const [key, value] of Object.entries(values)) localStorage.setItem(key, JSON.stringify(value));
  if (!files) return;
  const opening = indexedDB.open("flipsix", 1);
  opening.onupgradeneeded = () => {
    const store = opening.result.createObjectStore("files");
    for (const [key, sets] of Object.entries(files)) {
      const uploads = sets.map((set) => set.map(({ name, text }) => ({ name, bytes: new TextEncoder().encode(text) })));
      store.put(uploads, key);
    }
  };
  await new Promise((resolve) => (opening.onsuccess = resolve));
  opening.result.close();
}

/**
 * @param {Tab} tab
 * @param {Parameters<typeof storeAsVersion1>[0]} content
 */
async function openAfterVersion1(tab, content) {
  await tab.startStudy();
  await tab.page.evaluate(storeAsVersion1, content);
  await tab.page.goto("about:blank");
  return tab.openTab();
}

browserTest("a study of version 1 opens whole, and once removed stays removed", DESKTOP, async (old) => {
  const tab = await openAfterVersion1(old, { localStorage: { "flipsix.study.1-2": stored("study-v1") } });
  await tab.waitFor(".branch [aria-current]", "b1");
  assert.equal(await tab.page.inputValue("#comment"), "kept");
  await tab.menu("Games");
  await tab.press("Remove Ann – Bob");
  await tab.waitFor(".removed");
  await tab.reload();
  assert.deepEqual(tab.storedGames(), []);
  assert.deepEqual(await tab.page.evaluate('JSON.parse(localStorage["flipsix.study.1-2"])'), stored("study-v1"));
});

browserTest("all that a browser of version 1 holds is found in another browser", DESKTOP, async (old) => {
  await openAfterVersion1(old, stored("browser-v1"));
  const tab = await old.openInNewBrowser();
  await tab.waitFor(".status", "Your move");
  await tab.waitFor("#title", "flipsix, level 2 – You");
  await tab.discs(4, 1);

  await tab.paste(SHORT);
  await tab.waitFor(".remark", "first tab");
  await tab.waitFor(".branch .remark", "second tab");
  await tab.waitFor("#facts", "Black wins by 4");
  await tab.menu("Revert to the file");
  await tab.count(".remark", 0);

  await tab.paste("J9 K9 K10");
  await tab.waitFor(".remark", "six");

  await tab.menu("Settings");
  await tab.choose({ "Review a game": "false" });
  await tab.press("Close");
  await tab.menu("Open");
  await tab.page.locator("dialog .game", { hasText: "Cy" }).click();
  await tab.waitFor(".move.blunder", "f5");
  await tab.press("Review");
  await tab.waitFor(".summary");
  await tab.press("Explorer");
  await tab.waitFor(".file", /more.txt.*2 games/);

  await tab.menu("Practice");
  await tab.press("Resume");
  await tab.waitFor(".answer.asked", "Find a better move");
  await tab.press("Show the answer");
  await tab.waitFor(".ring.better");
  assert.equal(tab.storedGames().length, 4);
});
