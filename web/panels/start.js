// The dialogs New, Play and Practice, which each start a game.

/** @import { Colour, GameKind, PlayState } from "../base/types.js" */
/** @import { App } from "../pages/app.js" */
import { Dialog, dropdown, field } from "../base/dialog.js";
import { html } from "../base/dom.js";
import { GAME_NAMES, SIZES } from "../base/notation.js";
import { parseMoves } from "../engine/engine.js";
import { emptyGame, gameOf } from "../engine/position.js";
import { levelName } from "../modes/play.js";
import { saveSettings } from "../state/settings.js";
import { newStudy } from "../state/store.js";
import { endOf } from "../state/tree.js";
import { mistakesSection } from "./mistakes.js";

const LEVELS = ["random", "greedy", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "max"];
const DEFAULT_SIZES = { reversi: 8, connect6: 19 };

/** @param {App} app */
function boardFields({ study }) {
  const [games, sizes] = [dropdown(Object.entries(GAME_NAMES), study.game), dropdown([], "")];
  const game = () => /** @type {GameKind} */ (games.value);
  const listSizes = () => {
    sizes.replaceChildren(...SIZES[game()].map((size) => html("option", { value: size }, `${size}×${size}`)));
    sizes.value = String(game() === study.game ? study.size : DEFAULT_SIZES[game()]);
  };
  games.addEventListener("change", listSizes);
  listSizes();
  return { fields: [field("Game", games), field("Size", sizes)], game, size: () => Number(sizes.value) };
}

/** @param {App} app */
function opponentFields({ settings, position }) {
  const colour = dropdown(
    [
      ["black", "Black"],
      ["white", "White"],
    ],
    position.turn ?? "black",
  );
  const level = dropdown(
    LEVELS.map((name) => [name, levelName(name)]),
    settings.level,
  );
  /** @returns {PlayState} */
  const state = () => {
    settings.level = level.value;
    saveSettings(settings);
    return { name: "play", human: /** @type {Colour} */ (colour.value), level: level.value, hint: false, due: true };
  };
  return { fields: [field("You play", colour), field("Level", level)], state };
}

/**
 * @param {App} app
 * @param {{ game: () => GameKind, size: () => number }} board
 * @param {PlayState | null} mode Null for a board with no opponent.
 * @param {boolean} isRandom Whether to start from a random opening.
 */
function start(app, board, mode, isRandom) {
  return app.enqueue(async () => {
    let tree = await emptyGame(app.engine, board.game(), board.size());
    if (isRandom) {
      const moves = parseMoves((await app.engine.askAt({ ...tree, moves: [] }, ["random_opening"]))[0]);
      tree = { ...(await gameOf(app.engine, { ...tree, moves })), prescribed: moves.length };
    }
    const study = { ...newStudy(tree), mode };
    if (mode)
      study.details = { black: engineName(mode), white: engineName(mode), [mode.human]: app.settings.player || "You" };
    await app.show(endOf(study.root), study);
  });
}

/** @param {PlayState} state */
function engineName({ level }) {
  return `flipsix, ${levelName(level).toLowerCase()}`;
}

/** @param {App} app */
export function newDialog(app) {
  const board = boardFields(app);
  new Dialog("New board", (dialog) => [
    ...board.fields,
    html("p", { class: "hint" }, "What is on the board now stays under Open."),
    html(
      "div",
      { class: "buttons end" },
      dialog.submit("Start", () => start(app, board, null, false)),
    ),
  ]);
}

/** @param {App} app */
export function playDialog(app) {
  const [board, opponent] = [boardFields(app), opponentFields(app)];
  const canContinue = app.position.turn !== null;
  const from = dropdown(
    [["new", "A new game"], ["random", "A random level opening"], ...(canContinue ? [["here", "This position"]] : [])],
    "new",
  );
  from.addEventListener("change", () => board.fields.forEach((each) => (each.hidden = from.value === "here")));
  const play = () => {
    const state = opponent.state();
    return from.value === "here" ? app.setMode(state) : start(app, board, state, from.value === "random");
  };
  new Dialog("Play the engine", (dialog) => [
    field("From", from),
    ...board.fields,
    ...opponent.fields,
    html("div", { class: "buttons end" }, dialog.submit("Start", play)),
  ]);
}

/** @param {App} app */
export function practiceDialog(app) {
  const [board, opponent] = [boardFields(app), opponentFields(app)];
  new Dialog("Practice", (dialog) => [
    ...mistakesSection(app, dialog),
    html("h3", {}, "A random opening"),
    html(
      "p",
      { class: "hint" },
      "As in XOT: a few random moves that leave the game level, and then you play the engine.",
    ),
    ...board.fields,
    ...opponent.fields,
    html(
      "div",
      { class: "buttons end" },
      dialog.submit("Draw an opening", () => start(app, board, opponent.state(), true)),
    ),
  ]);
}
