// Turns the engine's replies into the objects of index.d.ts.

/** @import { Analysis, Certainty, EngineOptions, Position, Review, ScoredMove, Solution } from "./index.js" */
import { parseMoves, parseReview, parseRows, parseStanding } from "./replies.js";

/** @type {Record<string, "black" | "white">} */
const COLOURS = { X: "black", O: "white" };

/** @param {string[]} replies The replies to `status`, `getboard`, `threats` and `opening`. @returns {Position} */
export function toPosition([status, obf, threats, opening]) {
  const [row] = parseRows(status);
  const { cells, turn, result, stonesLeft } = parseStanding(status, obf);
  const size = Number(row.size);
  const rowAt = (/** @type {number} */ index) => [...cells.slice(index * size, (index + 1) * size)];
  return {
    game: /** @type {Position["game"]} */ (row.game),
    size,
    board: Array.from({ length: size }, (_, index) => rowAt(index).map((cell) => COLOURS[cell] ?? null)),
    turn,
    stonesLeft: turn ? stonesLeft : 0,
    black: Number(row.black),
    white: Number(row.white),
    result: /** @type {Position["result"]} */ (result),
    six: parseMoves(parseRows(threats)[0]?.six),
    opening: opening || null,
    obf,
  };
}

/** @param {string} score @returns {Pick<ScoredMove, "score" | "winIn" | "lossIn">} */
function toScore(score) {
  const [, outcome, turns] = /^(win|loss)(\d+)$/.exec(score) ?? [];
  if (!outcome) return { score: Number(score) };
  return outcome === "win" ? { score: Infinity, winIn: Number(turns) } : { score: -Infinity, lossIn: Number(turns) };
}

/** @param {Record<string, string>} row A row of the reply to `book` or `analyze`. @returns {ScoredMove} */
export function toScoredMove({ move, score, chance, certainty, depth }) {
  return {
    moves: parseMoves(move),
    ...toScore(score),
    ...(chance && { chance: Number(chance) }),
    certainty: /** @type {Certainty} */ (certainty),
    depth: Number(depth),
  };
}

/** @param {Record<string, string>} row */
function toEffort({ nodes, time }) {
  return { nodes: Number(nodes), time: Math.round(Number(time) * 1000) };
}

/** @param {Record<string, string>[]} rows The rows of one iteration. @returns {Analysis} */
export function toAnalysis(rows) {
  return { lines: rows.map((row) => ({ ...toScoredMove(row), pv: parseMoves(row.pv) })), ...toEffort(rows[0]) };
}

/** @param {string} reply @returns {Solution} */
export function toSolution(reply) {
  const [row] = parseRows(reply);
  const found = { moves: parseMoves(row.move), pv: parseMoves(row.pv), ...toEffort(row) };
  if (row.score) {
    const score = Number(row.score);
    return { result: score > 0 ? "win" : score < 0 ? "loss" : "draw", score, ...found };
  }
  if (row.turns) return { result: "win", turns: Number(row.turns), ...found };
  if (row.loses_in) return { result: "loss", turns: Number(row.loses_in), ...found };
  return { result: "unknown", ...(row.estimate && { estimate: Number(row.estimate) }), ...found };
}

/** @param {string} reply The reply to `get`. @returns {Required<EngineOptions>} */
export function toOptions(reply) {
  const toValue = (/** @type {string} */ text) => ({ on: true, off: false })[text] ?? (/^\d/.test(text) ? +text : text);
  const entries = Object.entries(parseRows(reply)[0]).map(([name, text]) => [name, toValue(text)]);
  return Object.fromEntries(entries);
}

/**
 * Renames the keys of JSON from snake_case to camelCase, at every depth.
 * @param {unknown} value
 * @returns {unknown}
 */
function withCamelCase(value) {
  if (Array.isArray(value)) return value.map(withCamelCase);
  if (!value || typeof value !== "object") return value;
  const rename = (/** @type {string} */ key) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [rename(key), withCamelCase(inner)]));
}

/** @param {string} reply */
export function toReview(reply) {
  return /** @type {Review} */ (withCamelCase(parseReview(reply)));
}
