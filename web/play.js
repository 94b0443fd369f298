// A game against the engine.

/** @import { App } from "./app.js" */
/** @import { Mode, Node, PlayState } from "./types.js" */
import { button, capitalised, html } from "./dom.js";
import { pathTo } from "./tree.js";

/** Long enough to see one's own move before the answer. */
const PAUSE = 350;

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
  // Stepping back through the game must not set the engine playing.
  const isDue = isEngineTurn && (state.due || !node.children.length);

  /** The position before the user's last turn. @param {Node} from */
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
    await app.enter(null);
    app.view.panels.select("review");
    app.review();
  };

  return {
    showsScores: state.hint && !isEngineTurn,
    isWaiting: isEngineTurn,
    scene: () => (isEngineTurn ? { labels: [], legal: [] } : {}),
    played: () => Object.assign(state, { due: true, hint: false }),
    arrive() {
      state.due = isDue;
      if (!isDue) return;
      const earliest = Date.now() + PAUSE;
      const isCurrent = () => app.position === position && app.study.mode === state;
      app.thinker.choose(position, state.level, (turn) =>
        setTimeout(() => app.act(() => isCurrent() && app.play(turn)), earliest - Date.now()),
      );
    },
    banner: () => [
      html("h2", {}, `Against the engine: ${levelName(state.level).toLowerCase()}`),
      html("p", { role: "status" }, status()),
      html(
        "div",
        { class: "buttons" },
        position.turn ? button("Hint", hint, { "aria-pressed": String(state.hint), disabled: isEngineTurn }) : null,
        button("Take back", () => app.go(beforeOwnTurn), { disabled: !beforeOwnTurn(node) }),
        button("Review", review, { class: position.turn ? "" : "primary", disabled: !node.parent }),
        button("Stop playing", () => app.enter(null)),
      ),
    ],
  };
}
