// The npm package as a user installs it, and the static study board behind a server that sets no special header.

/** @import { Tab } from "../browser.js" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, cpSync, readFileSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { DESKTOP, ENGINE, check, file, folder } from "../browser.js";

const { DIST = "", PACKAGE = "" } = process.env;
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const REVERSI = "f5 d6 c3 d3 c4 f4 f6 f3 e6 e7 d7 g6 g5 c5 c6 e3";
const CONNECT6 = "J9 K10 L9 I10 K8 H11 L7";

/** @type {Set<string>} */
const downloaded = new Set();
const server = createServer(async ({ url = "" }, response) => {
  const body = await readFile(join(DIST, url)).catch(() => null);
  if (url.includes("/data/")) downloaded.add(url.split("/data/")[1]);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(url)] ?? "text/plain" }).end(body);
}).listen(0, "127.0.0.1");
await once(server, "listening");
after(() => server.close());
const site = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;

/**
 * Runs a function of the package in an empty page.
 * @template T
 * @param {Tab} tab
 * @param {(flipsix: typeof import("../../../npm/index.js"), argument: string[]) => Promise<T>} work
 * @param {string[]} argument
 * @returns {Promise<T>}
 */
async function inPage({ page }, work, argument = []) {
  await page.goto(`${site}/flipsix-study/icon.svg`);
  assert.equal(await page.evaluate("crossOriginIsolated"), false);
  return page.evaluate(`import("/flipsix-npm/browser.js").then((it) => (${work})(it, ${JSON.stringify(argument)}))`);
}

test("the package, installed from its tarball, plays both games and has types", () => {
  const run = (/** @type {string[]} */ ...words) =>
    execFileSync(words[0], words.slice(1), { cwd: folder, encoding: "utf8" });
  file("package.json", "{}");
  run("npm", "install", "--offline", "--no-audit", "--no-fund", PACKAGE);
  copyFileSync(new URL("../../../examples/self_play.mjs", import.meta.url), join(folder, "play.mjs"));
  assert.match(run("node", "play.mjs"), /game=reversi .* turn=none [^]*game=connect6 .* turn=none/);
  const tsc = new URL("../node_modules/.bin/tsc", import.meta.url).pathname;
  run(tsc, "--noEmit", "--checkJs", "--strict", "--module", "nodenext", "--skipLibCheck", "play.mjs");
});

test("bad commands and options name their cause", async () => {
  /** @type {import("../../../npm/index.js")} */
  const { Engine } = await import(join(DIST, "flipsix-npm/node.js"));
  const engine = new Engine();
  await assert.rejects(engine.ask("play 4d"), /^Error: illegal move: 4d is occupied$/);
  await assert.rejects(engine.ask("save game.sgf"), /not available/);
  await assert.rejects(engine.ask("set hash 8000"), /cannot allocate/);
  for (const text of ["", "# note", "name\nname"]) await assert.rejects(engine.ask(text), /not one command/);
  assert.equal(await engine.ask("7 name"), "flipsix");
  const endless = assert.rejects(engine.ask("solve"), /closed/);
  engine.close();
  await endless;
  await assert.rejects(new Engine({ size: 7 }).ask("name"), /unacceptable size/);
  await assert.rejects(new Engine({ level: 11 }).ask("name"), /invalid level/);
});

test("damaged weights end the session with their name", async () => {
  cpSync(join(DIST, "flipsix-npm"), join(folder, "damaged"), { recursive: true });
  file("damaged/data/connect6-weights.bin", "<!doctype html>");
  /** @type {import("../../../npm/index.js")} */
  const { Engine } = await import(join(folder, "damaged/node.js"));
  await assert.rejects(new Engine({ game: "connect6" }).ask("analyze"), /cannot load connect6-weights.bin: it has 15/);
});

test("the module holds no weights", () => {
  const module = readFileSync(join(DIST, "flipsix-npm/flipsix.wasm"));
  for (const name of readdirSync(join(DIST, "flipsix-npm/data"))) {
    assert.ok(!module.includes(readFileSync(join(DIST, "flipsix-npm/data", name)).subarray(0, 200)), name);
  }
});

for (const [game, moves, wanted] of [
  ["reversi", REVERSI, /^reversi-8x8\./],
  ["connect6", CONNECT6, /^connect6-/],
]) {
  check(`a page that plays ${game} downloads its data alone`, DESKTOP, async (tab, note) => {
    downloaded.clear();
    const commands = ["set movetime 50", `newgame ${game}`, "genmove", `newgame ${game}`, `play ${moves}`, "analyze"];
    await inPage(
      tab,
      async ({ Engine }, commands) => {
        const engine = new Engine();
        for (const command of commands) await engine.ask(command);
      },
      commands,
    );
    note([...downloaded].join(", "));
    assert.ok([...downloaded].some((name) => name.includes("weights")));
    for (const name of downloaded) assert.match(name, /** @type {RegExp} */ (wanted));
  });

  check(`${game}: analysis streams, and stop ends a search with no limit`, DESKTOP, async (tab, note) => {
    const delays = await inPage(
      tab,
      async ({ Engine }, [game, moves]) => {
        const [engine, delays] = [new Engine({ movetime: 0 }), []];
        await Promise.all([engine.ask(`newgame ${game}`), engine.ask(`play ${moves}`)]);
        await new Promise((resolve) => engine.ask("analyze_stream 2", (line) => /depth=2 /.test(line) && resolve(0)));
        await engine.stop();
        for (let round = 0; round < 20; round++) {
          const reply = engine.ask("analyze");
          await new Promise((resolve) => setTimeout(resolve, 50 + round));
          const sent = performance.now();
          await Promise.all([reply, engine.stop()]);
          delays.push(performance.now() - sent);
        }
        return delays.sort((a, b) => a - b).map((delay) => delay.toFixed(1));
      },
      [String(game), String(moves)],
    );
    note(`stop was answered in ${delays[10]} ms (median of 20), at most ${delays[19]} ms`);
  });

  check(`${game}: Chromium searches the nodes of the native build`, DESKTOP, async (tab, note) => {
    const round = [`newgame ${game}`, `play ${moves}`, "analyze"];
    const limits = ["set movetime 0", `set nodes ${game === "reversi" ? 1_000_000 : 100_000}`];
    const script = [...limits, ...round, ...round, ...round, ...round];
    const efforts = (/** @type {string} */ text) => [...text.matchAll(/nodes=(\d+) time=(\S+)/g)];
    const speed = (/** @type {string} */ text) => Math.max(...efforts(text).map(([, nodes, time]) => +nodes / +time));
    const native = execFileSync(ENGINE, { input: `${script.join("\n")}\nget cpu\n`, encoding: "utf8" });
    const found = await inPage(
      tab,
      async ({ Engine }, script) => {
        const engine = new Engine();
        return (await Promise.all(script.map((command) => engine.ask(command)))).join("\n");
      },
      script,
    );
    assert.equal(efforts(found)[3][1], efforts(native)[3][1]);
    const [ours, theirs, path] = [speed(found), speed(native), native.trim().split(" ").at(-1)];
    note(`${ours.toFixed(0)} nodes/s, ${(ours / theirs).toFixed(2)} of ${theirs.toFixed(0)} on ${path} (best of 4)`);
  });
}

check("the static study board analyses a pasted game", DESKTOP, async (tab) => {
  downloaded.clear();
  await tab.page.goto(`${site}/flipsix-study/index.html`);
  await tab.see("body:not([aria-busy])");
  await tab.paste(REVERSI.replaceAll(" ", ""));
  await tab.count(".move", 16);
  await tab.see(".label.best");
  await tab.look("static-study");
  for (const name of downloaded) assert.match(name, /^reversi-8x8\./);
});
