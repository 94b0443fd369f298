// The commands of a drill: the page plays the opponent's turns of a repertoire's lines, and the user their own.

/** @import { Colour, Drill } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
import { otherColour } from "../base/notation.js";
import { identify } from "../base/symmetry.js";
import { gameOf } from "../engine/position.js";
import { drillLines, remainingLines } from "../state/drill.js";
import { repertoireName } from "../state/repertoire.js";
import { lineTo, newStudy } from "../state/study.js";
import { returnTo } from "./open.js";
import { loadRepertoire, readRepertoire } from "./repertoire.js";

/** @typedef {Pick<Drill, "colour" | "start" | "lines" | "from" | "played" | "clean">} Course */

/**
 * Puts the first of the lines on the board, or ends the drill if none is left.
 * @param {App} app
 * @param {Course} course
 */
async function showLine(app, course) {
  const { colour, start, lines } = course;
  /** @type {Drill} */
  const mode = {
    ...course,
    name: "drill",
    stage: lines.length ? "next" : "done",
    step: 0,
    path: start.moves,
    expected: [],
    verdict: "",
    isMissed: false,
    isFlawed: false,
  };
  if (!lines.length) return app.set({ mode });
  const details = { [colour]: app.state.settings.player || "You", [otherColour(colour)]: "Opponent" };
  app.dispatch({ type: "open", study: { ...newStudy(await gameOf(app.engine, start)), id: "", details }, mode });
}

/**
 * For use within a queued command.
 * @param {App} app
 * @param {{ colour: Colour, isAll: boolean, isFromHere: boolean }} choice
 */
export async function startDrill(app, { colour, isAll, isFromHere }) {
  const { study, graph } = await readRepertoire(app, colour);
  const { key } = isFromHere ? identify(await app.position()) : graph.start;
  const linesOf = (/** @type {boolean} */ isAll) => drillLines(study, graph, { key, isAll, time: Date.now() });
  const lines = linesOf(isAll);
  if (!lines.length && linesOf(true).length) throw new Error('Nothing is due. Choose "All lines" to drill ahead.');
  if (!lines.length)
    throw new Error(`Your ${repertoireName(colour)} has no move of yours ${isFromHere ? "from here" : "yet"}.`);
  const { mode, path, study: shown } = app.state;
  const start = isFromHere ? lineTo(shown, path) : lineTo(study, []);
  const from = mode && "from" in mode ? mode.from : shown.id;
  await showLine(app, { colour, start, lines, from, played: 0, clean: 0 });
}

/**
 * Schedules the turn that is being asked, unless it has been missed already.
 * @param {App} app
 * @param {Drill} drill
 * @param {boolean} isRight
 */
export function grade(app, { colour, start, lines, step, isMissed }, isRight) {
  if (isMissed) return;
  // After a reload, the repertoire is not in the state yet.
  loadRepertoire(app, start, colour)
    .then((id) => app.dispatch({ type: "grade", id, turn: lines[0][step].id, isRight }))
    .catch((error) => app.notify(error));
}

/**
 * Takes back what the user has played of this turn, and asks for it again.
 * @param {App} app
 * @param {Drill} drill
 */
export function askAgain(app, drill) {
  app.dispatch({ type: "goTo", path: drill.path });
  app.set({ mode: { ...drill, stage: "asked" } });
}

/**
 * The commands of a drill's buttons and keys. Each does nothing if the drill has moved on since it was drawn.
 * @param {App} app
 * @param {Drill} drill
 */
export function drillCommands(app, drill) {
  const command = (/** @type {() => unknown} */ work) => () => app.run(() => app.state.mode === drill && work());
  const { stage, lines, played, clean, isFlawed } = drill;
  const counts = { played: played + 1, clean: clean + Number(!isFlawed) };
  return {
    show: command(() => {
      if (stage !== "asked") return;
      grade(app, drill, false);
      askAgain(app, { ...drill, verdict: "", isMissed: true, isFlawed: true });
    }),
    takeBack: command(() => askAgain(app, drill)),
    next: command(() => stage === "finished" && showLine(app, { ...drill, ...counts, lines: remainingLines(drill) })),
    // These two work at any stage, even if the opponent has moved since the button was drawn.
    skip: () =>
      app.run(() => {
        const { mode } = app.state;
        return mode?.name === "drill" && mode.lines === lines && showLine(app, { ...drill, lines: lines.slice(1) });
      }),
    stop: () => app.run(() => app.state.mode?.name === "drill" && returnTo(app, drill.from)),
  };
}
