// Opening games: from files, from pasted text, from the open collection of games, and from stored studies.

/** @import { App } from "../pages/app.js" */
/** @import { StoredStudy, Upload } from "../state/store.js" */
import { Dialog, dropdown, field, fileButton } from "../base/dialog.js";
import { button, html, iconButton, setChildren } from "../base/dom.js";
import { SIZES, boardName, counted, displayMoves, playerNames } from "../base/notation.js";
import { readFiles } from "../engine/library.js";
import { deleteStudy, restoreStudy, storedStudies } from "../state/store.js";
import { endOf, movesTo } from "../state/tree.js";
import { gameRow } from "./explorer.js";

/**
 * Pasted text as a UTF-8 file. Its byte-order mark overrides any encoding that the record itself declares.
 * @param {string} text
 * @returns {Upload[]}
 */
export function pastedFile(text) {
  return [{ name: "the text", bytes: new TextEncoder().encode(`\uFEFF${text}`) }];
}

/**
 * @param {App} app
 * @param {Upload[]} files
 * @param {string} board The game and size, for records that do not give them.
 */
export async function openFiles(app, files, board = "") {
  const { count, broken, tree } = await app.library.open(files, board);
  if (broken) app.view.notify(`${counted(broken, "game")} could not be read; the list says why.`, true);
  if (count > 1) gamesDialog(app);
  else await app.open(tree);
}

/**
 * The collection's games, a page at a time, with a search field.
 * @param {App} app
 * @param {Dialog} dialog
 */
function gameList(app, dialog) {
  const [heading, list] = [html("h3"), html("div", { class: "list" })];
  const search = html("input", {
    type: "search",
    placeholder: "Player, event or date",
    "aria-label": "Search the games",
  });
  const section = html("section", { hidden: true }, heading, search, list);
  const more = button("More", () => load(list.childElementCount));
  const load = async (/** @type {number} */ first) => {
    const words = search.value;
    more.remove();
    const page = await app.library.games(first, words).catch((error) => dialog.showError(error));
    if (!page || words !== search.value) return;
    const pick = (/** @type {number} */ number) =>
      dialog.runAndClose(() => app.enqueue(async () => app.open(await app.library.pick(number))));
    section.hidden = !page.total;
    const found = page.found < page.total ? `${page.found} of ` : "";
    heading.textContent = `${page.name}: ${found}${counted(page.total, "game")}`;
    if (first === 1) setChildren(list, []);
    list.append(...page.games.map((entry) => gameRow(entry, () => pick(entry.number))));
    if (list.childElementCount < page.found) list.append(more);
  };
  search.addEventListener("input", () => load(1));
  load(1);
  return section;
}

/** @param {App} app */
export function gamesDialog(app) {
  new Dialog("Pick a game", (dialog) => [gameList(app, dialog)]);
}

/**
 * A stored study's row under "Earlier work".
 * @param {App} app
 * @param {Dialog} dialog
 * @param {StoredStudy} stored
 */
function storedStudyRow(app, dialog, stored) {
  const study = restoreStudy(stored);
  const moves = movesTo(endOf(study.root));
  const when = new Date(study.saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const title = study.mode?.name === "practice" ? "Practice" : playerNames(study.details) || boardName(study);
  const open = html(
    "button",
    { type: "button", class: "row game", click: () => dialog.runAndClose(() => app.enqueue(() => app.resume(study))) },
    html("b", {}, title),
    html(
      "small",
      {},
      [when, counted(moves.length, "move"), displayMoves(moves.slice(0, 6))].filter(Boolean).join(" · "),
    ),
  );
  const remove = iconButton("close", `Forget ${title}`, () => {
    if (study.edited && !confirm(`Forget ${title}, with your changes to it?`)) return;
    deleteStudy(study.id);
    row.remove();
  });
  const row = html("div", { class: "buttons" }, open, remove);
  return row;
}

/** @param {App} app */
export function openDialog(app) {
  const text = html("textarea", {
    rows: 3,
    autofocus: true,
    spellcheck: "false",
    "aria-label": "A record or a position",
  });
  text.placeholder = "Paste moves such as f5d6c3, a position, or a record in any format";
  const boards = /** @type {const} */ (["reversi", "connect6"]).flatMap((game) =>
    SIZES[game].map((size) => [`${game} ${size}`, boardName({ game, size })]),
  );
  const board = dropdown([["", "As the record says"], ...boards], "");
  const earlier = storedStudies().filter(
    ({ id, edited, origin, mode }) => id !== app.study.id && (edited || origin || mode),
  );
  new Dialog("Open", (dialog) => {
    const open = (/** @type {Upload[]} */ files) => app.enqueue(() => openFiles(app, files, board.value));
    const choose = fileButton("Choose files", (files) => dialog.runAndClose(async () => open(await readFiles(files))));
    return [
      text,
      field("Board", board),
      html(
        "div",
        { class: "buttons end" },
        choose,
        dialog.submit("Open the text", () => open(pastedFile(text.value))),
      ),
      gameList(app, dialog),
      earlier.length > 0 && html("h3", {}, "Earlier work"),
      html("div", { class: "list" }, ...earlier.map((stored) => storedStudyRow(app, dialog, stored))),
    ];
  });
}
