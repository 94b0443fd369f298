// The opening explorer's tab: the moves that were played from the position on the board in the user's databases.

/** @import { Exploration, ExplorerMove, GameListing, ResultTotals } from "../engine/library.js" */
/** @import { App } from "../pages/app.js" */
import { fileButton } from "../base/dialog.js";
import { button, byId, html, setChildren } from "../base/dom.js";
import { counted, displayMoves, playerNames, signed } from "../base/notation.js";
import { readFiles } from "../engine/library.js";
import { movesTo } from "../state/tree.js";

/**
 * A button for one game in a list of games.
 * @param {GameListing} entry
 * @param {() => unknown} click
 */
export function gameRow(entry, click) {
  const facts =
    entry.error ?? [entry.result, entry.event, entry.date, counted(entry.moves, "move")].filter(Boolean).join(" · ");
  const title = html("b", {}, playerNames(entry) || `Game ${entry.number}`);
  return html(
    "button",
    { type: "button", class: "row game", disabled: Boolean(entry.error), click },
    title,
    html("small", {}, facts),
  );
}

/**
 * A stacked bar of Black's wins, the draws and White's wins.
 * @param {ResultTotals} totals Wins and losses are those of the side to move.
 * @param {boolean} isBlack Whether Black is to move.
 */
function resultBar({ wins, draws, losses }, isBlack) {
  const parts = Object.entries({ black: isBlack ? wins : losses, draw: draws, white: isBlack ? losses : wins });
  const shares = parts.map(([name, count]) => {
    const share = (100 * count) / (wins + draws + losses || 1);
    const part = html("span", { class: name }, share >= 18 && `${Math.round(share)}%`);
    part.style.width = `${share}%`;
    return part;
  });
  return html("span", { class: "results", title: `Won ${wins}, drawn ${draws}, lost ${losses}` }, ...shares);
}

export class ExplorerPanel {
  #latestRequest = 0;
  #body = html("div");
  #player = html("input", { type: "search", placeholder: "Player", "aria-label": "Player", input: () => this.draw() });
  #clear = button("Clear", () => this.#change(this.app.library.clearDatabases()), { title: "Empty the explorer" });

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    const add = fileButton("Add files", (files) => this.#change(this.#add(files)));
    setChildren(byId("explorer"), [html("div", { class: "buttons" }, this.#player, add, this.#clear), this.#body]);
  }

  async draw() {
    const { position, library } = this.app;
    const request = ++this.#latestRequest;
    const isWanted = () => request === this.#latestRequest;
    // Until the reply comes, the rows belong to the previous position and must not be clicked.
    this.#body.inert = true;
    const found = await library
      .explore(position.line, this.#player.value, isWanted)
      .catch((error) => this.app.showError(error));
    if (!found || !isWanted()) return;
    this.#body.inert = false;
    this.#player.hidden = this.#clear.hidden = !found.total;
    const advice =
      "Add your own databases to see what others played here: any record files, " +
      "such as WTHOR's .wtb files with WTHOR.JOU and WTHOR.TRN.";
    setChildren(this.#body, found.total ? this.#rows(found) : [html("p", { class: "hint" }, advice)]);
  }

  /** @param {Exploration} found */
  #rows({ total, games, moves, latest }) {
    const { app } = this;
    const { position, study } = app;
    const row = (/** @type {ExplorerMove} */ played) => {
      const mean = played.margin === null ? "" : `mean ${signed(played.margin, 1)}`;
      const players = played.players.map(([name, count]) => `${name} (${count})`).join(", ");
      return html(
        "button",
        { type: "button", class: "row played", click: app.playHandler(played.turn) },
        html("b", {}, displayMoves(played.turn)),
        html("span", { class: "number" }, played.games.toLocaleString("en")),
        resultBar(played, position.turn === "black"),
        html("small", { title: players }, [mean, players].filter(Boolean).join(" · ")),
      );
    };
    const stones = movesTo(study.node).length;
    const open = async (/** @type {GameListing} */ { number }) =>
      app.open(await app.library.exploredGame(position.line, number), (line) => line[stones] ?? line[0]);
    return [
      html("p", { class: "hint" }, `${games.toLocaleString("en")} of ${counted(total, "game")} came here`),
      ...moves.map(row),
      latest.length > 0 && html("p", { class: "hint" }, "Games"),
      ...latest.map((entry) => gameRow(entry, () => app.dispatch(() => open(entry)))),
    ];
  }

  /** @param {File[]} files */
  async #add(files) {
    const { added, broken, error, notes = [] } = await this.app.library.addDatabases(await readFiles(files));
    const skipped = broken ? ` ${counted(broken, "game")} could not be read; the first is ${error}` : "";
    const remarks = notes.map((note) => ` ${note}.`).join("");
    this.app.view.notify(`Added ${counted(added, "game")}.${remarks}${skipped}`, broken > 0);
  }

  /**
   * Shows that the databases are changing, and draws the tab again when they have.
   * @param {Promise<unknown>} change
   */
  async #change(change) {
    setChildren(this.#body, [html("p", { class: "hint busy" }, "Reading…")]);
    await change.catch((error) => this.app.showError(error));
    await this.draw();
  }
}
