// The dialogs that start a game: to study, against the engine, or from a random opening.

/** @import { App } from "./app.js" */
/** @import { Colour, Kind, PlayState } from "./types.js" */
import { Dialog, field, menu } from "./dialog.js";
import { html } from "./dom.js";
import { movesIn } from "./engine.js";
import { GAME_NAMES, SIZES } from "./notation.js";
import { levelName } from "./play.js";
import { emptyGame, gameOf } from "./position.js";
import { mistakesSection } from "./practice.js";
import { saveSettings } from "./settings.js";
import { newStudy } from "./store.js";
import { endOf } from "./tree.js";

const LEVELS = ["random", "greedy", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "max"];
const USUAL_SIZES = { reversi: 8, connect6: 19 };

/** @param {App} app */
function boardFields({ study }) {
  const [games, sizes] = [menu(Object.entries(GAME_NAMES), study.game), menu([], "")];
  const game = () => /** @type {Kind} */ (games.value);
  const listSizes = () => {
    sizes.replaceChildren(...SIZES[game()].map((size) => html("option", { value: size }, `${size}×${size}`)));
    sizes.value = String(game() === study.game ? study.size : USUAL_SIZES[game()]);
  };
  games.addEventListener("change", listSizes);
  listSizes();
  return { fields: [field("Game", games), field("Size", sizes)], game, size: () => Number(sizes.value) };
}

/** @param {App} app */
function opponentFields({ settings, position }) {
  const colour = menu(
    [
      ["black", "Black"],
      ["white", "White"],
    ],
    position.turn ?? "black",
  );
  const level = menu(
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
 * @param {{ game: () => Kind, size: () => number }} board
 * @param {PlayState | null} mode
 * @param {boolean} isRandom
 */
function start(app, board, mode, isRandom) {
  return app.attempt(async () => {
    let tree = await emptyGame(app.engine, board.game(), board.size());
    if (isRandom) {
      const moves = movesIn((await app.engine.about({ ...tree, moves: [] }, ["random_opening"]))[0]);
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
  const canGoOn = app.position.turn !== null;
  const from = menu(
    [["new", "A new game"], ["random", "A random level opening"], ...(canGoOn ? [["here", "This position"]] : [])],
    "new",
  );
  from.addEventListener("change", () => board.fields.forEach((each) => (each.hidden = from.value === "here")));
  const play = () => {
    const state = opponent.state();
    return from.value === "here" ? app.enter(state) : start(app, board, state, from.value === "random");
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
