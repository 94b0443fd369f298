// Moves a drill on: plays the opponent's turns, and judges the user's by the position that they reach.

/** @import { Drill, Position } from "../base/types.js" */
/** @import { App } from "./app.js" */
import { displayMoves } from "../base/coordinates.js";
import { otherColour } from "../base/notation.js";
import { fromCanonical, identify } from "../base/symmetry.js";
import { askAgain, grade } from "../modes/drill.js";
import { nodeOf, notationOf, positionOf } from "../state/select.js";
import { endsTurn } from "../state/tree.js";

/** The user sees their own turn for this long, before it is answered or taken back. */
const PAUSE_MS = { reply: 350, wrong: 600 };

/**
 * @param {App} app
 * @param {Drill} drill
 */
function advance(app, drill) {
  const step = drill.step + 1;
  const stage = step < drill.lines[0].length ? "next" : "finished";
  app.set({ mode: { ...drill, step, stage, path: app.state.path, expected: [], verdict: "", isMissed: false } });
}

/**
 * @param {App} app
 * @param {Drill} drill
 * @param {Position} position The position after the answer.
 */
function judge(app, drill, position) {
  const [{ to, others }, { key }] = [drill.lines[0][drill.step], identify(position)];
  const played = displayMoves(app.state.path.slice(drill.path.length), notationOf(app.state));
  if (others.includes(key)) {
    const verdict = `${played} is in your repertoire too, but this line has another move.`;
    return app.set({ mode: { ...drill, stage: "wrong", verdict } });
  }
  grade(app, drill, key === to);
  if (key === to) advance(app, drill);
  else app.set({ mode: { ...drill, stage: "wrong", verdict: `Not ${played}.`, isMissed: true, isFlawed: true } });
}

/**
 * @param {App} app
 * @param {Drill} drill
 */
function reply(app, drill) {
  app.dispatch({ type: "play", stones: drill.expected.map((move) => ({ move, colour: otherColour(drill.colour) })) });
  advance(app, drill);
}

/** @param {App} app */
export function runDrill(app) {
  app.store.watch(
    (state) => [state.mode, positionOf(state)],
    (state) => {
      const [{ mode, study, path }, position] = [state, positionOf(state)];
      if (mode?.name !== "drill" || mode !== app.state.mode || path !== app.state.path || !position) return;
      const { stage } = mode;
      if (stage === "next") {
        // The user may have played a mirror image of the line, which then goes on in that orientation.
        const [{ moves, isOwn }, identity] = [mode.lines[0][mode.step], identify(position)];
        const expected = moves.map((move) => fromCanonical(study, identity, move));
        app.set({ mode: { ...mode, expected, stage: isOwn ? "asked" : "reply" } });
      } else if (stage === "asked") {
        const isAnswered = path.length > mode.path.length && endsTurn(study.game, nodeOf(state), position.turn);
        if (isAnswered) judge(app, mode, position);
      } else if (stage === "reply" || stage === "wrong") {
        const work = stage === "reply" ? reply : askAgain;
        setTimeout(() => app.run(() => app.state.mode === mode && work(app, mode)), PAUSE_MS[stage]);
      }
    },
  );
}
