// A repertoire's graph, schedule and stored form, without a browser or an engine. The game is Connect6 on 7×7, whose
// positions are just their stones.

/** @import { Colour, Path, Study } from "../base/types.js" */
/** @import { State } from "../state/state.js" */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { cellOf } from "../base/notation.js";
import { identify } from "../base/symmetry.js";
import { contentOf, idOf, studyOf } from "../library/format.js";
import { drillLines, questionsFrom, remainingLines } from "../state/drill.js";
import { graphOf } from "../state/graph.js";
import { merge } from "../state/merge.js";
import { newRepertoire } from "../state/repertoire.js";
import { answered } from "../state/schedule.js";
import { initialState } from "../state/state.js";
import { newStudy } from "../state/study.js";
import { after, outline, treeOf } from "./studies.js";

const BOARD = /** @type {const} */ ({ game: "connect6", size: 7, board: `${"-".repeat(49)} X` });
const ID = "repertoire-connect6-7-white";
const HOUR = 3_600_000;

/** The colour of the stone of this index, from 0. @type {(at: number) => Colour} */
const colourAt = (at) => ((at + 1) & 2 ? "white" : "black");

/** @param {Path} path */
function positionAt(path) {
  const cells = Array(49).fill("-");
  path.forEach((move, at) => (cells[cellOf(BOARD, move)] = colourAt(at) === "black" ? "X" : "O"));
  const turn = colourAt(path.length);
  return { ...identify({ cells: cells.join(""), turn, stonesLeft: 1 + (path.length % 2) }), turn };
}

const graphIn = (/** @type {State} */ state) => graphOf(state.repertoires[ID], positionAt);
const outlineIn = (/** @type {State} */ state) => outline(state.repertoires[ID].root);

/**
 * The turns of a line, with `notes` on its last stone.
 * @param {string} line
 * @param {object} [notes]
 */
function turnsOf(line, notes) {
  const stones = line.split(" ").map((move, at) => ({ parent: at, move, colour: colourAt(at) }));
  const nodes = [{}, ...stones.with(-1, { ...stones[stones.length - 1], ...notes })];
  return graphOf(newStudy(treeOf("", { ...BOARD, nodes })), positionAt).turns;
}

/** @type {(state: State, line: string, notes?: object) => State} */
function add(state, line, notes) {
  return after(state, { type: "addTurns", id: ID, graph: graphIn(state), turns: turnsOf(line, notes) });
}

/** The state with a repertoire for White, which is not on the board. @param {string[]} lines */
function prepared(...lines) {
  const study = newRepertoire(treeOf("", BOARD), "white");
  return lines.reduce((state, line) => add(state, line), after(initialState(), { type: "merged", study }));
}

test("a line joins the repertoire in the orientation that is there, with its comment and marks", () => {
  const notes = { comment: "good", marks: [{ shape: "circle", at: "F0" }] };
  const state = add(prepared("D3 C2 D1"), "D3 F3 E2 G0 G1 A0 A1 B5", notes);
  assert.equal(outlineIn(state), "D3 C2 D1 A0 B0 A6 B6");
  assert.equal(outlineIn(add(state, "D3 F3 E2", notes)), "D3 C2 D1{good}<circle A1> A0 B0 A6 B6");
  assert.equal(add(state, "D3 D1 C2").repertoires[ID], state.repertoires[ID]);
});

test("transposed lines share what follows, and keep it when one of them is removed", () => {
  const state = prepared("D3 C2 D1 A0 A1 G5 G6 B0 B1", "D3 G5 G6 A0 A1 C2 D1 B0 B1 F0 F1");
  assert.equal(outlineIn(state), "D3 (C2 D1 A0 A1 G5 G6 B0 B1 F0 F1) (G5 G6 A0 A1 C2 D1)");
  const pruned = after(state, { type: "removeTurn", id: ID, graph: graphIn(state), turn: turnsOf("D3 C2 D1")[1].id });
  assert.equal(outlineIn(pruned), "D3 G5 G6 A0 A1 C2 D1 B0 B1 F0 F1");
});

test("the wait grows with each right answer that is due, and a miss starts it again", () => {
  const waits = [];
  let card;
  for (const isRight of [true, true, true, false, true, true]) {
    /** @type {number} */
    const time = card?.due ?? 0;
    card = answered(card, isRight, time);
    waits.push((card.due - time) / HOUR);
  }
  assert.deepEqual(waits, [24, 72, 168, 0, 4, 24]);
  assert.equal(answered(card, true, 0), card);
});

test("a drill asks missed lines first, leaves out known ones, and repeats a miss soon", () => {
  const lines = ["D3 C2 D1 A0 A1 G5 G6", "D3 C2 D1 A0 A2 G4 G6", "D3 C2 D1 A0 A3 G3 G6"];
  const [known, fresh, missed] = lines.map((line) => turnsOf(line)[3].id);
  const state = after(
    prepared(...lines),
    { type: "grade", id: ID, turn: known, isRight: true },
    { type: "grade", id: ID, turn: missed, isRight: false },
  );
  const graph = graphIn(state);
  const linesOf = (/** @type {boolean} */ isAll) =>
    drillLines(state.repertoires[ID], graph, { key: graph.start.key, time: HOUR, isAll });
  const ends = (/** @type {ReturnType<typeof linesOf>} */ chosen) => chosen.map((line) => line[3].id);
  assert.deepEqual(ends(linesOf(false)), [missed, fresh]);
  assert.deepEqual(ends(remainingLines({ lines: linesOf(true), isFlawed: true })), [fresh, known, missed]);
});

test("two tabs' lines and answers are merged, and Undo takes no answer back", () => {
  const base = prepared("D3 C2 D1");
  const turn = turnsOf("D3 C2 D1")[1].id;
  const ours = after(add(base, "D3 C2 E2"), { type: "grade", id: ID, turn, isRight: true });
  const theirs = after(add(base, "D3 A0 A1"), { type: "grade", id: ID, turn, isRight: false });
  const [old, one, other] = [base, ours, theirs].map(({ repertoires }) => repertoires[ID]);
  for (const study of [merge(old, one, other), merge(old, other, one), merge(null, one, other)]) {
    assert.deepEqual([graphOf(study, positionAt).turns.length, study.repertoire?.cards[turn].level], [4, 0]);
  }
  const notice = { text: "Added", canUndo: true, repertoire: ID };
  const undone = after(ours, { type: "set", to: { notice } }, { type: "undo" });
  assert.deepEqual([outlineIn(undone), undone.repertoires[ID].repertoire], ["D3 C2 D1", one.repertoire]);
});

const { documents } = JSON.parse(readFileSync(new URL("stored/study-v3.json", import.meta.url), "utf8"));

test("a stored repertoire and a sparring game of version 3 open whole", () => {
  /** @type {Study[]} */
  const studies = documents.map((/** @type {any} */ each) => studyOf(idOf(each.name), each));
  const written = studies.map((study) => ({ name: `games/${study.id}`, ...contentOf(study) }));
  assert.deepEqual(JSON.parse(JSON.stringify(written)), documents);
  const state = after(initialState(), { type: "merged", study: studies[0] });
  const graph = graphIn(state);
  const levels = questionsFrom(state.repertoires[ID], graph, graph.start.key).map(({ card }) => card?.level);
  assert.deepEqual([levels, studies[1].opponent?.imitates], [[2], "Zoë"]);
});

test("a damaged repertoire is refused by its cause", () => {
  const [stored] = documents;
  const read = (/** @type {unknown} */ repertoire) => () =>
    studyOf(ID, { ...stored, body: { ...stored.body, repertoire } });
  assert.throws(read(undefined), /its colour/);
  assert.throws(read({ colour: "black", cards: {} }), /its colour/);
  for (const cards of [null, { a: null }, { a: { level: "1", due: 0, asked: 0 } }])
    assert.throws(read({ colour: "white", cards }), /its schedule/);
});
