// Practice mode: the user is asked to find a better move in positions where a review found a mistake.

/** @import { PracticeState } from "../base/types.js" */
/** @import { App } from "../pages/app.js" */
/** @import { Mode } from "./mode.js" */
import { button, capitalised, html } from "../base/dom.js";
import { displayMoves, playerNames } from "../base/notation.js";
import { gameOf } from "../engine/position.js";
import { deleteStudy, newStudy, studyOf } from "../state/store.js";
import { endOf, pathTo, turnOf } from "../state/tree.js";
import { reviewedPuzzles } from "./puzzles.js";

/**
 * Puts the first of `state.puzzles` on the board. If none is left, moves on to reviewing the next of `state.games`, or
 * ends the practice if those have run out too.
 * @param {App} app
 * @param {PracticeState} state
 */
export async function showPuzzle(app, state) {
  const [puzzle] = state.puzzles;
  const tree = await gameOf(app.engine, puzzle?.line ?? app.position.line);
  Object.assign(state, { stage: puzzle ? "asked" : state.games.length ? "searching" : "done", verdict: "" });
  const earlier = app.study;
  const study = { ...newStudy(tree), details: puzzle?.details ?? {}, mode: state };
  await app.show(endOf(study.root), study);
  if (earlier.mode?.name === "practice") deleteStudy(earlier.id);
}

/**
 * Reviews the first of `state.games`, and takes its mistakes as the next puzzles.
 * @param {App} app
 * @param {PracticeState} state
 */
async function loadNextGame(app, state) {
  const { study } = app;
  const puzzles = await reviewedPuzzles(app, studyOf(await app.library.pick(state.games[0])), state.player);
  await app.dispatch(
    () => app.study === study && study.mode && showPuzzle(app, { ...state, puzzles, games: state.games.slice(1) }),
  );
}

/**
 * Judges the user's answer to a puzzle. It is searched only if it is neither the review's best turn nor the game's.
 * @param {App} app
 * @param {PracticeState} state
 */
async function judgeAnswer(app, state) {
  const { study, position } = app;
  const { best, played } = state.puzzles[0].judgement;
  const answer = turnOf(study.node);
  const isAnswer = (/** @type {string[]} */ turn) => turn.every((move) => answer.includes(move));
  const found = isAnswer(best) || isAnswer(played) ? null : await app.reviewer.judge(position.line);
  if (app.study !== study || state.stage !== "judging") return;
  const isRight = found ? !found.notable : isAnswer(best);
  const verdicts = isRight
    ? [
        `${displayMoves(answer)} is good too. The best is ${displayMoves(best)}.`,
        `Yes, ${displayMoves(answer)} is best.`,
      ]
    : [`${displayMoves(answer)} loses ${found?.loss || "the win"}.`, "That is the move of the game."];
  Object.assign(state, { stage: isRight ? "right" : "wrong", verdict: verdicts[Number(!found)] });
  state.solved += Number(isRight && !state.missed);
  state.missed ||= !isRight;
  app.refresh();
}

/**
 * @param {App} app
 * @param {PracticeState} state
 * @returns {Mode}
 */
export function practiceMode(app, state) {
  const { study, position } = app;
  const [puzzle] = state.puzzles;
  const puzzleNode = pathTo(study.node)[puzzle?.line.moves.length ?? 0];
  const colour = puzzleNode.children[0]?.colour ?? position.turn;
  const backToPuzzle = (/** @type {Partial<PracticeState>} */ changes) => () =>
    app.dispatch(() => {
      puzzleNode.children = [];
      Object.assign(state, changes);
      return app.show(puzzleNode);
    });
  const next = () => {
    const rest = { ...state, puzzles: state.puzzles.slice(1), asked: state.asked + 1, missed: false };
    return app.dispatch(() => app.study === study && showPuzzle(app, rest));
  };
  const background = (/** @type {typeof judgeAnswer} */ work) =>
    app.runOnce(study.node, () => work(app, state)).catch((error) => app.showError(error));
  const isUnsolved = state.stage === "asked" || state.stage === "wrong";
  const played = displayMoves(puzzle?.judgement.played ?? []);
  const texts = {
    asked: `${capitalised(colour ?? "")} played ${played} here. Find a better move.`,
    judging: "Checking…",
    right: state.verdict,
    wrong: state.verdict,
    shown: puzzle?.judgement.text,
    searching: `Looking for mistakes, with ${state.games.length} games to go…`,
    done: "That was the last one.",
  };
  const left = state.puzzles.length;

  return {
    showsScores: false,
    locksNavigation: true,
    locksMoves: state.stage !== "asked",
    scene() {
      if (!puzzle || study.node !== puzzleNode) return state.stage === "asked" ? {} : { labels: [], legal: [] };
      const { played, best, mark } = puzzle.judgement;
      const better = state.stage === "shown" ? best.map((move) => ({ move, kind: "better" })) : [];
      return {
        rings: [...played.map((move) => ({ move, kind: "next" })), ...better],
        badges: [{ move: played[0], mark }],
      };
    },
    beforeDraw() {
      const isAnswered = study.node !== puzzleNode && (position.turn !== colour || study.game === "reversi");
      if (state.stage === "asked" && isAnswered) state.stage = "judging";
      if (state.stage === "judging") background(judgeAnswer);
      if (state.stage === "searching") background(loadNextGame);
    },
    banner: () => [
      html("h2", {}, "Find the better move"),
      html("p", { class: `answer ${state.stage}`, role: "status" }, texts[state.stage]),
      html(
        "p",
        { class: "hint" },
        [playerNames(study.details), `${state.solved} solved at the first try`, left && `${left} to go`]
          .filter(Boolean)
          .join(" · "),
      ),
      html(
        "div",
        { class: "buttons" },
        state.stage === "wrong" && button("Try again", backToPuzzle({ stage: "asked" }), { class: "primary" }),
        isUnsolved && button("Show the answer", backToPuzzle({ stage: "shown", missed: true })),
        puzzle && button(isUnsolved ? "Skip" : "Next", next, { class: isUnsolved ? "" : "primary" }),
        button(puzzle ? "Study it" : "Stop", () => app.setMode(null)),
      ),
    ],
  };
}
