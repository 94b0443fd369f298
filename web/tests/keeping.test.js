// The user's work outlives ports, tabs, browsers, restarts and slips of the hand.

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { DESKTOP, browserTest, writeTemporary } from "./browser.js";
import { CLUB, SHORT } from "./games.js";

const short = () => writeTemporary("short.sgf", SHORT);

browserTest("work is found again when the port is taken, and in another browser", DESKTOP, async (tab) => {
  await tab.startStudy(short());
  await tab.page.fill("#comment", "kept");
  await tab.stored("kept");
  const { port } = new URL(tab.url);
  await tab.page.goto("about:blank");
  await tab.killServer();
  const squatter = createServer().listen(Number(port), "127.0.0.1").unref();
  await once(squatter, "listening");
  await tab.open(await tab.restartServer());
  assert.notEqual(new URL(tab.url).port, port);
  await tab.waitFor(".remark", "kept");
  await tab.page.fill("#comment", "kept twice");
  await tab.stored("kept twice");
  await (await tab.openInNewBrowser()).waitFor(".remark", "kept twice");
  squatter.close();
});

browserTest("closing an older tab loses no comment, and a file opened again is one game", DESKTOP, async (older) => {
  await older.startStudy(short());
  const tab = await older.openTab(await older.restartServer(short()));
  await tab.page.fill("#comment", "newer");
  await older.waitFor(".remark", "newer");
  await older.keys("Home");
  await older.page.close({ runBeforeUnload: true });
  await tab.page.goto("about:blank");
  await tab.killServer();
  const again = await tab.openTab(await tab.restartServer(short()));
  await again.waitFor(".remark", "newer");
  assert.equal(again.storedGames().length, 1);
});

browserTest("a second study hands its files to the running one", DESKTOP, async (tab) => {
  await tab.startStudy();
  const club = writeTemporary("club.sgf", CLUB);
  const other = await tab.openTab(await tab.restartServer(club, "--index", "1", "--database", club));
  await other.waitFor("#title", "Ann – Zoë");
  await other.press("Explorer");
  await other.waitFor(".file", "club.sgf");
});

browserTest("an open tab reconnects, with what was typed while the server was down", DESKTOP, async (tab) => {
  await tab.startStudy(short());
  tab.expectFailedConnections();
  await tab.killServer();
  await tab.waitFor("#banner", "Waiting for flipsix study");
  await tab.page.fill("#comment", "offline");
  await tab.restartServer();
  await tab.count("#banner p", 0);
  await tab.stored("offline");
  await tab.click("d3");
  await tab.count(".move", 4);
  await tab.waitFor(".label.best");
  await tab.count("#notice .failure, #banner p", 0);
});

browserTest("work in a tab that is closed while the server is down arrives later", DESKTOP, async (tab) => {
  await tab.startStudy(short());
  const other = await tab.openTab();
  tab.expectFailedConnections();
  await other.page.goto("about:blank");
  await tab.killServer();
  await tab.page.fill("#comment", "closed");
  await tab.waitFor("#banner", "wait in this browser");
  await tab.page.close({ runBeforeUnload: true });
  const { url } = other;
  rmSync(join(other.library, "server.json"));
  await other.open(await other.restartServer("--port", new URL(url).port));
  assert.notEqual(other.url, url);
  await other.waitFor(".remark", "closed");
});

browserTest("work that cannot reach the library is exported, and leaving it asks first", DESKTOP, async (tab) => {
  await tab.startStudy(short());
  tab.expectFailedConnections();
  await tab.killServer();
  await tab.page.click("#comment");
  await tab.page.keyboard.type("stranded");
  const file = writeTemporary("unsaved.json", await tab.download("Export them"));
  await tab.open(await tab.restartServer("--port", "0"));
  assert.equal(tab.unloadPrompts, 1);
  await tab.menu("Games");
  await tab.chooseFiles("Import", file);
  await tab.stored("stranded");
});

browserTest("a tab changes only the settings that are set in it", DESKTOP, async (older) => {
  await older.startStudy();
  const tab = await older.openTab();
  await tab.keys("s");
  await tab.count(".label.legal", 4);
  await older.page.bringToFront();
  await older.press("Book");
  await older.reload();
  await older.count(".label.legal", 4);
  await older.waitFor('[role=tab][aria-selected="true"]', "Book");
});

browserTest("a damaged collection is named, and other files still open", DESKTOP, async (tab) => {
  mkdirSync(join(tab.library, "state"));
  writeFileSync(join(tab.library, "state", "collection.json"), "{");
  await tab.startStudy();
  await tab.paste(CLUB);
  await tab.waitFor("#notice");
  await tab.page.locator("dialog .game", { hasText: "Zoë" }).click();
  await tab.waitFor("#title", "Ann – Zoë");
  await tab.reload();
  await tab.menu("Open");
  await tab.waitFor("#notice", "collection.json");
});

browserTest("a failed write is shown, and made good", DESKTOP, async (tab) => {
  await tab.startStudy();
  const games = join(tab.library, "games");
  rmSync(games, { recursive: true, force: true });
  writeFileSync(games, "in the way");
  await tab.click("f5");
  await tab.waitFor("#banner", "not saved yet");
  rmSync(games);
  await tab.stored("5f");
  await tab.count("#banner p", 0);
});

browserTest("a damaged game is named, and left as it is", DESKTOP, async (tab) => {
  mkdirSync(join(tab.library, "games"));
  writeFileSync(join(tab.library, "games", "cut.json"), '{"format":');
  await tab.startStudy(short());
  await tab.menu("Games");
  await tab.waitFor(".entry", "cut.json");
  await tab.page.locator(".entry .game", { hasText: "cut.json" }).click();
  await tab.waitFor(".dialog-error", "cut.json");
  assert.ok(tab.storedGames().includes('{"format":'));
});

browserTest("a double click on Delete deletes once, and every deletion can be undone", DESKTOP, async (tab) => {
  await tab.startStudy(short());
  await tab.page.dblclick("#delete", { delay: 120 });
  await tab.keys("ArrowRight Delete");
  await tab.count(".move", 1);
  await tab.keys("Control+z Control+z");
  await tab.count(".move", 3);
  await tab.keys("Delete");
  await tab.count(".move", 2);
  await tab.paste(SHORT);
  await tab.waitFor("#notice", "earlier changes");
  await tab.menu("Revert to the file");
  await tab.count(".move", 3);
  await tab.waitFor("#facts", "Black wins by 4");
});

browserTest("Esc discards what was typed in Save", DESKTOP, async (tab) => {
  await tab.startStudy(short());
  await tab.menu("Save");
  await tab.page.getByRole("textbox", { name: "Black" }).fill("Eve");
  await tab.keys("Escape");
  assert.match(await tab.save("sgf"), /PB\[Ann\]/);
  await tab.menu("Save");
  await tab.page.getByRole("textbox", { name: "Black" }).fill("Eve");
  await tab.press("Keep the details");
  await tab.waitFor("#title", "Eve – Zoë");
});

browserTest("an exported library is imported whole", DESKTOP, async (tab) => {
  await tab.startStudy();
  const archive = new URL("stored/library-v1.json", import.meta.url).pathname;
  await tab.menu("Games");
  await tab.chooseFiles("Import", archive);
  await tab.waitFor(".entry", "Ann – Bob");
  const namesIn = (/** @type {string} */ text) =>
    JSON.parse(text)
      .documents.map((/** @type {any} */ { name }) => name)
      .sort();
  assert.deepEqual(namesIn(await tab.download("Export all")), namesIn(readFileSync(archive, "utf8")));
  await tab.menu("Practice");
  await tab.press("Resume");
  await tab.waitFor(".terms", "1 of 1 solved");
  await tab.press("Stop");
  await tab.waitFor(".remark", "kept");
  await tab.press("Explorer");
  await tab.waitFor(".file", "club.txt");
});

browserTest("a hidden tab ends its search's session, and a tab too many says so", DESKTOP, async (tab) => {
  await tab.startStudy();
  await tab.waitFor(".label.best");
  tab.expectFailedConnections();
  const setHidden = (/** @type {boolean} */ value) =>
    tab.page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);
  const takeSessions = () =>
    tab.page.evaluate(async () => {
      const sockets = (Object(window).sockets ??= []);
      for (let isOpen = true; isOpen;) {
        const socket = new WebSocket(new URL("engine", location.href).href.replace("http", "ws"));
        isOpen = await new Promise((end) => ((socket.onopen = () => end(true)), (socket.onclose = () => end(false))));
        if (isOpen) sockets.push(socket);
      }
      return sockets.length;
    });
  const taken = await takeSessions();
  assert.ok(taken >= 25 * 5, "25 tabs fit");
  await setHidden(true);
  for (let tries = 0; (await takeSessions()) === taken; tries++) assert.ok(tries < 9, "the session stays");
  await setHidden(false);
  await tab.waitFor("#banner", "too many tabs");
});
