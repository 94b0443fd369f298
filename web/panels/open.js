// Opening games: from files, from pasted text, and from the open collection.

/** @import { Upload } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
import { Dialog, dropdown, field, fileButton, footer } from "../base/dialog.js";
import { button, html, setChildren } from "../base/dom.js";
import { SIZES, boardName, counted, fileName } from "../base/notation.js";
import { textFile } from "../engine/uploads.js";
import { readFiles } from "../library/files.js";
import { openFiles, openGame } from "../modes/open.js";
import { gameRow } from "./explorer.js";

/**
 * The collection's games, a page at a time, with a search field.
 * @param {App} app
 * @param {Dialog} dialog
 */
function collectionList(app, dialog) {
  const [heading, list] = [html("h3"), html("div", { class: "list" })];
  const search = html("input", {
    type: "search",
    placeholder: "Player, event or date",
    "aria-label": "Search the games",
  });
  const section = html("section", { hidden: true }, heading, search, list);
  const more = button("More", () => load(list.childElementCount));
  const pick = (/** @type {number} */ number) =>
    dialog.runAndClose(() => app.enqueue(async () => openGame(app, await app.collection.pick(number))));
  const load = async (/** @type {number} */ first) => {
    const words = search.value;
    more.remove();
    const page = await app.collection.games(first, words).catch((error) => dialog.showError(error));
    if (!page || words !== search.value) return;
    section.hidden = !page.total;
    const found = page.found < page.total ? `${page.found} of ` : "";
    heading.textContent = `${fileName(page.name)}: ${found}${counted(page.total, "game")}`;
    if (first === 1) setChildren(list, []);
    list.append(...page.games.map((entry) => gameRow(entry, () => pick(entry.number))));
    if (list.childElementCount < page.found) list.append(more);
  };
  search.addEventListener("input", () => load(1));
  load(1);
  return section;
}

/** @param {App} app */
export function collectionDialog(app) {
  new Dialog("Pick a game", (dialog) => [collectionList(app, dialog)]);
}

/**
 * Opens the game of record files, or lets the user pick one of several. For use within a queued command.
 * @param {App} app
 * @param {Upload[]} files
 * @param {string} [board]
 */
export async function openOrPick(app, files, board = "") {
  const { coordinates } = app.state.settings;
  if (await openFiles(app, files, coordinates === "native" ? board : `${board} ${coordinates}`)) collectionDialog(app);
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
  new Dialog("Open", (dialog) => {
    const open = (/** @type {Upload[]} */ files) => app.enqueue(() => openOrPick(app, files, board.value));
    const choose = fileButton("Choose files", (files) => dialog.runAndClose(async () => open(await readFiles(files))));
    return [
      text,
      field("Board", board),
      footer(
        choose,
        dialog.submit("Open the text", () => open(textFile(text.value))),
      ),
      collectionList(app, dialog),
    ];
  });
}
