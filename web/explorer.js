// The explorer's tab: what the games of the user's databases played in the position on the board.

/** @import { App } from "./app.js" */
/** @import { Entry, Exploration, Played, Totals } from "./library.js" */
import { fileButton } from "./dialog.js";
import { button, byId, fill, html } from "./dom.js";
import { readFiles } from "./library.js";
import { pairing, signed, spellAll } from "./notation.js";
import { movesTo } from "./tree.js";

/**
 * @param {number} count
 * @param {string} thing
 */
export function counted(count, thing) {
  return `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;
}

/**
 * A game in a list.
 * @param {Entry} entry
 * @param {() => unknown} click
 */
export function gameRow(entry, click) {
  const facts =
    entry.error ?? [entry.result, entry.event, entry.date, counted(entry.moves, "move")].filter(Boolean).join(" · ");
  const title = html("b", {}, pairing(entry) || `Game ${entry.number}`);
  return html(
    "button",
    { type: "button", class: "row game", disabled: Boolean(entry.error), click },
    title,
    html("small", {}, facts),
  );
}

/**
 * Black's wins, the draws and White's wins, side by side.
 * @param {Totals} totals For the side to move.
 * @param {boolean} isBlack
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
  #request = 0;
  #body = html("div");
  #player = html("input", { type: "search", placeholder: "Player", "aria-label": "Player", input: () => this.draw() });
  #clear = button("Clear", () => this.#change(this.app.library.clearDatabases()), { title: "Empty the explorer" });

  /** @param {App} app */
  constructor(app) {
    this.app = app;
    const add = fileButton("Add files", (files) => this.#change(this.#add(files)));
    fill(byId("explorer"), [html("div", { class: "buttons" }, this.#player, add, this.#clear), this.#body]);
  }

  async draw() {
    const { position, library } = this.app;
    const request = ++this.#request;
    const isWanted = () => request === this.#request;
    // Until the answer comes, the rows are those of another position.
    this.#body.inert = true;
    const found = await library
      .explore(position.line, this.#player.value, isWanted)
      .catch((error) => this.app.fail(error));
    if (!found || !isWanted()) return;
    this.#body.inert = false;
    this.#player.hidden = this.#clear.hidden = !found.total;
    const advice =
      "Add your own databases to see what others played here: any record files, such as WTHOR's .wtb files with WTHOR.JOU and WTHOR.TRN.";
    fill(this.#body, found.total ? this.#rows(found) : [html("p", { class: "hint" }, advice)]);
  }

  /** @param {Exploration} found */
  #rows({ total, games, moves, latest }) {
    const { app } = this;
    const { position, study } = app;
    const row = (/** @type {Played} */ played) => {
      const mean = played.margin === null ? "" : `mean ${signed(played.margin, 1)}`;
      const players = played.players.map(([name, count]) => `${name} (${count})`).join(", ");
      return html(
        "button",
        { type: "button", class: "row played", click: app.offer(played.turn) },
        html("b", {}, spellAll(played.turn)),
        html("span", { class: "number" }, played.games.toLocaleString("en")),
        resultBar(played, position.turn === "black"),
        html("small", { title: players }, [mean, players].filter(Boolean).join(" · ")),
      );
    };
    const stones = movesTo(study.node).length;
    const open = async (/** @type {Entry} */ { number }) =>
      app.open(await app.library.exploredGame(position.line, number), (line) => line[stones] ?? line[0]);
    return [
      html("p", { class: "hint" }, `${games.toLocaleString("en")} of ${counted(total, "game")} came here`),
      ...moves.map(row),
      latest.length > 0 && html("p", { class: "hint" }, "Games"),
      ...latest.map((entry) => gameRow(entry, () => app.act(() => open(entry)))),
    ];
  }

  /** @param {File[]} files */
  async #add(files) {
    const { added, broken, error, notes = [] } = await this.app.library.addDatabases(await readFiles(files));
    const skipped = broken ? ` ${counted(broken, "game")} could not be read; the first is ${error}` : "";
    const remarks = notes.map((note) => ` ${note}.`).join("");
    this.app.view.notify(`Added ${counted(added, "game")}.${remarks}${skipped}`, broken > 0);
  }

  /** @param {Promise<unknown>} change */
  async #change(change) {
    fill(this.#body, [html("p", { class: "hint busy" }, "Reading…")]);
    await change.catch((error) => this.app.fail(error));
    await this.draw();
  }
}
