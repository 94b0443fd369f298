// The client of the server's store, on its own: the page's script is not run.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { DESKTOP, browserTest } from "./browser.js";

/**
 * Opens a store in the tab. The scripts given to the result can use `store`, `heard` (what its listeners were told),
 * `content(body)`, and `failure(promise)`, which gives the class and message of a rejection.
 * @param {Page} page
 * @param {string} url
 */
async function openStoreIn(page, url) {
  await page.route("**/pages/study.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
  await page.goto(url);
  await page.evaluate(`import(new URL("library/store.js", location.href)).then(({ openStore }) => {
    window.heard = [];
    window.store = openStore({ onChange: (name) => heard.push(name), onStatus: (isOnline) => heard.push(isOnline) });
    window.content = (body) => ({ version: 1, summary: {}, body });
    window.failure = (promise) => promise.catch((error) => error.constructor.name + ": " + error.message);
    return store.place();
  })`);
  return {
    /** @type {(script: string) => Promise<any>} */
    run: (script) => page.evaluate(script),
    /** Waits until the listeners have been told `count` things, and gives them. @param {number} count */
    async heard(count) {
      return page.evaluate(`new Promise(function check(resolve) {
        if (heard.length >= ${count}) resolve(heard);
        else setTimeout(check, 20, resolve);
      })`);
    },
  };
}

browserTest("the server's store checks revisions, tells other tabs and names its refusals", DESKTOP, async (tab) => {
  const url = await tab.restartServer("--port", "0");
  const [one, other] = [await openStoreIn(tab.page, url), await openStoreIn(await tab.page.context().newPage(), url)];
  assert.equal(await one.run("store.place()"), tab.library);
  const revision = await one.run(`store.write("test/a", "", content("Åsa"))`);
  assert.deepEqual(await other.heard(2), [true, "test/a"]);
  assert.equal(await other.run(`store.write("test/a", "", content("late"))`), null);
  assert.deepEqual(await other.run(`store.read("test/a")`), { revision, version: 1, summary: {}, body: "Åsa" });
  assert.match(await one.run(`failure(store.read("../a"))`), /^Error: "\.\." is not a name/);
  const tooLarge = `failure(store.write("test/b", "", content("€".repeat(33 << 20))))`;
  assert.equal(await one.run(tooLarge), "Error: cannot write test/b: a document has at most 96 MiB");
  assert.deepEqual(await one.run(`store.list("test")`), [{ name: "test/a", revision, summary: {} }]);
  assert.equal(await other.run(`store.remove("test/a", "${revision}")`), true);
  assert.deepEqual(await one.heard(2), [true, "test/a"]);
});

browserTest("the server's store is offline while the server is gone, and comes back", DESKTOP, async (tab) => {
  const url = await tab.restartServer("--port", "0");
  tab.expectFailedConnections();
  const { run, heard } = await openStoreIn(tab.page, url);
  await run(`store.write("test/a", "", content("kept"))`);
  // This request is never sent, so it is still waiting for its reply when the server dies.
  await run(`{
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = () => {};
    window.cutOff = failure(store.read("test/a"));
    WebSocket.prototype.send = send;
  }`);
  await tab.killServer();
  assert.match(await run("cutOff"), /^Offline/);
  assert.match(await run(`failure(store.list("test"))`), /^Offline/);
  await tab.restartServer();
  assert.deepEqual(await heard(3), [true, false, true]);
  assert.equal((await run(`store.read("test/a")`)).body, "kept");
});
