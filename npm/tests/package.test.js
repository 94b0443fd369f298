// The npm package as a user installs it, and behind a server that sets no special header.

/** @import { Tab } from "../../web/tests/browser.js" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, cpSync, readFileSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { DESKTOP, ENGINE, browserTest, writeTemporary, folder } from "../../web/tests/browser.js";

const { DIST = "", PACKAGE = "" } = process.env;
/** @type {Record<string, string>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const REVERSI = "f5 d6 c3 d3 c4 f4 f6 f3 e6 e7 d7 g6 g5 c5 c6";
const CONNECT6 = "J9 K10 L9 I10 K8 H11 L7";

/** @type {Set<string>} */
const downloaded = new Set();
const server = createServer(async ({ url = "" }, response) => {
  if (url === "/favicon.ico") return response.end();
  const body = await readFile(join(DIST, url)).catch(() => null);
  if (url.includes("/data/")) downloaded.add(url.split("/data/")[1]);
  response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(url)] ?? "text/plain" }).end(body);
}).listen(0, "127.0.0.1");
await once(server, "listening");
after(() => server.close());
const site = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}`;

/**
 * Runs `work` in an empty page, with the package's exports as its first argument.
 * @template T
 * @param {Tab} tab
 * @param {(flipsix: typeof import("../index.js"), argument: string[]) => Promise<T>} work
 * @param {string[]} argument
 * @returns {Promise<T>}
 */
async function inPage({ page }, work, argument = []) {
  await page.goto(`${site}/flipsix-study/pages/icon.svg`);
  assert.equal(await page.evaluate("crossOriginIsolated"), false);
  return page.evaluate(`import("/flipsix-npm/browser.js").then((it) => (${work})(it, ${JSON.stringify(argument)}))`);
}

/**
 * The CPU seconds used by the browser's pages and their workers. Unlike wall time, other load does not change them.
 * @param {Tab} tab
 */
async function pageCpuTime({ page }) {
  const devtools = await page.context().browser()?.newBrowserCDPSession();
  const { processInfo = [] } = (await devtools?.send("SystemInfo.getProcessInfo")) ?? {};
  return processInfo.reduce((sum, { type, cpuTime }) => sum + (type === "renderer" ? cpuTime : 0), 0);
}

test("the package, installed from its tarball, plays both games and has types", () => {
  const run = (/** @type {string[]} */ ...words) =>
    execFileSync(words[0], words.slice(1), { cwd: folder, encoding: "utf8" });
  writeTemporary("package.json", "{}");
  run("npm", "install", "--offline", "--no-audit", "--no-fund", PACKAGE);
  copyFileSync(new URL("../../examples/self_play.mjs", import.meta.url), join(folder, "play.mjs"));
  assert.match(run("node", "play.mjs"), /^reversi: (a draw|\w+ wins)[^]*^connect6: (a draw|\w+ wins)/m);
  const tsc = new URL("../../web/node_modules/.bin/tsc", import.meta.url).pathname;
  copyFileSync(new URL("consumer.mts", import.meta.url), join(folder, "consumer.mts"));
  for (const [module, resolution] of [
    ["nodenext", "nodenext"],
    ["esnext", "bundler"],
  ]) {
    const flags = ["--noEmit", "--checkJs", "--strict", "--target", "es2022", "--module", module];
    run(tsc, ...flags, "--moduleResolution", resolution, "play.mjs", "consumer.mts");
  }
});

test("bad commands and options name their cause", async () => {
  /** @type {import("../index.js")} */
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
  writeTemporary("damaged/data/connect6-weights.bin", "<!doctype html>");
  /** @type {import("../index.js")} */
  const { Engine } = await import(join(folder, "damaged/node.js"));
  await assert.rejects(new Engine({ game: "connect6" }).ask("analyze"), /cannot load connect6-weights.bin: it has 15/);
});

test("the package and the site hold no tests and no lint settings", () => {
  const files = ["flipsix-npm", "flipsix-study"].flatMap((name) =>
    readdirSync(join(DIST, name), { recursive: true, encoding: "utf8" }),
  );
  assert.ok(files.includes("client.js") && files.includes("index.html"));
  assert.deepEqual(
    files.filter((name) => /tests|node_modules|config/.test(name)),
    [],
  );
});

test("the module holds no weights", () => {
  const module = readFileSync(join(DIST, "flipsix-npm/flipsix.wasm"));
  for (const name of readdirSync(join(DIST, "flipsix-npm/data"))) {
    assert.ok(!module.includes(readFileSync(join(DIST, "flipsix-npm/data", name)).subarray(0, 200)), name);
  }
});

browserTest("without JavaScript Promise Integration, a stream is refused and a search works", DESKTOP, async (tab) => {
  await tab.page.addInitScript("delete WebAssembly.Suspending");
  const [refusal, depth] = await inPage(tab, async ({ Engine }) => {
    const engine = new Engine();
    return [await engine.analyzeStream(() => {}).catch(String), (await engine.analyze({ depth: 2 })).lines[0].depth];
  });
  assert.match(String(refusal), /cannot interrupt a search/);
  assert.equal(depth, 2);
});

for (const [game, moves, wanted] of [
  ["reversi", REVERSI, /^reversi-8x8\./],
  ["connect6", CONNECT6, /^connect6-/],
]) {
  browserTest(`a page that plays ${game} downloads its data alone`, DESKTOP, async (tab, note) => {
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

  browserTest(`${game}: analysis streams, and stop ends a search with no limit`, DESKTOP, async (tab, note) => {
    const delays = await inPage(
      tab,
      async ({ Engine }, [game, moves]) => {
        const engine = new Engine({ movetime: 0 });
        const delays = [];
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

  browserTest(`${game}: Chromium searches the nodes of the native build`, DESKTOP, async (tab, note) => {
    const nodes = game === "reversi" ? 2_000_000 : 200_000;
    // The book is off because `genmove` chooses among book moves at random.
    const options = ["set book off", "set movetime 0", `set nodes ${nodes}`];
    // An untimed search first, to get the code JIT-compiled and the transposition table's pages mapped.
    const warmUp = [...options, `newgame ${game}`, `play ${moves}`, "analyze"];
    const timed = ["genmove", "genmove", "analyze"];
    await inPage(tab, async ({ Engine }) => void Object.assign(self, { engine: new Engine() }));
    const ask = (/** @type {string[]} */ commands) =>
      tab.page.evaluate(`Promise.all(${JSON.stringify(commands)}.map((command) => engine.ask(command)))`);
    await ask(warmUp);
    const started = await pageCpuTime(tab);
    const found = /** @type {string[]} */ (await ask(timed))[2];
    const seconds = (await pageCpuTime(tab)) - started;
    for (const wanted of ["auto", "avx2"]) {
      const input = [`set cpu ${wanted}`, ...warmUp, "cputime", ...timed, "cputime", "get cpu"].join("\n");
      const replies = execFileSync(ENGINE, { input, encoding: "utf8" }).split(/^= /m);
      const [before, , , analysis, after, path] = replies.slice(-6).map((reply) => reply.trim());
      assert.equal(found.replace(/ time=\S+/, ""), analysis.replace(/ time=\S+/, ""));
      const native = Number(after) - Number(before);
      const times = `${seconds.toFixed(2)} s of CPU time against ${native.toFixed(2)} s`;
      note(`${(native / seconds).toFixed(2)} of the speed on ${path}: ${times}`);
    }
  });
}
