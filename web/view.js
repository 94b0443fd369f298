// Draws the study page.

/** @import { App } from "./app.js" */
/** @import { Scene } from "./board.js" */
import { Board } from "./board.js";
import { button, byId, capitalised, fill, html } from "./dom.js";
import { Graph } from "./graph.js";
import { MoveList } from "./moves.js";
import { boardName, moveAt, pairing, scoreText, spell } from "./notation.js";
import { Panels } from "./panels.js";
import { listenToBoard } from "./pointing.js";
import { sceneOf } from "./scene.js";
import { drawPlayers } from "./summary.js";
import { lineThrough, turnAfter, turnBefore } from "./tree.js";

const NOTICE_TIME = 5000;
/** @type {Record<string, string>} */
const CELL_NAMES = { X: "black", O: "white", "-": "empty" };

export class View {
  board = new Board(byId("board"));
  comment = /** @type {HTMLTextAreaElement} */ (byId("comment"));
  /** A line of play that is shown on the board while the pointer rests on it. @type {Scene["ghosts"] | null} */
  #preview = null;
  #noticeTimer = 0;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.graph = new Graph(byId("graph"), (node) => app.go(() => node));
    this.list = new MoveList(byId("moves"), (node) => app.go(() => node));
    this.panels = new Panels(app);
    listenToBoard(
      byId("board"),
      this.board,
      (cell) => app.act(() => this.#pick(cell)),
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
    const title = pairing(study.details) || boardName(study);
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
    fill(byId("mode"), mode?.banner() ?? []);
    fill(byId("story"), mode ? [] : this.#story());
    this.#preview = null;
    this.#drawMoves();
    this.drawScores();
    this.panels.drawExplorer();
  }

  /** The parts that a search changes. */
  drawScores() {
    const { study, position, candidates, showsScores, mode } = this.app;
    const [best] = candidates;
    document.body.classList.toggle("scoreless", !showsScores);
    byId("scores").setAttribute("aria-pressed", String(showsScores));
    const score = best && html("b", { class: `verdict ${position.turn}` }, scoreText(study.game, best));
    fill(byId("headline"), [this.#state(), score]);
    if (!mode) this.graph.draw(study.game, lineThrough(study.node), study.node);
    this.#drawBoard();
    this.panels.draw();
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
    fill(notice, [html("p", { class: isError ? "failure" : "" }, capitalised(message), action)]);
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = window.setTimeout(() => fill(notice, []), NOTICE_TIME + 40 * message.length);
  }

  #drawBoard() {
    const ghosts = this.#preview;
    this.board.draw({ ...sceneOf(this.app), ...(ghosts && { ghosts, labels: [], rings: [], book: [], badges: [] }) });
  }

  #drawMoves() {
    this.list.draw(this.app.study.game, this.app.study.root);
    this.list.select(this.app.study.node);
  }

  #state() {
    const { turn, result, passed, stonesLeft, line } = this.app.position;
    if (!turn) return result === "draw" ? "Draw" : `${capitalised(result)} wins`;
    if (passed) return `${turn === "black" ? "White" : "Black"} passes, ${capitalised(turn)} to move`;
    return `${capitalised(turn)} to ${line.game === "connect6" && stonesLeft === 1 ? "place one stone" : "move"}`;
  }

  #story() {
    const { node } = this.app.study;
    const next = turnAfter(node);
    if (next.number > node.number && next.judgement?.notable && !node.judgement?.notable)
      return [this.#sentence(next, "Next: ")];
    if (!node.judgement) return [];
    const back = node.judgement.best.length > 0 && button("Show", () => this.app.go(turnBefore), { class: "link" });
    return [this.#sentence(node, "", back)];
  }

  /**
   * @param {import("./types.js").Node} node
   * @param {string} lead
   * @param {Element | false} [action]
   */
  #sentence({ judgement }, lead, action) {
    return html("p", { class: judgement?.mark ?? "" }, `${lead}${judgement?.text} `, action);
  }

  /** @param {number} cell */
  async #pick(cell) {
    const { study, position, mode } = this.app;
    const move = moveAt(study, cell);
    if (mode?.pick) mode.pick(cell);
    else if (position.legal.includes(move) && !mode?.isWaiting) await this.app.play([move]);
  }

  /** @param {number} cell */
  #announce(cell) {
    const move = moveAt(this.board.scene, cell);
    const label = this.board.scene.labels?.find((each) => each.move === move);
    const content = label ? label.text || "legal" : CELL_NAMES[this.board.scene.cells[cell]];
    byId("spoken").textContent = `${spell(move)}, ${content}`;
  }
}
