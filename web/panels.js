// The tabs beside the board: the engine's lines, the book, the explorer and the review.

/** @import { App } from "./app.js" */
/** @import { Candidate, Node } from "./types.js" */
import { button, byId, fill, html } from "./dom.js";
import { ExplorerPanel } from "./explorer.js";
import { scoreText, spellAll } from "./notation.js";
import { gameOf } from "./position.js";
import { QUICK_REVIEW } from "./reviewer.js";
import { toneOf } from "./scene.js";
import { saveSettings } from "./settings.js";
import { errorList, summaryTable } from "./summary.js";
import { lineThrough, movesTo, turnBefore } from "./tree.js";

const TABS = { engine: "Engine", book: "Book", explorer: "Explorer", review: "Review" };
/** Milliseconds for each search. */
const REVIEWS = { Quick: QUICK_REVIEW, Normal: 300, Deep: 2000 };
const PREVIEW_LENGTH = 10;

/** @param {string} text */
function hint(text) {
  return html("p", { class: "hint" }, text);
}

export class Panels {
  /** A click would be lost if its button were replaced between the press and the release. */
  #isPressed = false;
  /** @type {{ moves: string[] | null } | null} */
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
    fill(byId("tabs"), Object.entries(TABS).map(tab));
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
    fill(byId("panel"), tab === "book" ? this.#book() : tab === "review" ? this.#review() : this.#lines());
  }

  drawExplorer() {
    if (this.app.settings.tab === "explorer") this.explorer.draw();
  }

  #lines() {
    const { study, position, candidates, thinker, showsScores } = this.app;
    if (!position.turn) return [hint("The game is over.")];
    if (!showsScores) return [hint("Scores are hidden.")];
    if (!candidates.length) return [hint("Thinking…")];
    const [best] = candidates;
    const reach = { exact: "Proved", selective: "Searched to the end, with some lines cut" }[best.certainty];
    const row = (/** @type {Candidate} */ candidate) => {
      // Not on entering: a row that appears under a resting mouse would hide the scores.
      const pointermove = (/** @type {PointerEvent} */ { pointerType, movementX, movementY }) =>
        pointerType === "mouse" && (movementX || movementY) && this.#preview(candidate.pv);
      return html(
        "button",
        { type: "button", class: "row", click: this.app.offer(candidate.turn), pointermove },
        html("b", {}, spellAll(candidate.turn)),
        html("span", { class: `score ${toneOf(study, candidate, best)}` }, scoreText(study.game, candidate)),
        html("span", { class: "pv" }, spellAll(candidate.pv.slice(candidate.turn.length))),
      );
    };
    return [
      html("p", { class: `hint${thinker.isBusy ? " busy" : ""}` }, reach ?? `Depth ${best.depth}`),
      ...candidates.map(row),
    ];
  }

  /** @param {string[] | null} moves */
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
        { type: "button", class: "row", click: this.app.offer(line.turn) },
        html("b", {}, spellAll(line.turn)),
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
    const starts = Object.entries(REVIEWS).map(([name, movetime]) =>
      button(name, () => app.act(() => app.review(movetime)), { title: `${movetime} ms for each search` }),
    );
    const pick = (/** @type {Node} */ node) => app.go(() => turnBefore(node));
    return [
      ...(summary ? summaryTable(summary, study.details) : []),
      ...errorList(line, pick),
      hint(summary ? "Review this line again" : "Review this line"),
      html("div", { class: "buttons" }, ...starts),
    ];
  }
}
