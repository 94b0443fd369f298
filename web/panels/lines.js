// The Engine and Book tabs: scored moves, each with the line that the engine expects.

/** @import { Candidate } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { displayMove, displayMoves } from "../base/coordinates.js";
import { button, hint, html } from "../base/dom.js";
import { scoreText } from "../base/notation.js";
import { gradeOf } from "../board/scene.js";
import { stonesAfter } from "../engine/position.js";
import { playLine } from "../modes/study.js";
import { candidatesOf, keyOf, notationOf, positionOf } from "../state/select.js";

/** Resting the mouse on a line's first move shows this much of the line. */
const PREVIEW_LENGTH = 10;
/** @type {Record<string, string>} */
const CERTAINTIES = { exact: "Proved", selective: "Searched to the end, with some lines cut" };

/**
 * Shows moves on the board as numbered discs, for as long as the mouse is on `element`.
 * @param {App} app
 * @param {Element} element
 * @param {string[]} moves
 */
async function preview(app, element, moves) {
  const position = positionOf(app.state);
  const stones = position && (await stonesAfter(app.engine, position.line, moves).catch(() => null));
  if (stones && element.matches(":hover")) app.set({ preview: { key: position.key, stones } });
}

/**
 * @param {App} app
 * @param {State} state
 * @param {Candidate} candidate
 * @param {Candidate} best
 */
function lineRow(app, state, candidate, best) {
  const { study, settings } = state;
  const [key, notation, { turn }] = [keyOf(state), notationOf(state), candidate];
  const moves = candidate.pv.filter((move) => move !== "pass");
  /** @type {(text: string, kind: string, length: number, click: () => unknown) => HTMLElement} */
  const step = (text, kind, length, click) => {
    let isShown = false;
    const element = button(text, click, {
      class: kind,
      tabindex: kind === "first" ? undefined : -1,
      // Not `pointerenter`: a row that is redrawn under a resting mouse would start a preview, which hides the scores.
      pointermove: (/** @type {PointerEvent} */ { pointerType, movementX, movementY }) => {
        if (pointerType !== "mouse" || isShown || !(movementX || movementY)) return;
        isShown = true;
        preview(app, element, moves.slice(0, length));
      },
      pointerleave: () => (isShown = false),
    });
    return element;
  };
  // A click adds the whole line and stops at the move that was clicked, so that the arrows step through the rest.
  let stones = turn.length;
  const rest = candidate.pv.slice(turn.length).map((move) => {
    if (move === "pass") return html("span", { class: "pass" }, "pass");
    const shown = ++stones;
    return step(displayMove(move, notation), "later", shown, () => playLine(app, key, moves, shown));
  });
  const kinds = ["score", gradeOf(study, candidate, best), candidate.certainty === "exact" && "proved"];
  return html(
    "div",
    { class: `line${settings.wholeLines || candidate === best ? " whole" : ""}` },
    step(displayMoves(turn, notation), "first", PREVIEW_LENGTH, () => playLine(app, key, turn)),
    html("span", { class: kinds.filter(Boolean).join(" ") }, scoreText(study.game, candidate)),
    html("span", { class: "continuation" }, ...rest),
  );
}

/**
 * @param {App} app
 * @param {State} state
 */
export function engineTab(app, state) {
  const { settings, analysis } = state;
  const candidates = candidatesOf(state);
  if (positionOf(state)?.turn === null) return [hint("The game is over.")];
  if (!settings.scores) return [hint("Scores are hidden.")];
  if (!candidates.length) return [hint(state.engineError ? "There are no scores without the engine." : "Thinking…")];
  const [best] = candidates;
  const depth = html(
    "p",
    { class: `hint${analysis?.isBusy ? " busy" : ""}` },
    CERTAINTIES[best.certainty] ?? `Depth ${best.depth}`,
  );
  const toggle = () => app.dispatch({ type: "configure", settings: { wholeLines: !settings.wholeLines } });
  return [
    html(
      "div",
      { class: "heading" },
      depth,
      button(settings.wholeLines ? "Shorten" : "Whole lines", toggle, { class: "link" }),
    ),
    ...candidates.map((candidate) => lineRow(app, state, candidate, best)),
  ];
}

/**
 * @param {App} app
 * @param {State} state
 */
export function bookTab(app, state) {
  const rows = (positionOf(state)?.book ?? []).map((line) =>
    html(
      "button",
      { type: "button", class: "row", click: () => playLine(app, keyOf(state), line.turn) },
      html("b", {}, displayMoves(line.turn, notationOf(state))),
      html("span", { class: `score${line.certainty === "exact" ? " proved" : ""}` }, scoreText(state.study.game, line)),
    ),
  );
  return rows.length ? [hint("The book's moves, best first"), ...rows] : [hint("This position is not in the book.")];
}
