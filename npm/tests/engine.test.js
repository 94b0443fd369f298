// The typed calls of `Engine`, in Node.js.

/** @import { TestContext } from "node:test" */
/** @import { Analysis, Options, ReviewProgress } from "../index.js" */
import assert from "node:assert/strict";
import { getEventListeners } from "node:events";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

/** @type {import("../index.js")} */
const { Engine } = await import(String(pathToFileURL(join(process.env.DIST ?? "target/dist", "flipsix-npm/node.js"))));
/** Black wins with its next turn. */
const BLACK_TO_WIN = "J9 A0 A2 J10 J11 A4 A6 J12 S0 C0 C2";
const ENDLESS = { movetime: 0 };
const ABORTED = { name: "AbortError" };

/**
 * A test with an engine of its own.
 * @param {string} name
 * @param {Options} options
 * @param {(engine: InstanceType<typeof Engine>) => Promise<void>} steps
 */
function engineTest(name, options, steps) {
  test(name, { timeout: 60_000 }, (/** @type {TestContext} */ context) => {
    const engine = new Engine({ hash: 4, ...options });
    context.after(() => engine.close());
    return steps(engine);
  });
}

/** Whether a promise is still pending after a while. @param {Promise<unknown>} promise */
function isPending(promise) {
  return Promise.race([promise.then(() => false), setTimeout(100, true)]);
}

engineTest("Reversi: moves, positions and passes", { size: 4 }, async (engine) => {
  const start = await engine.position();
  const empty = [null, null, null, null];
  assert.deepEqual(start, {
    ...{ game: "reversi", size: 4, turn: "black", stonesLeft: 1, black: 2, white: 2, result: "ongoing" },
    board: [empty, [null, "white", "black", null], [null, "black", "white", null], empty],
    ...{ six: [], opening: null, obf: "-----OX--XO----- X" },
  });
  await engine.setPosition("OX-------------- X");
  assert.deepEqual([await engine.legalMoves(), await engine.genmove()], [["pass"], ["pass"]]);
  await engine.play("c1");
  const { board, turn, stonesLeft, white, result } = await engine.position();
  assert.deepEqual([board[0][2], turn, stonesLeft, white, result], ["white", null, 0, 3, "white"]);
  assert.deepEqual(await engine.legalMoves(), []);
  await assert.rejects(engine.genmove(), /^Error: game over: white has won$/);
  await engine.newGame();
  assert.deepEqual(await engine.position(), start);

  await engine.newGame("reversi");
  await Promise.all([engine.play("c4 e3"), engine.play([]), engine.play(["f6", "e6", "5f"])]);
  assert.equal((await engine.position()).opening, "Tiger");
  await engine.undo();
  assert.deepEqual(await engine.history(), ["4c", "3e", "6f", "6e"]);
});

engineTest("Reversi: searches and the book", { size: 4 }, async (engine) => {
  const { nodes, time, pv, moves, ...solution } = await engine.solve();
  assert.deepEqual(solution, { result: "loss", score: -10 });
  assert.ok(nodes > 0 && time >= 0 && pv.length > 5 && pv[0] === moves[0]);
  const { lines } = await engine.analyze({ lines: "all" });
  assert.deepEqual(lines.flatMap((line) => line.moves).sort(), await engine.legalMoves());
  for (const line of lines) assert.deepEqual([line.score, line.certainty, line.chance], [-10, "exact", undefined]);

  await engine.newGame("reversi");
  await engine.play("f5");
  const book = await engine.book();
  assert.deepEqual(book.flatMap((entry) => entry.moves).sort(), await engine.legalMoves());
  assert.ok(book[0].score > book[2].score && book[0].depth > 0);
  const [best] = await engine.bestMove();
  assert.ok((await engine.legalMoves()).includes(best));
  const played = await engine.genmove();
  assert.deepEqual(await engine.history(), ["5f", ...played]);
});

engineTest("Connect6: turns, forced wins and losses", { game: "connect6", nodes: 300 }, async (engine) => {
  await engine.play("J9 K8");
  const { board, turn, stonesLeft } = await engine.position();
  assert.deepEqual([board[9][9], board[8][10], turn, stonesLeft], ["black", "white", "white", 1]);
  assert.equal((await engine.legalMoves()).length, 359);
  assert.equal((await engine.genmove()).length, 1);
  const [line] = (await engine.analyze()).lines;
  assert.ok(Number.isFinite(line.score) && Number(line.chance) > 0 && line.moves.length === 2);
  const unknown = await engine.solve();
  assert.deepEqual([unknown.result, unknown.moves, unknown.pv], ["unknown", [], []]);
  await assert.rejects(engine.analyze({ lines: "all" }), /not available: Connect6 has too many turns/);

  await engine.newGame();
  await engine.play("J9 A0 A2 J10 J11 A4 A6 K9 L9 S0 S2 J12 M9");
  const [loss, [lost]] = [await engine.solve(), (await engine.analyze()).lines];
  assert.deepEqual([loss.result, loss.turns, lost.score, lost.lossIn], ["loss", 1, -Infinity, 1]);

  await engine.newGame();
  await engine.play(BLACK_TO_WIN);
  const [win, [won]] = [await engine.solve(), (await engine.analyze()).lines];
  assert.deepEqual([win.result, win.turns, won.score, won.winIn, won.chance], ["win", 1, Infinity, 1, 100]);
  await engine.genmove();
  const { result, six } = await engine.position();
  assert.deepEqual([result, six.length], ["black", 6]);
});

engineTest("options, and limits for one call", { movetime: 1 }, async (engine) => {
  await engine.setOptions({ level: 3, book: false, variety: 1.5, nodes: 7, depth: undefined });
  const options = await engine.getOptions();
  const { level, book, variety, nodes, depth, seed, ponder } = options;
  assert.deepEqual([level, book, variety, nodes, depth, seed, ponder], [3, false, 1.5, 7, 0, "random", false]);
  assert.equal((await engine.analyze({ depth: 8 })).lines[0].depth, 8);
  await assert.rejects(engine.analyze({ movetime: 5, depth: -1 }), /^Error: invalid value: depth -1/);
  await assert.rejects(engine.setOptions({ level: 11, nodes: 1 }), /^Error: invalid value: level 11/);
  assert.deepEqual(await engine.getOptions(), options);
  await engine.setOptions(options);
  assert.deepEqual(await engine.getOptions(), options);
});

engineTest("records go in and out", {}, async (engine) => {
  const loaded = await engine.loadRecord("(;GM[2]SZ[8]PB[Zoë]PW[李];B[fe]\n;W[df])");
  const details = { black: "Zoë", white: "李", event: "", date: "" };
  assert.deepEqual(loaded, { games: 1, broken: 0, details, notes: [] });
  const { note, ...transcript } = await engine.exportRecord("transcript");
  assert.deepEqual(transcript, { extension: "txt", text: "f5d6\n" });
  assert.match(String(note), /not kept/);

  const bytes = new TextEncoder().encode("f5d6c3\nf5f6\n");
  const second = await engine.loadRecord(bytes, { number: 2 });
  assert.deepEqual([second.games, second.details.black], [2, ""]);
  assert.deepEqual(await engine.history(), ["5f", "6f"]);
  await assert.rejects(engine.loadRecord(bytes.buffer, { number: 3 }), /there is no game 3/);
  await assert.rejects(engine.loadRecord("f5d6", { number: 2 }), /there is no game 2/);
  await assert.rejects(engine.loadRecord("no game"), /^Error: cannot load file/);
  await assert.rejects(engine.loadRecord(/** @type {any} */ (new Blob([]))), TypeError);
  await engine.loadRecord("b1a1", { size: 4 });
  assert.equal((await engine.position()).size, 4);

  await engine.newGame("connect6");
  await engine.play(BLACK_TO_WIN);
  const { text } = await engine.exportRecord();
  // No call is awaited before the next is made, and the record is longer than a line of the protocol may be.
  const calls = [engine.newGame("reversi"), engine.loadRecord(text + " ".repeat(1 << 20)), engine.ask("history")];
  assert.equal((await Promise.all(calls))[2], BLACK_TO_WIN);
});

engineTest("a review reports its progress and finds the blunder", {}, async (engine) => {
  await assert.rejects(engine.review(), /cannot score: no move has been played/);
  await engine.play("e6 f4 e3 f6 g5 d6 e7 f5");
  /** @type {ReviewProgress[]} */
  const progress = [];
  const { turns, summary } = await engine.review({ depth: 4, onProgress: (each) => progress.push(each) });
  const leads = turns.map(({ stones, lead, proved }) => ({ stones, lead, proved }));
  assert.deepEqual(progress.reverse(), leads);
  assert.deepEqual([turns[7].played, turns[7].mark, typeof turns[7].turningPoint], [["5f"], "blunder", "boolean"]);
  assert.ok(summary.white.blunders > 0 && summary.black.bestMoves > 0);
  assert.equal((await engine.review({ depth: 1, prescribed: 8 })).summary.white.blunders, 0);
});

engineTest("refusals have the engine's words, and no argument adds a command", {}, async (engine) => {
  await assert.rejects(engine.play("f5 d4"), /^Error: illegal move: d4 is occupied$/);
  await assert.rejects(engine.undo(), /^Error: cannot undo/);
  await assert.rejects(engine.newGame("reversi", 7), /^Error: unacceptable size/);
  /** @type {((value: any) => Promise<unknown>)[]} */
  const calls = [
    (value) => engine.newGame(value),
    (value) => engine.newGame("reversi", value),
    (value) => engine.setPosition(value),
    (value) => engine.play(value),
    (value) => engine.play([value]),
    (value) => engine.genmove({ depth: value }),
    (value) => engine.analyze({ lines: value }),
    (value) => engine.analyzeStream(() => {}, { lines: value }),
    (value) => engine.review({ prescribed: value }),
    (value) => engine.setOptions({ depth: value }),
    (value) => engine.setOptions({ [value]: 1 }),
    (value) => engine.loadRecord("f5", { game: value }),
    (value) => engine.exportRecord(value),
  ];
  for (const value of ["4\nplay f5", "4\rplay f5", '4" "f5', "4 # f5", "4\u2028play f5", null]) {
    for (const call of calls) await assert.rejects(call(value), Error, `${call} with ${JSON.stringify(value)}`);
  }
  assert.deepEqual([await engine.history(), (await engine.getOptions()).depth], [[], 0]);
});

for (const [game, moves] of /** @type {const} */ ([
  ["reversi", "f5 d6 c3"],
  ["connect6", "J9 K10 L9"],
])) {
  engineTest(`${game}: a stream gives whole iterations until it is ended`, { game }, async (engine) => {
    await engine.play(moves);
    /** @type {Analysis[]} */
    const seen = [];
    const last = await engine.analyzeStream((each) => seen.push(each) === 3 && engine.stop(), { lines: 2 });
    assert.deepEqual(last, seen.at(-1));
    assert.ok(seen.length >= 3 && seen.every(({ lines }) => lines.length === 2));

    const [ended, history] = await Promise.all([engine.analyzeStream(() => {}), engine.history()]);
    assert.deepEqual([ended.lines.length, history.length], [1, 3]);

    const controller = new AbortController();
    let count = 0;
    const abort = () => (count++, controller.abort());
    await assert.rejects(engine.analyzeStream(abort, { signal: controller.signal }), ABORTED);
    await engine.history();
    assert.equal(count, 1);
  });

  engineTest(`${game}: an aborted call changes nothing`, { game, book: false }, async (engine) => {
    await engine.play(moves);
    const state = () => Promise.all([engine.position(), engine.getOptions()]);
    const before = await state();
    for (const name of /** @type {const} */ (["genmove", "bestMove", "analyze", "review"])) {
      const controller = new AbortController();
      const call = engine[name]({ ...ENDLESS, signal: controller.signal });
      assert.ok(await isPending(call), name);
      controller.abort();
      await assert.rejects(call, ABORTED);
      await assert.rejects(engine[name]({ signal: AbortSignal.abort("early") }), (reason) => reason === "early");
      assert.deepEqual(await state(), before);
    }
  });
}

engineTest("a signal ends its own search and no other", { book: false }, async (engine) => {
  const [running, waiting] = [new AbortController(), new AbortController()];
  const first = engine.solve({ signal: running.signal });
  const second = engine.ask("solve");
  const third = engine.genmove({ signal: waiting.signal });
  assert.ok(await isPending(first));
  running.abort();
  await assert.rejects(first, ABORTED);
  assert.ok(await isPending(second));
  waiting.abort();
  await assert.rejects(third, ABORTED);
  assert.ok(await isPending(second));
  await engine.stop();
  assert.match(await second, /result=unknown/);
  assert.deepEqual(await engine.history(), []);

  const { signal } = new AbortController();
  await engine.bestMove({ depth: 1, signal });
  await engine.history();
  assert.deepEqual(getEventListeners(signal, "abort"), []);
});

engineTest("stop ends the searches so far with their results, and close rejects", { book: false }, async (engine) => {
  for (const stop of [() => engine.stop(), () => engine.ask("7 stop")]) {
    const calls = Promise.all([engine.solve(), engine.ask("solve"), engine.bestMove(ENDLESS), engine.analyze(ENDLESS)]);
    assert.ok(await isPending(calls));
    const [, [solution, , best, { lines }], later] = await Promise.all([stop(), calls, engine.analyze({ depth: 6 })]);
    assert.deepEqual([solution.result, typeof solution.estimate, best.length], ["unknown", "number", 1]);
    assert.deepEqual([lines.length, later.lines[0].depth], [1, 6]);
  }
  const calls = [engine.analyze(ENDLESS), engine.position(), engine.analyzeStream(() => {})];
  assert.ok(await isPending(calls[0]));
  engine.close();
  await Promise.all([...calls, engine.undo()].map((call) => assert.rejects(call, /the engine has been closed/)));
});

engineTest("the typed calls keep to a dialect's spelling", { protocol: "gtp", depth: 1 }, async (engine) => {
  await engine.newGame("reversi");
  await engine.play("f5");
  assert.deepEqual((await engine.legalMoves()).sort(), ["D6", "F4", "F6"]);
  assert.match((await engine.analyze()).lines[0].moves[0], /^[DF][46]$/);
});
