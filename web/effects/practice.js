// Judges the answers in practice, and finds more puzzles when they run out.

/** @import { Position, Practice } from "../base/types.js" */
/** @import { App } from "./app.js" */
import { displayMoves } from "../base/coordinates.js";
import { colourName } from "../base/notation.js";
import { stonesAfter } from "../engine/position.js";
import { reportTo } from "../engine/session.js";
import { puzzlesOfGame, showPuzzle } from "../modes/practice.js";
import { nodeOf, notationOf, positionOf } from "../state/select.js";
import { endsTurn } from "../state/tree.js";
import { judgeCorrection, judgeWin } from "./judge.js";

/** The user sees their wrong answer alone for this long, before the reply to it is played. */
const REPLY_DELAY_MS = 500;

/**
 * @param {App} app
 * @param {Practice} practice
 * @param {Position} position The position after the answer.
 */
async function judge(app, practice, position) {
  const [puzzle] = practice.puzzles;
  const notation = notationOf(app.state);
  const answer = { turn: app.state.path.slice(puzzle.line.moves.length), position, notation };
  const pause = new Promise((resolve) => setTimeout(resolve, REPLY_DELAY_MS));
  const found = await ("problem" in puzzle
    ? judgeWin(app.reviewer, puzzle.problem, answer)
    : judgeCorrection(app.reviewer, puzzle.judgement, answer));
  if (!found) return;
  const { isRight, text, reply } = found;
  const [stones] = isRight ? [[]] : await Promise.all([stonesAfter(app.engine, position.line, reply), pause]);
  if (app.state.mode !== practice) return;
  const [replier, replied] = [stones[0]?.colour, stones.map(({ move }) => move)];
  const verdict = replier ? `${text} ${colourName(replier)} answers ${displayMoves(replied, notation)}.` : text;
  const [solved, missed] = [practice.solved + Number(isRight && !practice.missed), practice.missed || !isRight];
  app.dispatch({ type: "practise", changes: { stage: isRight ? "right" : "wrong", verdict, solved, missed } });
  if (!isRight) app.dispatch({ type: "play", stones });
}

/**
 * @param {App} app
 * @param {Practice} practice
 */
async function searchNextGame(app, practice) {
  const [game, ...games] = practice.games;
  const puzzles = (await puzzlesOfGame(app, game, practice).catch(reportTo((error) => app.notify(error)))) ?? [];
  await app.enqueue(async () => {
    if (app.state.mode === practice) await showPuzzle(app, { ...practice, puzzles, games });
  });
}

/** @param {App} app */
export function runPractice(app) {
  app.store.watch(
    (state) => [state.mode, positionOf(state), state.attempt],
    (state) => {
      const [{ mode, path, study }, position] = [state, positionOf(state)];
      if (mode?.name !== "practice" || mode !== app.state.mode || !position) return;
      const isTurnOver = endsTurn(study.game, nodeOf(state), position.turn);
      const isAnswered = path.length > mode.puzzles[0]?.line.moves.length && isTurnOver;
      if (mode.stage === "asked" && isAnswered) app.dispatch({ type: "practise", changes: { stage: "judging" } });
      const work = { judging: judge, searching: searchNextGame }[/** @type {string} */ (mode.stage)];
      work?.(app, mode, position).catch((error) => app.state.mode === mode && app.fail(error));
    },
  );
}
