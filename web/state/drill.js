// Chooses the lines of a drill.

/** @import { Drill, DrillStep } from "../base/types.js" */
/** @import { Graph, Turn } from "./graph.js" */
/** @import { RepertoireStudy } from "./repertoire.js" */
import { canonicalMoves, turnsFrom } from "./graph.js";
import { isDue, urgency } from "./schedule.js";

/** A drill has at most this many different lines. */
export const MAX_LINES = 20;
/** A missed line is asked again after this many others. */
const LINES_BETWEEN = 2;

/**
 * The user's own turns after a position, each with its card, if it has been asked.
 * @param {RepertoireStudy} study
 * @param {Graph} graph
 * @param {string} key
 */
export function questionsFrom({ repertoire: { colour, cards } }, graph, key) {
  return turnsFrom(graph, key)
    .filter(({ stones }) => stones[0].colour === colour)
    .map((turn) => ({ turn, card: cards[turn.id] }));
}

/**
 * Lines from a position that ask the wanted turns, the most urgent first. Each goes on while it has more to ask.
 * @param {RepertoireStudy} study
 * @param {Graph} graph
 * @param {{ key: string, time: number, isAll: boolean }} scope With `isAll`, turns that are not due are wanted too.
 * @returns {DrillStep[][]}
 */
export function drillLines(study, graph, { key, time, isAll }) {
  const wanted = questionsFrom(study, graph, key)
    .filter(({ card }) => isAll || isDue(card, time))
    .sort((one, other) => urgency(one.card, time) - urgency(other.card, time))
    .map(({ turn }) => turn);
  const unasked = new Set(wanted);
  // Reversed, so that the first turn to reach a position is the one that stays.
  const arrivals = new Map(
    turnsFrom(graph, key)
      .reverse()
      .map((turn) => [turn.to.key, turn]),
  );
  const exhausted = new Set();
  /** @type {(key: string) => Turn | undefined} */
  const nextAfter = (from) => {
    if (exhausted.has(from)) return undefined;
    const next = graph.after.get(from)?.find((turn) => unasked.has(turn) || nextAfter(turn.to.key));
    if (!next) exhausted.add(from);
    return next;
  };
  const lines = [];
  for (const target of wanted) {
    if (!unasked.has(target) || lines.length === MAX_LINES) continue;
    const line = [target];
    for (let turn; (turn = arrivals.get(line[0].from.key));) line.unshift(turn);
    for (let turn; (turn = nextAfter(line[line.length - 1].to.key));) line.push(turn);
    for (const turn of line) unasked.delete(turn);
    lines.push(line.map((turn) => stepOf(study, graph, turn)));
  }
  return lines;
}

/**
 * @param {RepertoireStudy} study
 * @param {Graph} graph
 * @param {Turn} turn
 * @returns {DrillStep}
 */
function stepOf(study, graph, turn) {
  return {
    id: turn.id,
    isOwn: turn.stones[0].colour === study.repertoire.colour,
    moves: canonicalMoves(study, turn),
    to: turn.to.key,
    others: (graph.after.get(turn.from.key) ?? []).flatMap((other) => (other === turn ? [] : other.to.key)),
    comment: turn.notes.comment,
  };
}

/**
 * The lines that are left after the first. That one comes back soon if it had a miss.
 * @param {Pick<Drill, "lines" | "isFlawed">} drill
 */
export function remainingLines({ lines: [line, ...rest], isFlawed }) {
  return isFlawed ? rest.toSpliced(LINES_BETWEEN, 0, line) : rest;
}
