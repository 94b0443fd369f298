// The commands that build a repertoire, and put it on the board.

/** @import { Colour, GameKind, Study } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
/** @import { Graph } from "../state/graph.js" */
import { counted } from "../base/notation.js";
import { identify } from "../base/symmetry.js";
import { emptyGame } from "../engine/position.js";
import { newRepertoire, preparedColour, repertoireId, repertoireName } from "../state/repertoire.js";
import { onlyLine } from "../state/tree.js";
import { returnTo } from "./open.js";

/**
 * Brings a repertoire into the state, from the library or new, and gives its id.
 * @param {App} app
 * @param {{ game: GameKind, size: number }} board
 * @param {Colour} colour
 */
export async function loadRepertoire(app, board, colour) {
  const id = repertoireId(board, colour);
  if (app.state.repertoires[id]) return id;
  const empty = newRepertoire(await emptyGame(app.engine, board.game, board.size), colour);
  const study = (await app.sync.load(id)) ?? empty;
  if (!app.state.repertoires[id]) app.dispatch({ type: "merged", study });
  return id;
}

/**
 * A colour's repertoire for the game and size on the board, with its graph.
 * @param {App} app
 * @param {Colour} [colour]
 */
export async function readRepertoire(app, colour = preparedColour(app.state)) {
  const id = await loadRepertoire(app, app.state.study, colour);
  const graph = await app.places.graph(() => app.state.repertoires[id]);
  return { id, graph, study: app.state.repertoires[id] };
}

/**
 * How many of a colour's turns are alternatives to another in the same position.
 * @param {Graph} graph
 * @param {Colour} colour
 */
function alternativesOf({ after }, colour) {
  return [...after.values()].flatMap((turns) => turns.slice(1)).filter(({ stones }) => stones[0].colour === colour)
    .length;
}

/**
 * Adds the moves that lead to the board's position, or the game with all its variations.
 * @param {App} app
 * @param {"line" | "game"} what
 */
export function addToRepertoire(app, what) {
  return app.run(async () => {
    const { study, path, mode } = app.state;
    if (mode || study.repertoire) return;
    /** @type {Study} */
    const source = what === "line" ? { ...study, root: onlyLine(study.root, path) } : study;
    const { turns } = await app.places.graph(() => source);
    if (!turns.length) throw new Error("Play the moves of a line first, and then add it.");
    const { id, graph, study: before } = await readRepertoire(app);
    const { colour } = before.repertoire;
    const name = repertoireName(colour);
    if (!turns.some(({ from }) => graph.homes.has(from.key)))
      throw new Error(`This game starts from a position of its own, and meets no line of your ${name}.`);
    app.dispatch({ type: "addTurns", id, graph, turns });
    if (app.state.repertoires[id] === before) return app.notify(`Your ${name} has this ${what} already.`);
    const grown = (await readRepertoire(app, colour)).graph;
    const added = grown.turns.length - graph.turns.length;
    const isForked = alternativesOf(grown, colour) > alternativesOf(graph, colour);
    const text =
      `Added ${added ? counted(added, "move") : "the comments and marks"} to your ${name}.` +
      (isForked ? " It now has more than one move of yours in a position." : "");
    app.set({ notice: { text, canUndo: true, repertoire: id } });
  });
}

/**
 * @param {App} app
 * @param {string} turn Its id.
 * @param {string} text Its moves as the user sees them.
 */
export function removeFromRepertoire(app, turn, text) {
  return app.run(async () => {
    const { id, graph, study } = await readRepertoire(app);
    app.dispatch({ type: "removeTurn", id, graph, turn });
    const notice = { text: `Removed ${text} and what follows it.`, canUndo: true, repertoire: id };
    if (app.state.repertoires[id] !== study) app.set({ notice });
  });
}

/**
 * Puts a repertoire on the board, at the board's position if it has that.
 * @param {App} app
 * @param {Colour} [colour]
 */
export function editRepertoire(app, colour) {
  return app.run(async () => {
    const { key } = identify(await app.position());
    const { study, graph } = await readRepertoire(app, colour);
    if (!app.state.study.repertoire) app.set({ gameBefore: app.state.study.id });
    app.dispatch({ type: "open", study, path: graph.homes.get(key)?.path ?? [] });
  });
}

/** @param {App} app */
export function closeRepertoire(app) {
  return app.run(() => app.state.study.repertoire && returnTo(app, app.state.gameBefore));
}

/**
 * @param {App} app
 * @param {Colour} colour
 */
export function chooseColour(app, colour) {
  app.dispatch({ type: "configure", settings: { repertoire: colour } });
  if (app.state.study.repertoire) editRepertoire(app, colour);
}
