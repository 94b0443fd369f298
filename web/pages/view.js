// Draws the study page.

/** @import { TreeNode } from "../base/types.js" */
/** @import { Scene } from "../board/board.js" */
/** @import { App } from "./app.js" */
import { button, byId, capitalised, html, setChildren } from "../base/dom.js";
import { boardName, displayMove, moveAt, playerNames, scoreText } from "../base/notation.js";
import { Board } from "../board/board.js";
import { Graph } from "../board/graph.js";
import { listenToBoard } from "../board/input.js";
import { sceneOf } from "../board/scene.js";
import { MoveList } from "../panels/moves.js";
import { drawPlayers } from "../panels/summary.js";
import { Tabs } from "../panels/tabs.js";
import { lineThrough, turnAfter, turnBefore } from "../state/tree.js";

/** The least time for which a notice is shown. A long message gets more. */
const NOTICE_MS = 5000;
/** @type {Record<string, string>} */
const CELL_NAMES = { X: "black", O: "white", "-": "empty" };

export class View {
  board = new Board(byId("board"));
  comment = /** @type {HTMLTextAreaElement} */ (byId("comment"));
  /** The principal variation under the mouse in the Engine tab, as faint discs. @type {Scene["ghosts"] | null} */
  #preview = null;
  #noticeTimer = 0;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.graph = new Graph(byId("graph"), (node) => app.goTo(() => node));
    this.list = new MoveList(byId("moves"), (node) => app.goTo(() => node));
    this.tabs = new Tabs(app);
    listenToBoard(
      byId("board"),
      this.board,
      (cell) => app.dispatch(() => this.#pick(cell)),
      (cell) => this.#announce(cell),
    );
    this.comment.addEventListener("input", () => {
      app.study.node.comment = this.comment.value;
      app.study.edited = true;
      app.storeSoon();
      this.#drawMoves();
    });
  }

  draw() {
    const { study, position, mode } = this.app;
    const { cells, turn = null } = { ...position, ...mode?.scene?.() };
    const title = playerNames(study.details) || boardName(study);
    const facts = [
      title !== boardName(study) && boardName(study),
      study.details.event,
      study.details.date,
      study.result,
    ];
    document.title = `${title} · flipsix`;
    document.body.dataset.mode = study.mode?.name ?? "study";
    byId("title").textContent = title;
    byId("facts").textContent = facts.filter(Boolean).join(" · ");
    byId("opening").textContent = position.opening;
    if (this.comment.value !== study.node.comment) this.comment.value = study.node.comment;
    drawPlayers(study.details, turn, study.game === "reversi" ? cells : "");
    setChildren(byId("mode"), mode?.banner() ?? []);
    setChildren(byId("commentary"), mode ? [] : this.#commentary());
    this.#preview = null;
    this.#drawMoves();
    this.drawScores();
    this.tabs.drawExplorer();
  }

  /** Redraws only the parts that a search changes. */
  drawScores() {
    const { study, position, candidates, showsScores, mode } = this.app;
    const [best] = candidates;
    document.body.classList.toggle("scores-hidden", !showsScores);
    byId("scores").setAttribute("aria-pressed", String(showsScores));
    const score = best && html("b", { class: `evaluation ${position.turn}` }, scoreText(study.game, best));
    setChildren(byId("headline"), [this.#statusText(), score]);
    if (!mode) this.graph.draw(study.game, lineThrough(study.node), study.node);
    this.#drawBoard();
    this.tabs.draw();
  }

  /** @param {Scene["ghosts"] | null} ghosts */
  preview(ghosts) {
    this.#preview = ghosts;
    this.#drawBoard();
  }

  /**
   * @param {string} message
   * @param {boolean} [isError]
   * @param {Element} [action]
   */
  notify(message, isError = false, action) {
    const notice = byId("notice");
    setChildren(notice, [html("p", { class: isError ? "failure" : "" }, capitalised(message), action)]);
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = window.setTimeout(() => setChildren(notice, []), NOTICE_MS + 40 * message.length);
  }

  #drawBoard() {
    const ghosts = this.#preview;
    this.board.draw({ ...sceneOf(this.app), ...(ghosts && { ghosts, labels: [], rings: [], book: [], badges: [] }) });
  }

  #drawMoves() {
    this.list.draw(this.app.study.game, this.app.study.root);
    this.list.select(this.app.study.node);
  }

  #statusText() {
    const { turn, result, passed, stonesLeft, line } = this.app.position;
    if (!turn) return result === "draw" ? "Draw" : `${capitalised(result)} wins`;
    if (passed) return `${turn === "black" ? "White" : "Black"} passes, ${capitalised(turn)} to move`;
    return `${capitalised(turn)} to ${line.game === "connect6" && stonesLeft === 1 ? "place one stone" : "move"}`;
  }

  /** The review's comment on the last turn played, or on the next turn if only that one is `notable`. */
  #commentary() {
    const { node } = this.app.study;
    const next = turnAfter(node);
    if (next.number > node.number && next.judgement?.notable && !node.judgement?.notable)
      return [this.#sentence(next, "Next: ")];
    if (!node.judgement) return [];
    const back = node.judgement.best.length > 0 && button("Show", () => this.app.goTo(turnBefore), { class: "link" });
    return [this.#sentence(node, "", back)];
  }

  /**
   * @param {TreeNode} node
   * @param {string} prefix
   * @param {Element | false} [action]
   */
  #sentence({ judgement }, prefix, action) {
    return html("p", { class: judgement?.mark ?? "" }, `${prefix}${judgement?.text} `, action);
  }

  /** @param {number} cell */
  async #pick(cell) {
    const { study, position, mode } = this.app;
    const move = moveAt(study, cell);
    if (mode?.onCellPick) mode.onCellPick(cell);
    else if (position.legal.includes(move) && !mode?.locksMoves) await this.app.play([move]);
  }

  /**
   * Tells a screen reader what is on a cell.
   * @param {number} cell
   */
  #announce(cell) {
    const move = moveAt(this.board.scene, cell);
    const label = this.board.scene.labels?.find((each) => each.move === move);
    const content = label ? label.text || "legal" : CELL_NAMES[this.board.scene.cells[cell]];
    byId("announcer").textContent = `${displayMove(move)}, ${content}`;
  }
}
