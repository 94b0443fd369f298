// The library's store on IndexedDB, against the contract in web/library/contract.js.

/** @import { Store } from "../../web/library/contract.js" */
/** @import { Tab } from "../../web/tests/browser.js" */
/** @import { Host } from "./host.js" */
import assert from "node:assert/strict";
import { DESKTOP } from "../../web/tests/browser.js";
import { siteTest } from "./host.js";

const note = (/** @type {unknown} */ body) => ({ version: 1, summary: { title: "Zoë" }, body });

/**
 * Opens the store in a blank page, as the global `store`, with its notices in `changes` and `statuses`.
 * @param {Tab["page"]} page
 * @param {Host} host
 * @param {string} [prelude] A script to run first.
 * @returns {Promise<Store>} The same calls, from here.
 */
async function openStore(page, host, prelude = "") {
  await page.goto(`${host.url}blank`);
  await page.evaluate(`import("${host.url}library/store.js").then(({ openStore }) => {
    ${prelude};
    [self.changes, self.statuses] = [[], []];
    self.store = openStore({ onChange: (name) => changes.push(name), onStatus: (up) => statuses.push(up) });
  })`);
  /** @type {(method: string) => (...values: unknown[]) => Promise<any>} */
  const remote =
    (method) =>
    (...values) =>
      page.evaluate(`store.${method}(...${JSON.stringify(values)})`);
  const [list, read, write, remove, place] = ["list", "read", "write", "remove", "place"].map(remote);
  return { list, read, write, remove, place };
}

/** @param {Tab["page"]} page @param {string} condition */
function until(page, condition) {
  return page.waitForFunction(condition, null, { polling: 20 });
}

siteTest("documents are written, listed, read and removed, each by its revision", DESKTOP, async ({ page }, host) => {
  let store = await openStore(page, host);
  assert.equal(await store.read("games/a"), null);
  assert.equal(await store.write("games/a", "stale", note(0)), null);
  const first = String(await store.write("games/a", "", note(1)));
  assert.equal(await store.write("games/a", "", note(2)), null);
  const revision = String(await store.write("games/a", first, note(["]\\", null])));
  assert.ok(first && revision && first !== revision);
  assert.equal(await store.write("games/a", first, note(4)), null);
  assert.equal(await store.remove("games/a", first), false);
  for (const name of ["games-x/a", "games0/a", "game/a"]) await store.write(name, "", note(5));

  store = await openStore(page, host);
  assert.deepEqual(await store.read("games/a"), { ...note(["]\\", null]), revision });
  assert.deepEqual(await store.list("games"), [{ name: "games/a", revision, summary: { title: "Zoë" } }]);
  assert.equal(await store.remove("games/a", revision), true);
  assert.deepEqual([await store.list("games"), await store.read("games/a")], [[], null]);
  assert.equal(await store.write("games/a", revision, note(6)), null);
  for (const name of ["games", "games/A", "games/a/b", "../a", `games/${"a".repeat(65)}`])
    await assert.rejects(store.write(name, "", note(7)), /is not a name in the library/);
  assert.match(await store.place(), /this browser/);
  assert.deepEqual(await page.evaluate("statuses"), [true]);
  assert.deepEqual(await page.evaluate("indexedDB.databases()"), [{ name: "flipsix-library", version: 1 }]);
});

siteTest("two tabs hear of each other's changes, and neither overwrites the other", DESKTOP, async ({ page }, host) => {
  const other = await page.context().newPage();
  const [store] = [await openStore(page, host), await openStore(other, host)];
  await store.write("state/count", "", note(0));
  await until(other, "changes.length");
  assert.deepEqual([await page.evaluate("changes"), await other.evaluate("changes")], [[], ["state/count"]]);
  // Two counters race in each tab. A lost update would leave the total short.
  const race = `Promise.all([0, 1].map(async () => {
    for (let done = 0; done < 10; ) {
      const { revision, body } = await store.read("state/count");
      if (await store.write("state/count", revision, { version: 1, summary: {}, body: body + 1 })) done++;
    }
  }))`;
  await Promise.all([page.evaluate(race), other.evaluate(race)]);
  const stored = await store.read("state/count");
  assert.equal(stored?.body, 40);
  await store.remove("state/count", stored.revision);
  await until(other, "changes.length === 22");
});

siteTest("a listing of 5,000 games reads no game", DESKTOP, async ({ page }, host, report) => {
  await openStore(page, host);
  const { count, milliseconds } = await page.evaluate(`(async () => {
    await store.list("games");
    const opened = await new Promise((resolve) => (indexedDB.open("flipsix-library").onsuccess = resolve));
    const transaction = opened.target.result.transaction("summaries", "readwrite");
    const summary = { black: "Ann Example", white: "Bob Example", date: "2024-05-01", size: 8, result: "B+4" };
    for (let id = 0; id < 5000; id++)
      transaction.objectStore("summaries").put({ name: "games/" + id, revision: "r", summary }, "games/" + id);
    await new Promise((resolve) => (transaction.oncomplete = resolve));
    const started = performance.now();
    return { count: (await store.list("games")).length, milliseconds: performance.now() - started };
  })()`);
  assert.equal(count, 5000);
  report(`listed in ${milliseconds.toFixed(0)} ms`);
  await assert.rejects(page.evaluate(`store.read("games/7")`), /games\/7 is damaged/);
});

siteTest(
  "a full or forbidden storage is named, and a failed write changes nothing",
  DESKTOP,
  async ({ page }, host) => {
    let store = await openStore(page, host);
    const revision = String(await store.write("games/a", "", note("kept")));
    await page.evaluate(() => {
      const { put } = IDBObjectStore.prototype;
      /** @type {typeof put} */
      IDBObjectStore.prototype.put = function (value, key) {
        if (this.name === "bodies") throw new DOMException("", "QuotaExceededError");
        return put.call(this, value, key);
      };
    });
    await assert.rejects(store.write("games/a", revision, { ...note("lost"), summary: {} }), /storage is full/);
    assert.deepEqual(await store.read("games/a"), { ...note("kept"), revision });

    store = await openStore(page, host, `indexedDB.open = () => { throw new DOMException("", "SecurityError"); }`);
    await assert.rejects(store.list("games"), /forbids this site to store/);
  },
);

siteTest(
  "the store comes back after its data is cleared, and yields to a newer one",
  DESKTOP,
  async ({ page }, host) => {
    const store = await openStore(page, host);
    await store.write("games/a", "", note(1));
    await page.evaluate(`void indexedDB.deleteDatabase("flipsix-library")`);
    await until(page, "statuses.length === 3");
    assert.deepEqual(await page.evaluate("statuses"), [true, false, true]);
    assert.ok(await store.write("games/a", "", note(2)));
    await page.evaluate(`void indexedDB.open("flipsix-library", 2)`);
    const failure = `store.list("games").catch((error) => (self.failure = error.message)),
      /newer version/.test(self.failure)`;
    await until(page, failure);
  },
);

siteTest("persistent storage is asked for once, when the user has done some work", DESKTOP, async ({ page }, host) => {
  const store = await openStore(page, host, "self.asked = 0; navigator.storage.persist = async () => ++asked");
  await page.mouse.click(5, 5);
  await store.write("games/first", "", note(0));
  assert.equal(await page.evaluate("asked"), 0);
  for (let id = 0; id < 25; id++) await store.write(`games/${id}`, "", note(id));
  assert.equal(await page.evaluate("asked"), 1);
});
