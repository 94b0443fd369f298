// The state and the function that changes it, without a browser.

/** @import { Judgement, LineReview } from "../base/types.js" */
/** @import { State } from "../state/state.js" */
/** @import { Action } from "../state/update.js" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { pointsOf } from "../board/points.js";
import { gradeOf } from "../board/scene.js";
import { merge } from "../state/merge.js";
import { puzzlesOf } from "../state/puzzles.js";
import { keyOf, shownLine } from "../state/select.js";
import { Store } from "../state/store.js";
import { PLAYING, differsFromFile, gamePath, resultOf } from "../state/study.js";
import { update } from "../state/update.js";
import { after, comment, goTo, opened, outline, play } from "./studies.js";

const [UNDO, REDO, DELETE, MAKE_MAIN] = /** @type {Action[]} */ (
  ["undo", "redo", "deleteMove", "makeMain"].map((type) => ({ type }))
);
const shown = (/** @type {State} */ { study }) => outline(study.root);

test("every change is undone and redone, in order, and no state is changed in place", () => {
  /** @type {Action[]} */
  const actions = [
    play("d E"),
    comment("note"),
    { type: "mark", mark: { shape: "circle", at: "1a" } },
    MAKE_MAIN,
    { type: "describeGame", details: { black: "Ann" } },
    DELETE,
    { type: "revert" },
  ];
  const snapshot = (/** @type {State} */ state) => [shown(state), state.study.details.black || ""];
  const states = [after(opened("a B c"), goTo("a B"))];
  const seen = [snapshot(states[0])];
  for (const action of actions) {
    states.push(after(states[states.length - 1], action));
    seen.push(snapshot(states[states.length - 1]));
  }
  assert.deepEqual(seen[5], ["a B (d E{note}<circle 1a>) (c)", "Ann"]);
  assert.deepEqual(seen[7], seen[0]);
  assert.deepEqual(states.map(snapshot), seen);
  let state = states[states.length - 1];
  for (const earlier of seen.slice(0, -1).reverse()) assert.deepEqual(snapshot((state = after(state, UNDO))), earlier);
  assert.equal(after(state, UNDO), state);
  for (const later of seen.slice(1)) assert.deepEqual(snapshot((state = after(state, REDO))), later);
});

test("undo returns to a deleted move, in its place among its siblings", () => {
  const forked = after(opened("a"), goTo(""), play("b"), goTo(""), play("c"), goTo("b"));
  const undone = after(forked, DELETE, goTo("a"), DELETE, UNDO, UNDO);
  assert.deepEqual([shown(undone), undone.path], ["(a) (b) (c)", ["b"]]);
});

test("the letters of a comment are one change, and moving about is none", () => {
  const typed = after(opened("a B"), comment("g"), comment("go"), goTo("a"), comment("x"), play("B"));
  assert.equal(shown(after(typed, UNDO)), "a B{go}");
  assert.equal(shown(after(typed, UNDO, UNDO)), "a B");
  assert.equal(after(opened("a B"), goTo("a"), play("B"), MAKE_MAIN).study.changed, 0);
});

test("undo leaves another tab's work alone", () => {
  const ours = after(opened("a"), play("B"), goTo("a"), comment("m"));
  const theirs = after(ours, goTo("a B"), comment("theirs"), goTo(""), comment("start"));
  const merged = after(ours, { type: "merged", study: theirs.study }, comment("mine"));
  assert.equal(shown(after(merged, UNDO, UNDO)), "{start} a B{theirs}");
});

test("a merge keeps what either side wrote", () => {
  const base = after(opened("a B c"), comment("old"));
  /** @type {[Action[], Action[], string][]} */
  const cases = [
    [[comment("ours")], [goTo("a"), play("D")], "a (B c{ours}) (D)"],
    [[comment("old\nours")], [comment("old\ntheirs")], "a B c{old\ntheirs\nours}"],
    [[comment("")], [comment("theirs")], "a B c{theirs}"],
    [[goTo("a B"), DELETE], [goTo("a"), comment("theirs")], "a{theirs}"],
    [[goTo("a B"), DELETE], [comment("theirs")], "a B c{theirs}"],
    [[play("D")], [goTo("a B"), DELETE], "a B c{old} D"],
    [[goTo("a"), play("D")], [goTo("a"), play("E"), MAKE_MAIN], "a (E) (B c{old}) (D)"],
  ];
  for (const [ours, theirs, expected] of cases) {
    const { root } = merge(base.study, after(base, ...ours).study, after(base, ...theirs).study);
    assert.equal(outline(root), expected);
  }
});

test("the board steps back from a move that another tab has deleted", () => {
  const state = opened("a B c");
  const { study } = after(state, goTo("a B"), DELETE);
  assert.deepEqual(after(state, { type: "merged", study }).path, ["a"]);
});

test("a Connect6 turn in the other order is the same turn", () => {
  const state = after(opened("a B C d e", { game: "connect6" }), goTo("a"));
  for (const actions of [[play("C B")], [play("C"), play("B")]]) {
    const replayed = after(state, ...actions);
    assert.deepEqual([shown(replayed), replayed.path], ["a B C d e", ["a", "B", "C"]]);
  }
  assert.equal(shown(after(state, play("C"), comment("kept"), play("B"))), "a (B C d e) (C{kept})");
});

test("against the engine, the moves that stand are the main line", () => {
  const { study } = opened("a B");
  const game = after(opened(""), {
    type: "open",
    study: { ...study, opponent: { human: "black", level: "1" } },
    mode: PLAYING,
  });
  const replayed = after(game, goTo(""), play("c"), play("D"));
  assert.equal(shown(replayed), "(c D) (a B)");
  assert.equal(resultOf(after(replayed, { type: "resign" }).study), "White wins by resignation");
  const early = after(replayed, goTo("c"), { type: "resign" });
  assert.deepEqual([shown(early), gamePath(early.study)], ["(c D) (a B)", ["c"]]);
});

test("moves after a game's end are analysis, until they are made the main line", () => {
  const analysed = after(opened("a B", { result: "Black wins on time" }), play("c D"));
  const game = (/** @type {State} */ { study }) => [gamePath(study).join(" "), resultOf(study)];
  assert.deepEqual(game(analysed), ["a B", "Black wins on time"]);
  assert.deepEqual(game(after(analysed, MAKE_MAIN)), ["a B c D", ""]);
  assert.deepEqual(game(after(analysed, MAKE_MAIN, UNDO)), game(analysed));
});

test("typing after a pause is a change of its own", () => {
  const typed = update(after(opened("a"), comment("thought")), comment("x"), Date.now());
  assert.equal(shown(after(typed, UNDO)), "a{thought}");
});

test("a notice's Undo goes once it would undo something else", () => {
  const deleted = after(opened("a B"), DELETE, { type: "set", to: { notice: { text: "Deleted.", canUndo: true } } });
  assert.ok(after(deleted, goTo("")).notice);
  assert.equal(after(deleted, play("C")).notice, null);
  assert.equal(after(deleted, { type: "open", study: opened("b").study }).notice, null);
});

test("a game that is reverted no longer differs from its file", () => {
  const changed = after(opened("a B"), comment("note"));
  assert.deepEqual(
    [changed, after(changed, { type: "revert" })].map(({ study }) => differsFromFile(study)),
    [true, false],
  );
});

test("a result belongs to its line", () => {
  const variation = after(opened("a B", { result: "Black wins" }), goTo("a"), play("C"));
  const results = [variation, after(variation, MAKE_MAIN), after(variation, MAKE_MAIN, UNDO)];
  assert.deepEqual(
    results.map(({ study }) => resultOf(study)),
    ["Black wins", "", "Black wins"],
  );
});

/**
 * A review that finds a blunder in each of `moves`.
 * @param {State} state
 * @param {string} moves
 * @param {number} lead
 * @returns {Action}
 */
function reviewed({ study }, moves, lead) {
  const path = moves.split(" ");
  const turns = path.map((move, at) => ({
    stones: at + 1,
    played: [move],
    best: ["z"],
    lead,
    notable: true,
    mark: "blunder",
  }));
  const review = /** @type {LineReview} */ ({ path, lead, turns, summary: { conclusion: moves } });
  return { type: "reviewed", study: study.id, review };
}

test("a variation's review leaves the main line's as it is", () => {
  const forked = after(opened("a B c"), goTo("a"), play("D"));
  const both = after(forked, reviewed(forked, "a B c", 1), reviewed(forked, "a D", 2));
  const found = (/** @type {State} */ state) => {
    const { review, judgements } = shownLine(state);
    return [review?.summary?.conclusion, judgements.flatMap((/** @type {Judgement | undefined} */ each) => each?.lead)];
  };
  assert.deepEqual(found(both), ["a D", [2, 2]]);
  assert.deepEqual(found(after(both, goTo("a"))), ["a B c", [1, 1, 1]]);
  assert.deepEqual(found(after(forked, reviewed(forked, "a B c", 1))), [undefined, [1]]);
  const puzzles = puzzlesOf(both.study, { player: "", colour: "white" });
  assert.deepEqual(
    puzzles.map(({ line }) => line.moves),
    [["a"]],
  );
});

test("undo brings a deleted line back with its review", () => {
  const game = opened("a B c");
  const undone = after(game, reviewed(game, "a B c", 1), DELETE, reviewed(game, "a B", 2), UNDO);
  assert.equal(shownLine(undone).review?.summary?.conclusion, "a B c");
});

test("a score is kept with its own position, and others have none", () => {
  const state = opened("a B c");
  const position = /** @type {State["position"]} */ ({ key: keyOf(state), turn: "white" });
  const candidates = [{ turn: ["D"], score: "4", lead: 4, certainty: "exact", pv: [], depth: 1 }];
  /** @type {Action} */
  const analysed = { type: "analysed", key: keyOf(state), candidates, isBusy: false };
  const leads = (/** @type {State} */ each) => pointsOf(shownLine(each)).map(({ lead }) => lead ?? null);
  const described = after(state, { type: "set", to: { position } });
  assert.deepEqual(leads(after(described, analysed)), [null, null, null, -4]);
  assert.deepEqual(leads(after(described, goTo("a"), analysed)), [null, null, null, null]);
});

test("a move that wins is never graded poor", () => {
  const scored = (/** @type {number} */ lead) => ({ turn: [], score: "", lead, certainty: "exact", pv: [], depth: 1 });
  const grades = [40, 2, -2].map((lead) => gradeOf({ game: "reversi", size: 8 }, scored(lead), scored(40)));
  assert.deepEqual(grades, ["best", "fair", "poor"]);
});

test("listeners see every state in order, even if one of them dispatches", () => {
  const store = new Store(opened("a"));
  /** @type {string[]} */
  const seen = [];
  store.watch(
    ({ path }) => [path],
    ({ path }) => path.length === 2 && store.dispatch(play("c")),
  );
  store.subscribe((state) => seen.push(shown(state)));
  store.dispatch(play("B"));
  assert.deepEqual(seen, ["a", "a B", "a B c"]);
});
