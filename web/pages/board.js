// The study page's board, with the bar and the graph that show its scores.

/** @import { Annotation } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { displayMove } from "../base/coordinates.js";
import { byId } from "../base/dom.js";
import { moveAt } from "../base/notation.js";
import { EvaluationBar } from "../board/bar.js";
import { Board } from "../board/board.js";
import { Graph } from "../board/graph.js";
import { listenToBoard } from "../board/input.js";
import { pointsOf } from "../board/points.js";
import { sceneOf } from "../board/scene.js";
import { paint } from "../modes/edit.js";
import { goTo, playMoves } from "../modes/study.js";
import { evaluationOf } from "../panels/overview.js";
import { notationOf, positionOf, shownLine } from "../state/select.js";
import { pathOf } from "../state/tree.js";

/** @type {Record<string, string>} */
const CELL_NAMES = { X: "black", O: "white", "-": "empty" };

/**
 * @param {App} app
 * @param {number} cell
 */
async function pick(app, cell) {
  if (app.state.mode?.name === "edit") return paint(app, cell);
  const { legal } = await app.position();
  const move = moveAt(app.state.study, cell);
  if (legal.includes(move)) await playMoves(app, [move]);
}

/**
 * @param {App} app
 * @param {number[]} cells Where the mark starts and ends.
 * @param {Annotation["shape"]} shape
 */
function mark(app, cells, shape) {
  const [at, to] = cells.map((cell) => moveAt(app.state.study, cell));
  if (!app.state.mode) app.dispatch({ type: "mark", mark: shape === "arrow" ? { shape, at, to } : { shape, at } });
}

/**
 * Tells a screen reader what is on a cell.
 * @param {Board} board
 * @param {number} cell
 */
function announce({ scene }, cell) {
  const move = moveAt(scene, cell);
  const label = scene.labels?.find((each) => each.move === move);
  byId("announcer").textContent =
    `${displayMove(move, scene)}, ${label ? label.text || "legal" : CELL_NAMES[scene.cells[cell]]}`;
}

/**
 * Sets up the board, and gives the function that draws it.
 * @param {App} app
 */
export function boardView(app) {
  const [board, bar] = [new Board(byId("board")), new EvaluationBar(byId("bar"))];
  /** The path to each point of the graph as it is drawn. @type {(index: number) => string[]} */
  let pathToPoint = () => [];
  const graph = new Graph(byId("graph"), (index) => {
    const path = pathToPoint(index);
    goTo(app, () => path);
  });
  listenToBoard(byId("board"), board, {
    pick: (cell) => app.run(() => pick(app, cell)),
    mark: (from, to, shape) => app.run(() => mark(app, [from, to], shape)),
    zoom: (zoom) => app.set({ zoom }),
    announce: (cell) => announce(board, cell),
    isMarking: () => app.state.isMarking && !app.state.mode,
  });
  return (/** @type {State} */ state) => {
    const position = positionOf(state);
    if (!position) return;
    board.draw(sceneOf(state, position));
    if (state.mode) return;
    const shown = shownLine(state);
    const points = pointsOf(shown, notationOf(state));
    pathToPoint = (index) => pathOf(shown.line, points[index].at);
    bar.draw(evaluationOf(state, position));
    graph.draw({ game: state.study.game, points, current: points.findIndex(({ at }) => at >= shown.at) });
  };
}
