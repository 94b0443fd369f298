// A game against the engine.

/** @import { PlayState, TreeNode } from "../base/types.js" */
/** @import { App } from "../pages/app.js" */
/** @import { Mode } from "./mode.js" */
import { button, capitalised, html } from "../base/dom.js";
import { pathTo } from "../state/tree.js";

/** The least delay before the engine's reply is shown, so that the user sees their own move first. */
const MIN_REPLY_MS = 350;

/** @param {string} level */
export function levelName(level) {
  return { max: "Full strength", random: "Random", greedy: "Greedy" }[level] ?? `Level ${level}`;
}

/**
 * @param {App} app
 * @param {PlayState} state
 * @returns {Mode}
 */
export function playMode(app, state) {
  const { position, study } = app;
  const { node } = study;
  const isEngineTurn = position.turn !== null && position.turn !== state.human;
  // The engine moves after the user has, or at the end of the line, but not when the user steps back through the game.
  const isDue = isEngineTurn && (state.due || !node.children.length);

  /** The position before the user's last turn. @param {TreeNode} from */
  const beforeOwnTurn = (from) => {
    const own = pathTo(from).findLast(({ colour }) => colour === state.human);
    return own && pathTo(own).findLast(({ number }) => number < own.number);
  };
  const status = () => {
    if (isEngineTurn) return isDue ? "The engine is thinking…" : "Go forward, or take back your move.";
    if (position.turn) return `Your move, as ${capitalised(state.human)}.`;
    return position.result === "draw" ? "A draw." : position.result === state.human ? "You win!" : "The engine wins.";
  };
  const hint = () => {
    state.hint = !state.hint;
    app.refresh();
  };
  const review = async () => {
    await app.setMode(null);
    app.view.tabs.select("review");
    app.review();
  };

  return {
    showsScores: state.hint && !isEngineTurn,
    locksMoves: isEngineTurn,
    scene: () => (isEngineTurn ? { labels: [], legal: [] } : {}),
    onMovePlayed: () => Object.assign(state, { due: true, hint: false }),
    beforeDraw() {
      state.due = isDue;
      if (!isDue) return;
      const earliest = Date.now() + MIN_REPLY_MS;
      const isCurrent = () => app.position === position && app.study.mode === state;
      app.searcher.chooseMove(position, state.level, (turn) =>
        setTimeout(() => app.dispatch(() => isCurrent() && app.play(turn)), earliest - Date.now()),
      );
    },
    banner: () => [
      html("h2", {}, `Against the engine: ${levelName(state.level).toLowerCase()}`),
      html("p", { role: "status" }, status()),
      html(
        "div",
        { class: "buttons" },
        position.turn ? button("Hint", hint, { "aria-pressed": String(state.hint), disabled: isEngineTurn }) : null,
        button("Take back", () => app.goTo(beforeOwnTurn), { disabled: !beforeOwnTurn(node) }),
        button("Review", review, { class: position.turn ? "" : "primary", disabled: !node.parent }),
        button("Stop playing", () => app.setMode(null)),
      ),
    ],
  };
}
