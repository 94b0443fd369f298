// The dialogs that start a game: on an empty board, or against the engine.

/** @import { Colour, GameKind, Study } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
import { Dialog, dropdown, field, footer } from "../base/dialog.js";
import { hint, html } from "../base/dom.js";
import { COLOURS, GAME_NAMES, SIZES, colourName, levelName } from "../base/notation.js";
import { openEmptyBoard } from "../modes/open.js";
import { startGame } from "../modes/play.js";
import { positionOf } from "../state/select.js";

const LEVELS = ["random", "greedy", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "max"];
const DEFAULT_SIZES = { reversi: 8, connect6: 19 };
const STARTS = { start: "The start", random: "A random level opening", here: "This position" };

/** @param {Study} study */
function boardFields(study) {
  const [games, sizes] = [dropdown(Object.entries(GAME_NAMES), study.game), dropdown([], "")];
  const chosen = () => ({ game: /** @type {GameKind} */ (games.value), size: Number(sizes.value) });
  const listSizes = () => {
    const { game } = chosen();
    sizes.replaceChildren(...SIZES[game].map((size) => html("option", { value: size }, `${size}×${size}`)));
    sizes.value = String(game === study.game ? study.size : DEFAULT_SIZES[game]);
  };
  games.addEventListener("change", listSizes);
  listSizes();
  return { fields: [field("Game", games), field("Size", sizes)], chosen };
}

/** @param {App} app */
export function newDialog(app) {
  const board = boardFields(app.state.study);
  new Dialog("New board", (dialog) => [
    ...board.fields,
    hint("What is on the board now stays under Games."),
    footer(dialog.submit("Start", () => app.enqueue(() => openEmptyBoard(app, board.chosen())))),
  ]);
}

/**
 * @param {App} app
 * @param {keyof typeof STARTS} [start]
 */
export function playDialog(app, start = "start") {
  const { study, settings } = app.state;
  const turn = positionOf(app.state)?.turn;
  const board = boardFields(study);
  const from = dropdown(
    Object.entries(STARTS).filter(([name]) => turn || name !== "here"),
    start,
  );
  const colours = COLOURS.map((colour) => [colour, colourName(colour)]);
  const human = dropdown(colours, (start === "here" && turn) || settings.human);
  const level = dropdown(
    LEVELS.map((name) => [name, levelName(name)]),
    settings.level,
  );
  const showBoard = () => board.fields.forEach((each) => (each.hidden = from.value === "here"));
  from.addEventListener("change", showBoard);
  showBoard();
  const play = () => {
    const opponent = { human: /** @type {Colour} */ (human.value), level: level.value };
    return app.enqueue(() => startGame(app, { ...board.chosen(), from: from.value }, opponent));
  };
  new Dialog("Play the engine", (dialog) => [
    field("Level", level),
    field("You play", human),
    field("From", from),
    ...board.fields,
    footer(dialog.submit("Start", play)),
  ]);
}
