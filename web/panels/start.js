// The dialogs that start a game: on an empty board, or against the engine.

/** @import { Colour, GameKind } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
import { displayMoves } from "../base/coordinates.js";
import { Dialog, dropdown, field, footer } from "../base/dialog.js";
import { hint, html } from "../base/dom.js";
import { COLOURS, GAME_NAMES, SIZES, colourName, levelName, otherColour } from "../base/notation.js";
import { parseMoves } from "../engine/replies.js";
import { namedOpenings } from "../engine/position.js";
import { openEmptyBoard } from "../modes/open.js";
import { sparringPartner, startGame } from "../modes/play.js";
import { positionOf } from "../state/select.js";

const LEVELS = ["random", "greedy", "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "max"];
const DEFAULT_SIZES = { reversi: 8, connect6: 19 };
const STARTS = { start: "The start", random: "A random level opening", here: "This position" };

/**
 * The fields for the game and the size, and one for a named opening, which is shown on boards that have any.
 * @param {App} app
 */
function boardFields(app) {
  const { study } = app.state;
  const [games, sizes] = [dropdown(Object.entries(GAME_NAMES), study.game), dropdown([], "")];
  const openings = dropdown([], "");
  const opening = field("Opening", openings);
  opening.classList.add("optional");
  const chosen = () => ({
    game: /** @type {GameKind} */ (games.value),
    size: Number(sizes.value),
    moves: parseMoves(openings.value),
  });
  const listOpenings = async () => {
    const board = chosen();
    openings.replaceChildren();
    // A lost engine is reported when the game is started.
    const named = await namedOpenings(app.engine, board).catch(() => []);
    if (!named.length || board.game !== chosen().game || board.size !== chosen().size) return;
    const options = named
      .sort((one, other) => one.name.localeCompare(other.name))
      .map(({ name, moves }) => html("option", { value: moves.join(" ") }, `${name}: ${displayMoves(moves)}`));
    openings.replaceChildren(html("option", { value: "" }, "None"), ...options);
  };
  const listSizes = () => {
    const { game } = chosen();
    sizes.replaceChildren(...SIZES[game].map((size) => html("option", { value: size }, `${size}×${size}`)));
    sizes.value = String(game === study.game ? study.size : DEFAULT_SIZES[game]);
    listOpenings();
  };
  games.addEventListener("change", listSizes);
  sizes.addEventListener("change", listOpenings);
  listSizes();
  return { fields: [field("Game", games), field("Size", sizes)], opening, chosen };
}

/** @param {App} app */
export function newDialog(app) {
  const { fields, opening, chosen } = boardFields(app);
  new Dialog("New board", (dialog) => [
    ...fields,
    opening,
    hint("What is on the board now stays under Games."),
    footer(dialog.submit("Start", () => app.enqueue(() => openEmptyBoard(app, chosen(), chosen().moves)))),
  ]);
}

/**
 * @param {App} app
 * @param {keyof typeof STARTS} [start]
 * @param {{ player?: string, colour?: string }} [partner] Whom to spar against, and with which colour of theirs.
 */
export function playDialog(app, start = "start", partner = { player: app.state.study.opponent?.imitates }) {
  const { settings, study } = app.state;
  const turn = positionOf(app.state)?.turn;
  const board = boardFields(app);
  const from = dropdown(
    Object.entries(STARTS).filter(([name]) => turn || name !== "here"),
    start,
  );
  const colours = COLOURS.map((colour) => [colour, colourName(colour)]);
  const opposite = COLOURS.find((colour) => otherColour(colour) === partner.colour);
  const human = dropdown(colours, opposite ?? ((start === "here" && turn) || settings.human));
  const level = dropdown(
    LEVELS.map((name) => [name, levelName(name)]),
    settings.level,
  );
  const player = html("input", { value: partner.player, placeholder: "A player of the explorer's games" });
  const advice = hint("The opponent plays as in that player's games. Where they run out, the engine takes over.");
  const showFields = () => {
    for (const each of board.fields) each.hidden = from.value === "here";
    board.opening.hidden = from.value !== "start";
    advice.hidden = !player.value.trim();
  };
  from.addEventListener("change", showFields);
  player.addEventListener("input", showFields);
  showFields();
  const play = async () => {
    const [colour, name] = [/** @type {Colour} */ (human.value), player.value.trim()];
    const choice = { ...board.chosen(), from: from.value };
    const imitates = name && (await sparringPartner(app, from.value === "here" ? study : choice, name, colour));
    const opponent = { human: colour, level: level.value, ...(imitates && { imitates }) };
    return app.enqueue(() => startGame(app, choice, opponent));
  };
  new Dialog("Play the engine", (dialog) => [
    field("Level", level),
    field("You play", human),
    field("From", from),
    ...board.fields,
    board.opening,
    field("Spar against", player),
    advice,
    footer(dialog.submit("Start", play)),
  ]);
}
