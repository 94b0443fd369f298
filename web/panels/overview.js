// What stands over the graph: whose turn it is, the score, and a review's word on the move.

/** @import { Judgement, Position } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { displayText } from "../base/coordinates.js";
import { button, capitalised, html } from "../base/dom.js";
import { colourName, otherColour, scoreText } from "../base/notation.js";
import { STEPS, goTo } from "../modes/study.js";
import { candidatesOf, notationOf, shownLine } from "../state/select.js";
import { turnAfter } from "../state/tree.js";

/** @param {Position} position */
function statusText({ turn, result, passed, stonesLeft, line }) {
  if (!turn) return result === "draw" ? "Draw" : `${capitalised(result)} wins`;
  if (passed) return `${colourName(otherColour(turn))} passes, ${colourName(turn)} to move`;
  return `${colourName(turn)} to ${line.game === "connect6" && stonesLeft === 1 ? "place one stone" : "move"}`;
}

/**
 * @param {State} state
 * @param {Position} position
 */
export function headline(state, position) {
  const [best] = candidatesOf(state);
  const kinds = `evaluation ${position.turn}${best?.certainty === "exact" ? " proved" : ""}`;
  return [statusText(position), best && html("b", { class: kinds }, scoreText(state.study.game, best))];
}

/**
 * The review's comment on the last turn played, or on the next turn if only that one is `notable`.
 * @param {App} app
 * @param {State} state
 */
export function commentary(app, state) {
  const { line, at, judgements } = shownLine(state);
  const after = turnAfter(line, at);
  const [last, next] = [judgements[at], line[after].number > line[at].number ? judgements[after] : undefined];
  const textOf = (/** @type {Judgement} */ { text }) => displayText(text, notationOf(state));
  if (next?.notable && !last?.notable) return [html("p", { class: next.mark ?? "" }, `Next: ${textOf(next)}`)];
  if (!last) return [];
  const back = last.best.length > 0 && button("Show", () => goTo(app, STEPS.back), { class: "link" });
  return [html("p", { class: last.mark ?? "" }, `${textOf(last)} `, back)];
}

/**
 * What the evaluation bar shows.
 * @param {State} state
 * @param {Position} position
 */
export function evaluationOf(state, position) {
  const [{ game, size }, [best]] = [state.study, candidatesOf(state)];
  const { turn, result } = position;
  if (!turn)
    return { game, size, lead: { black: 1, white: -1 }[result] ?? 0, proved: true, text: statusText(position) };
  if (!best) return { game, size, text: "" };
  const text = `${scoreText(game, best)} for ${colourName(turn)}`;
  return { game, size, lead: turn === "black" ? best.lead : -best.lead, proved: best.certainty === "exact", text };
}
