// The tabs beside the board: the engine's lines, the book, the explorer and the review.

/** @import { Candidate, TreeNode } from "../base/types.js" */
/** @import { App } from "../pages/app.js" */
import { button, byId, html, setChildren } from "../base/dom.js";
import { displayMoves, scoreText } from "../base/notation.js";
import { gradeOf } from "../board/scene.js";
import { gameOf } from "../engine/position.js";
import { QUICK_REVIEW_MS } from "../engine/reviewer.js";
import { saveSettings } from "../state/settings.js";
import { lineThrough, movesTo, turnBefore } from "../state/tree.js";
import { ExplorerPanel } from "./explorer.js";
import { errorList, summaryTable } from "./summary.js";

const TABS = { engine: "Engine", book: "Book", explorer: "Explorer", review: "Review" };
/** The kinds of review, with the milliseconds for each of their searches. */
const REVIEW_MOVETIMES = { Quick: QUICK_REVIEW_MS, Normal: 300, Deep: 2000 };
/** The most moves of a principal variation that are shown on the board. */
const PREVIEW_LENGTH = 10;

/** @param {string} text */
function hint(text) {
  return html("p", { class: "hint" }, text);
}

export class Tabs {
  /** While the pointer is down the panel is not redrawn: a click is lost if its button is replaced meanwhile. */
  #isPressed = false;
  /** The latest call of `#preview`. An earlier call drops its result. @type {{ moves: string[] | null } | null} */
  #previewed = null;

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    this.explorer = new ExplorerPanel(app);
    const panel = byId("panel");
    panel.addEventListener("pointerdown", () => (this.#isPressed = true));
    const release = () => {
      if (this.#isPressed) setTimeout(() => this.draw());
      this.#isPressed = false;
    };
    addEventListener("pointerup", release);
    addEventListener("pointercancel", release);
    panel.addEventListener("pointerleave", () => this.#preview(null));
    const tab = (/** @type {string[]} */ [name, title]) =>
      button(title, () => this.select(name), { role: "tab", id: `tab-${name}` });
    setChildren(byId("tabs"), Object.entries(TABS).map(tab));
  }

  /** @param {string} name */
  select(name) {
    this.app.settings.tab = name;
    saveSettings(this.app.settings);
    this.draw();
    this.drawExplorer();
  }

  draw() {
    const { tab } = this.app.settings;
    for (const name of Object.keys(TABS)) byId(`tab-${name}`).setAttribute("aria-selected", String(name === tab));
    byId("tab-review").classList.toggle("busy", this.app.reviewer.running !== null);
    byId("panel").hidden = tab === "explorer";
    byId("explorer").hidden = tab !== "explorer";
    if (this.#isPressed || tab === "explorer") return;
    setChildren(byId("panel"), tab === "book" ? this.#book() : tab === "review" ? this.#review() : this.#lines());
  }

  drawExplorer() {
    if (this.app.settings.tab === "explorer") this.explorer.draw();
  }

  #lines() {
    const { study, position, candidates, searcher, showsScores } = this.app;
    if (!position.turn) return [hint("The game is over.")];
    if (!showsScores) return [hint("Scores are hidden.")];
    if (!candidates.length) return [hint("Thinking…")];
    const [best] = candidates;
    const depthText = { exact: "Proved", selective: "Searched to the end, with some lines cut" }[best.certainty];
    const row = (/** @type {Candidate} */ candidate) => {
      // Not `pointerenter`: a row that is redrawn under a resting mouse would start a preview, which hides the scores.
      const pointermove = (/** @type {PointerEvent} */ { pointerType, movementX, movementY }) =>
        pointerType === "mouse" && (movementX || movementY) && this.#preview(candidate.pv);
      return html(
        "button",
        { type: "button", class: "row", click: this.app.playHandler(candidate.turn), pointermove },
        html("b", {}, displayMoves(candidate.turn)),
        html("span", { class: `score ${gradeOf(study, candidate, best)}` }, scoreText(study.game, candidate)),
        html("span", { class: "pv" }, displayMoves(candidate.pv.slice(candidate.turn.length))),
      );
    };
    return [
      html("p", { class: `hint${searcher.isBusy ? " busy" : ""}` }, depthText ?? `Depth ${best.depth}`),
      ...candidates.map(row),
    ];
  }

  /**
   * Shows a principal variation on the board as numbered discs.
   * @param {string[] | null} moves Null ends the preview.
   */
  async #preview(moves) {
    const { position, study, engine, view } = this.app;
    if (moves && this.#previewed?.moves === moves) return;
    const request = (this.#previewed = { moves });
    if (!moves) return view.preview(null);
    const line = { ...position.line, moves: [...position.line.moves, ...moves.slice(0, PREVIEW_LENGTH)] };
    const played = movesTo(study.node).length;
    const nodes = (await gameOf(engine, line).catch(() => null))?.nodes.slice(played + 1) ?? [];
    if (request !== this.#previewed || position !== this.app.position) return;
    view.preview(nodes.map(({ move = "", colour = null }, at) => ({ move, colour, text: String(at + 1) })));
  }

  #book() {
    const { study, position } = this.app;
    const rows = position.book.map((line) =>
      html(
        "button",
        { type: "button", class: "row", click: this.app.playHandler(line.turn) },
        html("b", {}, displayMoves(line.turn)),
        html("span", { class: "score" }, scoreText(study.game, line)),
      ),
    );
    return rows.length ? [hint("The book's moves, best first"), ...rows] : [hint("This position is not in the book.")];
  }

  #review() {
    const { app } = this;
    const { study, reviewer } = app;
    const line = lineThrough(study.node);
    if (reviewer.running) {
      const progress = html("progress", { value: reviewer.running.done, "aria-label": "Review" });
      return [
        hint("Reviewing, from the end to the start"),
        html(
          "div",
          { class: "buttons" },
          progress,
          button("Stop", () => reviewer.cancel()),
        ),
      ];
    }
    if (line.length === 1) return [hint("Play some moves, or open a game, to review it.")];
    const summary = line.findLast((node) => node.summary)?.summary;
    const starts = Object.entries(REVIEW_MOVETIMES).map(([name, movetime]) =>
      button(name, () => app.dispatch(() => app.review(movetime)), { title: `${movetime} ms for each search` }),
    );
    const pick = (/** @type {TreeNode} */ node) => app.goTo(() => turnBefore(node));
    return [
      ...(summary ? summaryTable(summary, study.details) : []),
      ...errorList(line, pick),
      hint(summary ? "Review this line again" : "Review this line"),
      html("div", { class: "buttons" }, ...starts),
    ];
  }
}
