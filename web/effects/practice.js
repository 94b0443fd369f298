// Judges the answers in practice, and finds more puzzles when they run out.

/** @import { Position, Practice } from "../base/types.js" */
/** @import { App } from "./app.js" */
import { colourName, displayMoves } from "../base/notation.js";
import { stonesAfter } from "../engine/position.js";
import { reportTo } from "../engine/session.js";
import { puzzlesOfGame, showPuzzle } from "../modes/practice.js";
import { nodeOf, positionOf } from "../state/select.js";
import { endsTurn } from "../state/tree.js";

/** The user sees their wrong answer alone for this long, before the reply to it is played. */
const REPLY_DELAY_MS = 500;

/**
 * @param {App} app
 * @param {Practice} practice
 * @param {Position} position The position after the answer.
 */
async function judge(app, practice, position) {
  const [{ line, judgement }] = practice.puzzles;
  const answer = app.state.path.slice(line.moves.length);
  const isAnswer = (/** @type {string[]} */ turn) => turn.every((move) => answer.includes(move));
  const conclude = (/** @type {boolean} */ isRight, /** @type {string} */ verdict) => {
    const [solved, missed] = [practice.solved + Number(isRight && !practice.missed), practice.missed || !isRight];
    app.dispatch({ type: "practise", changes: { stage: isRight ? "right" : "wrong", verdict, solved, missed } });
  };
  const played = displayMoves(answer);
  if (isAnswer(judgement.best)) return conclude(true, `Yes, ${played} is best.`);
  const pause = new Promise((resolve) => setTimeout(resolve, REPLY_DELAY_MS));
  const found = await app.reviewer.judge(position.line);
  if (!found || app.state.mode !== practice) return;
  const isPlayed = isAnswer(judgement.played);
  if (!found.notable && !isPlayed)
    return conclude(true, `${played} is good too. The best is ${displayMoves(judgement.best)}.`);
  const [stones] = await Promise.all([stonesAfter(app.engine, position.line, found.reply), pause]);
  if (app.state.mode !== practice) return;
  const replier = stones[0]?.colour;
  const sentences = [
    isPlayed ? `No, ${played} is the move of the game.` : `No, not ${played}.`,
    found.reason || (judgement.loss && `It loses ${judgement.loss}.`),
    replier && `${colourName(replier)} answers ${displayMoves(stones.map(({ move }) => move))}.`,
  ];
  conclude(false, sentences.filter(Boolean).join(" "));
  app.dispatch({ type: "play", stones });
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
