// The opening explorer's tab: the moves that were played from the position on the board in the user's databases.

/** @import { Colour, Exploration, ExplorerFile, ExplorerMove, GameListing, ResultTotals } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
/** @import { Added } from "../engine/explorer.js" */
/** @import { State } from "../state/state.js" */
import { displayMoves } from "../base/coordinates.js";
import { fileButton } from "../base/dialog.js";
import { button, capitalised, hint, html, iconButton } from "../base/dom.js";
import { counted, fileName, playerNames, signed } from "../base/notation.js";
import { readFiles } from "../library/files.js";
import { openGame } from "../modes/open.js";
import { playLine } from "../modes/study.js";
import { keyOf, notationOf, positionOf } from "../state/select.js";
import { lineTo } from "../state/study.js";
import { filterDialog, filterRow } from "./filters.js";
import { playDialog } from "./start.js";

const ADVICE =
  "Add your own databases to see what others played here: any record files, " +
  "such as WTHOR's .wtb files with WTHOR.JOU and WTHOR.TRN.";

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
 * A stacked bar of Black's wins, the draws and White's wins, or of a player's wins, draws and losses.
 * @param {ResultTotals} totals
 * @param {Colour | "player" | null | undefined} whose Whose wins and losses these are.
 */
function resultBar({ wins, draws, losses }, whose) {
  const [black, white] = whose === "black" ? [wins, losses] : [losses, wins];
  const parts = Object.entries(
    whose === "player" ? { won: wins, draw: draws, lost: losses } : { black, draw: draws, white },
  );
  const shares = parts.map(([name, count]) => {
    const share = (100 * count) / (wins + draws + losses || 1);
    const part = html("span", { class: name }, share >= 18 && `${Math.round(share)}%`);
    part.style.width = `${share}%`;
    return part;
  });
  return html("span", { class: "results", title: `Won ${wins}, drawn ${draws}, lost ${losses}` }, ...shares);
}

/** @param {Added[]} replies */
function report(replies) {
  const total = (/** @type {(reply: Added) => number} */ count) =>
    replies.reduce((sum, reply) => sum + count(reply), 0);
  const [repeated, broken] = [total(({ duplicate }) => Number(duplicate ?? 0)), total(({ broken }) => broken)];
  const sentences = [
    `Added ${counted(
      total(({ added }) => added),
      "game",
    )}.`,
    repeated && `The explorer already had ${counted(repeated, "file")}.`,
    ...replies.flatMap(({ notes = [] }) => notes.map((note) => `${note}.`)),
    broken && `${counted(broken, "game")} could not be read; the first is ${replies.find(({ error }) => error)?.error}`,
  ];
  const text = sentences.filter(Boolean).join(" ");
  return broken ? new Error(text) : text;
}

/**
 * Changes the explorer's files, and says what was added.
 * @param {App} app
 * @param {() => Promise<Added[] | void>} change
 */
export async function changeFiles(app, change) {
  app.set({ exploration: null });
  try {
    const replies = await change();
    if (replies) app.notify(report(replies));
  } catch (error) {
    app.notify(/** @type {Error} */ (error));
  }
  app.dispatch({ type: "filesChanged" });
}

/** @param {App} app */
async function addCollection(app) {
  const stored = await app.collection.storedFiles(app.engine);
  return stored ? app.explorer.add(stored.files, stored.board) : app.explorer.addCommandLineCollection();
}

/**
 * The controls above the tab. They are drawn once, so that the field keeps the keyboard's focus.
 * @param {App} app
 */
export function explorerControls(app) {
  const player = html("input", { type: "search", placeholder: "Player", "aria-label": "Player" });
  player.addEventListener("input", () =>
    app.set({ explorerFilter: { ...app.state.explorerFilter, player: player.value.trim() } }),
  );
  const add = fileButton("Add files", (files) =>
    changeFiles(app, async () => app.explorer.add(await readFiles(files))),
  );
  return [player, button("Filters", () => filterDialog(app)), add];
}

/**
 * The results of the player that the filter singles out, in the games that came here.
 * @param {App} app
 * @param {State} state
 * @param {Exploration} found
 */
function ownResults(app, { explorerFilter: { player, colour, opponent }, path }, found) {
  const { wins, draws, losses, players } = found;
  const names = players.map(([name]) => name).join("; ");
  const who = player ? names : opponent ? `Those who played ${opponent}` : capitalised(colour ?? "");
  const spar = () => playDialog(app, path.length ? "here" : "start", { player, colour });
  const decided = wins + draws + losses;
  const score = decided ? `: a score of ${Math.round((100 * (wins + draws / 2)) / decided)}%` : "";
  return html(
    "div",
    { class: "own-results" },
    html(
      "div",
      { class: "heading" },
      html("b", { class: "name", title: who }, who),
      player && button("Spar", spar, { class: "link" }),
    ),
    hint(`Won ${wins}, drawn ${draws}, lost ${losses}${score}`),
  );
}

/**
 * @param {App} app
 * @param {State} state
 * @param {Exploration} found
 */
function rows(app, state, found) {
  const { total, games, moves, latest } = found;
  const isPlayers = found.results_for === "player";
  const row = (/** @type {ExplorerMove} */ played) => {
    const mean = played.margin === null ? "" : `mean ${signed(played.margin, 1)}`;
    const players = played.players.map(([name, count]) => `${name} (${count})`).join(", ");
    return html(
      "button",
      { type: "button", class: "row played", click: () => playLine(app, keyOf(state), played.turn) },
      html("b", {}, displayMoves(played.turn, notationOf(state))),
      html("span", { class: "number" }, played.games.toLocaleString("en")),
      resultBar(played, isPlayers ? "player" : positionOf(state)?.turn),
      html("small", { title: players }, [mean, players].filter(Boolean).join(" · ")),
    );
  };
  const open = async (/** @type {GameListing} */ { number }) =>
    openGame(app, await app.explorer.game(lineTo(state.study, state.path), number), state.path.length);
  return [
    hint(`${games.toLocaleString("en")} of ${counted(total, "game")} came here`),
    isPlayers && games > 0 && ownResults(app, state, found),
    ...moves.map(row),
    latest.length > 0 && hint("Games"),
    ...latest.map((entry) => gameRow(entry, () => app.run(() => open(entry)))),
  ];
}

/**
 * @param {App} app
 * @param {ExplorerFile} file
 */
function fileRow(app, { name, games, document }) {
  const facts = counted(games, "game") + (document ? "" : ", from the command line");
  return html(
    "div",
    { class: "file" },
    html("span", { class: "name", title: name }, fileName(name)),
    html("small", {}, facts),
    document && iconButton("close", `Remove ${name}`, () => changeFiles(app, () => app.explorer.remove(document))),
  );
}

/**
 * @param {App} app
 * @param {State} state
 */
export function explorerTab(app, state) {
  if (!state.exploration) return [html("p", { class: "hint busy" }, "Reading…")];
  const { key, found, files, collection } = state.exploration;
  const add = () => changeFiles(app, () => addCollection(app));
  return [
    collection && button(`Add the open collection, ${fileName(collection)}`, add, { class: "link wrapping" }),
    filterRow(app, state.explorerFilter),
    // Until the reply comes, the rows belong to the previous position and must not be clicked.
    found.total ? html("div", { inert: key !== keyOf(state) }, ...rows(app, state, found)) : hint(ADVICE),
    files.length > 0 && hint("Files"),
    ...files.map((file) => fileRow(app, file)),
  ];
}
