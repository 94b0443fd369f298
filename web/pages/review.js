// The entry point of the page that `flipsix review` writes. It has no engine: every position is in the page's data.
// Each step shows the board before a turn, since that is where the better move could be played.

/** @import { GameTree, Review } from "../base/types.js" */
import { displayMoves, displayText } from "../base/coordinates.js";
import { button, byId, html, isKeyHandledElsewhere, setChildren } from "../base/dom.js";
import { Board } from "../board/board.js";
import { Graph } from "../board/graph.js";
import { pointsOf } from "../board/points.js";
import { MoveList } from "../panels/moves.js";
import { discCount, drawPlayers, errorList, stepButtons, summaryTable } from "../panels/summary.js";
import { findingsOn } from "../state/reviews.js";
import { commonLength, lineThrough, pathOf, turnBefore, turnOf, unflatten } from "../state/tree.js";

/**
 * As in src/app/review/html.rs.
 * @typedef {{ tree: GameTree, review: Review, boards: string[], six: string[] } &
 *   { state: string, coordinates: string }} PageData
 */

class ReviewPage {
  /** The number of the turn that is shown, from 1. The last turn's number plus 1 means the final position. */
  step = 1;
  board = new Board(byId("board"));
  graph = new Graph(byId("graph"), (index) => this.show(index));
  // Only the main line has positions, so a move of a variation shows the turn that the variation replaces.
  list = new MoveList(byId("moves"), (path) => {
    const at = Math.min(path.length, commonLength(path, this.path) + 1);
    this.show(this.shown.line[at].number);
  });
  keys = {
    Home: () => this.show(1),
    ArrowLeft: () => this.show(this.step - 1),
    ArrowRight: () => this.show(this.step + 1),
    End: () => this.show(Infinity),
    n: () => this.show(this.errors.find((number) => number > this.step) ?? this.step),
    p: () => this.show(this.errors.findLast((number) => number < this.step) ?? this.step),
  };

  /**
   * @param {PageData} data
   */
  constructor(data) {
    const { tree, review } = (this.data = data);
    this.notation = { game: tree.game, size: tree.size, coordinates: data.coordinates };
    const root = unflatten(tree.game, tree.nodes);
    const line = lineThrough(root);
    this.path = pathOf(line);
    const reviews = [{ ...review, path: this.path }];
    this.shown = { line, ...findingsOn(reviews, this.path) };
    this.points = pointsOf(this.shown, this.notation);
    this.errors = this.points.filter(({ at }) => this.shown.judgements[at]?.notable).map(({ number }) => number);
    this.list.draw({ ...tree, ...this.notation, root, reviews });
    const errors = errorList(this.shown, this.notation, (at) => this.show(line[at].number));
    const summary = review.summary ? summaryTable(review.summary, tree.details, this.notation) : [];
    setChildren(byId("panel"), [...summary, ...errors]);
    const { Home: start, ArrowLeft: back, ArrowRight: forward, End: end, n } = this.keys;
    setChildren(byId("steps"), [
      ...stepButtons({ start, back, forward, end }),
      button("Next error", n, { title: "Next error (N)" }),
    ]);
  }

  /** @param {number} step */
  show(step) {
    const [{ tree, boards, six, state }, { line, judgements }] = [this.data, this.shown];
    const turns = this.points.length - 1;
    this.step = Math.max(1, Math.min(turns + 1, step));
    const isFinal = this.step > turns;
    const to = this.points[Math.min(this.step, turns)].at;
    const from = isFinal ? to : turnBefore(line, to);
    const { played = [], best = [], pv = [], mark = null, text = `${state}.` } = (!isFinal && judgements[to]) || {};
    const colour = isFinal ? null : line[to].colour;
    this.board.draw({
      ...this.notation,
      cells: boards[from],
      last: turnOf(line, from),
      ghosts: played.map((move) => ({ move, colour })),
      badges: played.slice(-1).map((move) => ({ move, mark })),
      rings: best.map((move) => ({ move, kind: "better" })),
      marks: line[from].marks,
      six: isFinal ? six : [],
    });
    drawPlayers(tree.details, colour, (side) => (tree.game === "reversi" ? String(discCount(boards[from], side)) : ""));
    this.graph.draw({ game: tree.game, points: this.points, current: Math.min(this.step, turns) });
    this.list.select(isFinal ? [] : pathOf(line, to));
    const comments = line.slice(from && from + 1, to + 1).filter(({ comment }) => comment);
    byId("headline").textContent = isFinal ? "Final position" : `Move ${this.step} of ${turns}`;
    setChildren(byId("commentary"), [
      html("p", { class: mark ?? "" }, isFinal ? text : displayText(text, this.notation)),
      pv.length > best.length && html("p", { class: "hint" }, `Best line: ${displayMoves(pv, this.notation)}`),
      ...comments.map(({ comment }) => html("p", { class: "comment" }, comment)),
    ]);
  }
}

const page = new ReviewPage(JSON.parse(byId("data").textContent ?? ""));
addEventListener("keydown", (event) => {
  const action = Object.entries(page.keys).find(([key]) => key.toLowerCase() === event.key.toLowerCase());
  if (!action || event.ctrlKey || event.metaKey || isKeyHandledElsewhere(event)) return;
  event.preventDefault();
  action[1]();
});
const showLinked = () => page.show(parseInt(location.hash.slice(1), 10) || 1);
addEventListener("hashchange", showLinked);
showLinked();
