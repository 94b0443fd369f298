// The library's formats, and tabs that share a store, without a browser.

/** @import { Content, Store } from "../library/contract.js" */
/** @import { Action } from "../state/update.js" */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { hashOf } from "../base/hash.js";
import { exportLibrary, importLibrary } from "../library/archive.js";
import { Offline } from "../library/contract.js";
import { take } from "../library/documents.js";
import { contentOf, studyName, studyOf } from "../library/format.js";
import { Sync } from "../library/sync.js";
import { after, comment, goTo, opened, outline, play } from "./studies.js";

const ARCHIVE = readFileSync(new URL("stored/library-v1.json", import.meta.url), "utf8");

/** A store in memory. `faults` holds what the next writes do wrong. */
function memoryStore() {
  /** @type {Map<string, string>} */
  const texts = new Map();
  /** @type {("refuse" | "lose the reply")[]} */
  const faults = [];
  const revisionOf = (/** @type {string} */ name) => (texts.has(name) ? hashOf(texts.get(name) ?? "") : "");
  const stored = (/** @type {string} */ name) => ({ ...JSON.parse(texts.get(name) ?? ""), revision: revisionOf(name) });
  /** @type {Store} */
  const store = {
    list: async (folder) =>
      [...texts.keys()].filter((name) => name.startsWith(folder)).map((name) => ({ name, ...stored(name) })),
    read: async (name) => (texts.has(name) ? stored(name) : null),
    async write(name, revision, content) {
      const fault = faults.shift();
      if (fault === "refuse") throw new Offline();
      if (revision !== revisionOf(name)) return null;
      texts.set(name, JSON.stringify(content));
      if (fault) throw new Offline();
      return revisionOf(name);
    },
    remove: async (name, revision) => revision === revisionOf(name) && texts.delete(name),
    place: async () => "memory",
  };
  return { store, texts, faults };
}

/** A tab with the game `a B` on its board. @param {Store} store */
function tabOn(store) {
  const act = (/** @type {Action[]} */ ...actions) => sync.keep((tab.state = after(tab.state, ...actions)).study);
  const sync = new Sync(store, { onMerged: (study) => act({ type: "merged", study }), onWritten() {} });
  const tab = { state: opened("a B"), act, sync };
  act();
  return tab;
}

/** @param {Store} store */
async function storedOutline(store) {
  const { id } = opened("a B").study;
  const stored = await store.read(studyName(id));
  return stored && outline(studyOf(id, stored).root);
}

test("a tab that has seen nothing of another's work does not overwrite it", async () => {
  const { store } = memoryStore();
  const [one, other] = [tabOn(store), tabOn(store)];
  await Promise.all([one.sync.flush(), other.sync.flush()]);
  one.act(comment("first"));
  other.act(goTo("a"), play("C"), comment("second"));
  await Promise.all([one.sync.flush(), other.sync.flush()]);
  await one.sync.refresh(one.state.study.id);
  const expected = "a (B{first}) (C{second})";
  assert.deepEqual([await storedOutline(store), outline(one.state.study.root)], [expected, expected]);
});

test("work is unsaved until the library has it, and a write whose reply is lost is not doubled", async () => {
  const { store, faults } = memoryStore();
  const tab = tabOn(store);
  await tab.sync.flush();
  faults.push("refuse", "lose the reply");
  tab.act(comment("a move"));
  await tab.sync.flush();
  assert.equal(tab.sync.unsaved.length, 1);
  tab.act(comment("a good move"));
  await tab.sync.flush();
  assert.deepEqual([await storedOutline(store), tab.sync.unsaved], ["a B{a good move}", []]);
});

test("only new work brings back a removed game", async () => {
  const { store } = memoryStore();
  const tab = tabOn(store);
  await tab.sync.flush();
  await take(store, studyName(tab.state.study.id));
  tab.act(goTo("a"));
  await tab.sync.flush();
  assert.equal(await storedOutline(store), null);
  tab.act(comment("back"));
  await tab.sync.flush();
  assert.equal(await storedOutline(store), "a{back} B");
});

test("a stored study of version 2, in an exported library of version 1, opens whole", async () => {
  const { store } = memoryStore();
  assert.deepEqual(await importLibrary(store, ARCHIVE), { games: 1, repertoires: 0 });
  const { documents } = JSON.parse(ARCHIVE);
  assert.deepEqual(JSON.parse(await (await exportLibrary(store)).file.text()).documents, documents);
  const study = studyOf("ann-bob", documents[0]);
  assert.equal(outline(study.root), "(2a{kept}<arrow 1a> 1a) (1b)");
  assert.deepEqual([study.details, study.reviews.length], [{ black: "Ann", white: "Bob" }, 1]);
});

test("an import merges with the games that are there", async () => {
  const [here, there] = [memoryStore(), memoryStore()];
  const [ours, theirs] = [tabOn(here.store), tabOn(there.store)];
  ours.act(comment("here"));
  theirs.act(goTo("a"), play("C"));
  await Promise.all([ours.sync.flush(), theirs.sync.flush()]);
  await importLibrary(here.store, await (await exportLibrary(there.store)).file.text());
  assert.equal(await storedOutline(here.store), "a (B{here}) (C)");
});

test("an older backup undoes no later choice of main line or name", async () => {
  const { store } = memoryStore();
  const tab = tabOn(store);
  tab.act({ type: "describeGame", details: { black: "An" } });
  await tab.sync.flush();
  const backup = await (await exportLibrary(store)).file.text();
  tab.act(goTo("a"), play("C"), { type: "makeMain" }, { type: "describeGame", details: { black: "Ann" } });
  await tab.sync.flush();
  await importLibrary(store, backup);
  await tab.sync.refresh(tab.state.study.id);
  assert.deepEqual([await storedOutline(store), tab.state.study.details.black], ["a (C) (B)", "Ann"]);
});

test("a damaged or later file is refused by its cause, and changes nothing", async () => {
  const { store, texts } = memoryStore();
  const good = { name: "games/good", ...contentOf(opened("a").study) };
  const archive = (/** @type {Partial<Content> & { name?: string }} */ changes) =>
    JSON.stringify({ format: "flipsix library", version: 1, documents: [good, { ...good, ...changes }] });
  const withBody = (/** @type {object} */ changes) => archive({ body: { ...Object(good.body), ...changes } });
  /** @type {[string, RegExp][]} */
  const cases = [
    [ARCHIVE.slice(0, -20), /cut short/],
    ["null", /not an exported library/],
    [ARCHIVE.replace(/"version": ?1/, '"version": 9'), /version 9/],
    [archive({ name: "../x" }), /list is damaged/],
    [archive({ version: 4 }), /games\/good has version 4/],
    [archive({ body: null }), /its board/],
    [withBody({ size: 7 }), /its board/],
    [withBody({ nodes: [{}, { parent: 5, move: "a", colour: "black" }] }), /its moves/],
    [withBody({ details: { black: 1 } }), /its details/],
    [withBody({ reviews: [{}] }), /its reviews/],
  ];
  for (const [text, cause] of cases) await assert.rejects(importLibrary(store, text), cause);
  assert.equal(texts.size, 0);
});

test("the name of a file's game does not change", () => {
  assert.equal(opened("a B").study.id, "f25df289cfecf07c53dc31b2");
});
