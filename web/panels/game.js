// The screen of a game against the engine.

/** @import { Position } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { Dialog, footer } from "../base/dialog.js";
import { button, hint, html, labelledButton } from "../base/dom.js";
import { counted, levelName, otherColour } from "../base/notation.js";
import { beforeOwnTurn, play, resign, reviewGame, toggleHint } from "../modes/play.js";
import { goTo } from "../modes/study.js";
import { isEngineTurn, isGameOver, isReplyDue, nodeOf } from "../state/select.js";
import { passBefore } from "../state/study.js";
import { nodesTo } from "../state/tree.js";
import { playDialog } from "./start.js";
import { discCount } from "./summary.js";

/**
 * Whose turn it is, and what else the user must know of it.
 * @param {State} state
 * @param {Position} position
 */
function turnText(state, { passed, stonesLeft }) {
  const { study, path, mode } = state;
  if (isEngineTurn(state)) {
    if (!isReplyDue(state)) return ["An earlier position", "Go forward, or take back your move."];
    return [
      `${study.opponent?.imitates ? "Your opponent" : "The engine"} is thinking…`,
      passed ? "You have no move, so you pass." : "",
    ];
  }
  const [node, parent] = nodesTo(study.root, path).reverse();
  if (passed) return ["Your move again", "The engine has no move, so it passes."];
  if (parent && passBefore(study, parent, node) === study.opponent?.human)
    return ["Your move", "You had no move, and passed."];
  const source = (mode?.name === "play" && mode.source) || "";
  return [study.game === "connect6" ? `Your move: ${counted(stonesLeft, "stone")} left` : "Your move", source];
}

/**
 * @param {State} state
 * @param {Position} position
 */
function resultText(state, { result, cells }) {
  const human = state.study.opponent?.human ?? "black";
  if (nodeOf(state).resigned) return ["You resigned", "The engine wins."];
  const discs = `${discCount(cells, human)} discs to ${discCount(cells, otherColour(human))}.`;
  const how = state.study.game === "reversi" ? discs : result === "draw" ? "The board is full." : "Six in a row.";
  return [result === "draw" ? "A draw" : result === human ? "You win!" : "The engine wins", how];
}

/** @param {App} app */
function resignDialog(app) {
  new Dialog("Resign this game?", (dialog) => [
    footer(
      button("Play on", () => dialog.close()),
      dialog.submit("Resign", () => resign(app)),
    ),
  ]);
}

/**
 * @param {App} app
 * @param {State} state
 * @param {Position} position
 */
export function gameScreen(app, state, position) {
  const { study, mode } = state;
  const isOver = isGameOver(state);
  const [title, detail] = (isOver ? resultText : turnText)(state, position);
  const takeBack = labelledButton("undo", "Take back", () => goTo(app, (now) => beforeOwnTurn(now) ?? now.path), {
    disabled: !beforeOwnTurn(state),
    class: "step",
  });
  const status = [
    html(
      "div",
      { class: isOver ? "status result" : "status", role: "status" },
      html("h2", {}, title),
      html("p", {}, detail),
    ),
    html(
      "div",
      { class: "buttons terms" },
      hint((study.opponent?.imitates ? "Sparring · " : "") + levelName(study.opponent?.level ?? "")),
      button("Change", () => playDialog(app), { class: "link" }),
      button("Stop playing", () => app.set({ mode: null }), { class: "link" }),
    ),
  ];
  const actions = isOver
    ? [
        nodeOf(state).resigned ? null : takeBack,
        labelledButton("review", "Review", () => reviewGame(app), { disabled: !state.path.length }),
        labelledButton("play", "Play again", () => play(app), { class: "primary" }),
      ]
    : [
        takeBack,
        labelledButton("hint", "Hint", () => toggleHint(app), {
          "aria-pressed": String(mode?.name === "play" && mode.hint),
          disabled: isEngineTurn(state),
        }),
        labelledButton("resign", "Resign", () => resignDialog(app)),
      ];
  return { status, actions };
}
