// The entry point of the page that `flipsix review` writes. It has no engine: every position is in the page's data.
// Each step shows the board before a turn, since that is where the better move could be played.

/** @import { GameTree, Review, TreeNode } from "../base/types.js" */
import { button, byId, html, isKeyHandledElsewhere, setChildren } from "../base/dom.js";
import { displayMoves } from "../base/notation.js";
import { Board } from "../board/board.js";
import { Graph } from "../board/graph.js";
import { MoveList } from "../panels/moves.js";
import { drawPlayers, errorList, stepButtons, summaryTable } from "../panels/summary.js";
import { annotate, turnBefore, turnOf, unflatten } from "../state/tree.js";

class ReviewPage {
  /** The number of the turn that is shown, from 1. The last turn's number plus 1 means the final position. */
  step = 1;
  board = new Board(byId("board"));
  graph = new Graph(byId("graph"), (node) => this.show(node.number));
  list = new MoveList(byId("moves"), (node) => this.show(node.number));
  keys = {
    Home: () => this.show(1),
    ArrowLeft: () => this.show(this.step - 1),
    ArrowRight: () => this.show(this.step + 1),
    End: () => this.show(Infinity),
    n: () => this.show(this.errors.find((number) => number > this.step) ?? this.step),
    p: () => this.show(this.errors.findLast((number) => number < this.step) ?? this.step),
  };

  /**
   * @param {{ tree: GameTree, review: Review, boards: string[], six: string[], state: string }} data
   *   `PageData` of src/app/review/html.rs.
   */
  constructor(data) {
    this.data = data;
    this.line = unflatten(data.tree.game, data.tree.nodes);
    annotate(this.line, data.review);
    this.turns = this.line.filter(({ judgement }) => judgement);
    this.errors = this.turns.filter(({ judgement }) => judgement?.notable).map(({ number }) => number);
    this.list.draw(data.tree.game, this.line[0]);
    const errors = errorList(this.line, (node) => this.show(node.number));
    setChildren(byId("panel"), [...summaryTable(data.review.summary, data.tree.details), ...errors]);
    setChildren(byId("steps"), [
      ...stepButtons(this.keys),
      button("Next error", this.keys.n, { title: "Next error (N)" }),
    ]);
  }

  /** @param {number} step */
  show(step) {
    const { tree, boards, six, state } = this.data;
    this.step = Math.max(1, Math.min(this.turns.length + 1, step));
    /** @type {TreeNode | undefined} */
    const turn = this.turns[this.step - 1];
    const shown = turn ? turnBefore(turn) : this.line[this.line.length - 1];
    const [from, to] = [shown, turn ?? shown].map((node) => this.line.indexOf(node));
    const { played = [], best = [], pv = [], mark = null, text = `${state}.` } = turn?.judgement ?? {};
    const colour = turn?.colour ?? null;
    this.board.draw({
      game: tree.game,
      size: tree.size,
      cells: boards[from],
      last: turnOf(shown),
      ghosts: played.map((move) => ({ move, colour })),
      badges: played.slice(-1).map((move) => ({ move, mark })),
      rings: best.map((move) => ({ move, kind: "better" })),
      six: turn ? [] : six,
    });
    drawPlayers(tree.details, colour, tree.game === "reversi" ? boards[from] : "");
    this.graph.draw(tree.game, this.line, turn ?? shown);
    this.list.select(turn ?? null);
    const comments = this.line.slice(from && from + 1, to + 1).filter(({ comment }) => comment);
    byId("headline").textContent = turn ? `Move ${this.step} of ${this.turns.length}` : "Final position";
    setChildren(byId("commentary"), [
      html("p", { class: mark ?? "" }, text),
      pv.length > best.length && html("p", { class: "hint" }, `Best line: ${displayMoves(pv)}`),
      ...comments.map(({ comment }) => html("p", { class: "comment" }, comment)),
    ]);
  }
}

const page = new ReviewPage(JSON.parse(byId("data").textContent ?? ""));
addEventListener("keydown", (event) => {
  const action = Object.entries(page.keys).find(([key]) => key.toLowerCase() === event.key.toLowerCase());
  if (!action || isKeyHandledElsewhere(event)) return;
  event.preventDefault();
  action[1]();
});
const showLinked = () => page.show(parseInt(location.hash.slice(1), 10) || 1);
addEventListener("hashchange", showLinked);
showLinked();
