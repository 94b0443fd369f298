// Lets the engine extend the ends of a repertoire's lines, in the background and in a session of its own.

/** @import { Colour, Position } from "../base/types.js" */
/** @import { Place, Turn } from "../state/graph.js" */
/** @import { RepertoireStudy } from "../state/repertoire.js" */
/** @import { App } from "./app.js" */
import { counted } from "../base/notation.js";
import { Engine } from "../engine/engine.js";
import { parseMoves, parseRows } from "../engine/replies.js";
import { describePosition, stonesAfter } from "../engine/position.js";
import { readRepertoire } from "../modes/repertoire.js";
import { endsFrom, newTurn } from "../state/graph.js";
import { repertoireId, repertoireName } from "../state/repertoire.js";
import { lineTo } from "../state/study.js";

/**
 * @typedef {object} Plan
 * @property {Colour} colour
 * @property {string} from The key of the position whose lines are deepened.
 * @property {number} depth The number of the user's turns to add to each line.
 * @property {number} replies The number of the opponent's turns to add in each position.
 * @property {number} movetime Milliseconds for each search.
 */

/** A position to extend, with the number of the user's turns still to add. @typedef {{ place: Place, depth: number }} Job */

/**
 * The best turns that differ by more than a mirror: the book's, and the search's where the book has too few.
 * @param {App} app
 * @param {Engine} engine
 * @param {RepertoireStudy} study
 * @param {{ place: Place, position: Position, count: number, movetime: number }} request
 */
async function bestTurns(app, engine, study, { place, position: { line, book }, count, movetime }) {
  /** @type {Map<string, Turn>} */
  const found = new Map();
  const take = async (/** @type {string[][]} */ candidates) => {
    for (const moves of candidates) {
      if (found.size === count) return;
      const to = await app.places.at(study, [...place.path, ...moves]);
      if (!found.has(to.key)) found.set(to.key, newTurn(place, to, await stonesAfter(engine, line, moves)));
    }
  };
  await take(book.map(({ turn }) => turn));
  if (found.size < count) {
    // In a symmetric position, each turn comes with its mirror images.
    const lines = (count - 1) * place.symmetries + 1;
    const [, reply] = await engine.askAt(line, [`set movetime ${movetime}`, `analyze ${lines}`]);
    await take(parseRows(reply).map(({ move }) => parseMoves(move)));
  }
  return [...found.values()];
}

/**
 * The most turns that are added to one line.
 * @param {number} depth
 * @param {number} replies
 * @returns {number}
 */
export function mostTurns(depth, replies) {
  return depth && replies * (2 + mostTurns(depth - 1, replies));
}

/**
 * Works breadth first, so that a deepening that is stopped has extended all lines about equally.
 * @param {App} app
 * @param {Engine} engine
 * @param {Plan} plan
 * @param {() => boolean} isWanted
 */
async function deepen(app, engine, { colour, from, depth, replies, movetime }, isWanted) {
  const { id, study, graph: first } = await readRepertoire(app, colour);
  const latestGraph = () => app.places.graph(() => app.state.repertoires[id]);
  const turnsLeft = (/** @type {Job} */ { place, depth }) =>
    place.turn === colour ? 1 + mostTurns(depth - 1, replies) : mostTurns(depth, replies);
  /** @type {Job[]} */
  const jobs = endsFrom(first, from).map((place) => ({ place, depth }));
  for (let job; (job = jobs.shift());) {
    const { place, depth } = job;
    const position = await describePosition(engine, lineTo(study, place.path));
    const isOwn = position.turn === colour;
    // Connect6's other first stones would only give the same lines, shifted along the board.
    const isEmpty = /^-+$/.test(position.cells);
    const request = { place, position, count: isOwn || isEmpty ? 1 : replies, movetime };
    const best = position.turn ? await bestTurns(app, engine, study, request) : [];
    const graph = await latestGraph();
    const { deepening } = app.state;
    if (!deepening || !isWanted()) return;
    // By now the user may have removed this end, or it may have been extended by way of another line.
    const turns = graph.homes.has(place.key) && !graph.after.has(place.key) ? best : [];
    app.dispatch({ type: "addTurns", id, graph, turns, since: deepening.since });
    const next = turns.flatMap(({ to }) =>
      graph.homes.has(to.key) ? [] : { place: to, depth: depth - Number(isOwn) },
    );
    jobs.push(...next.filter((each) => each.depth));
    const added = deepening.added + turns.length;
    const left = jobs.reduce((sum, each) => sum + turnsLeft(each), 0);
    app.set({ deepening: { ...deepening, added, done: added / (added + left || 1) } });
  }
}

/**
 * Ends the deepening, and says what it has added.
 * @param {App} app
 */
export function stopDeepening(app) {
  if (!app.state.deepening) return;
  const { id, colour, added } = app.state.deepening;
  const text = `The engine added ${counted(added, "move")} to your ${repertoireName(colour)}.`;
  const canUndo = added > 0 && app.state.histories[id]?.past.at(-1)?.name === "the deepening";
  app.set({ deepening: null, notice: canUndo ? { text, canUndo, repertoire: id } : { text } });
}

/**
 * @param {App} app
 * @param {Plan} plan
 */
export function startDeepening(app, plan) {
  const [engine, since] = [new Engine(), Date.now()];
  const isWanted = () => app.state.deepening?.since === since;
  app.set({
    deepening: { id: repertoireId(app.state.study, plan.colour), colour: plan.colour, since, done: 0, added: 0 },
  });
  app.store.until(() => !isWanted()).then(() => engine.close());
  deepen(app, engine, plan, isWanted)
    .then(() => isWanted() && stopDeepening(app))
    .catch((error) => {
      if (!isWanted()) return;
      app.set({ deepening: null });
      app.notify(new Error(`The deepening has stopped, and what it added is kept. ${error.message}`));
    })
    // A command that was sent just after the stop has opened the session again.
    .finally(() => engine.close());
}
