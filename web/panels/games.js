// The list of the library's games.

/** @import { App } from "../effects/app.js" */
/** @import { Counts } from "../library/archive.js" */
/** @import { Listing } from "../library/contract.js" */
/** @import { StudySummary } from "../library/format.js" */
import { displayText } from "../base/coordinates.js";
import { Dialog, fileButton, footer } from "../base/dialog.js";
import { button, download, hint, html, icon, iconButton, setChildren } from "../base/dom.js";
import { boardName, counted, playerNames } from "../base/notation.js";
import { exportLibrary, importLibrary } from "../library/archive.js";
import { addStudy, take } from "../library/documents.js";
import { idOf, studyOf } from "../library/format.js";
import { openEmptyBoard, openStored } from "../modes/open.js";
import { isRepertoireId } from "../state/repertoire.js";

const PAGE = 50;
const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** @typedef {{ name: string, title: string, facts: string, time: number, comments: string, text: string }} Entry */

/** Text without case or accents, for the search. @param {string} text */
function folded(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/×/g, "x");
}

/**
 * @param {Listing} listing
 * @param {string} coordinates
 * @returns {Entry}
 */
function entryOf(listing, coordinates) {
  const { name } = listing;
  const summary = /** @type {Partial<StudySummary>} */ ("error" in listing ? {} : listing.summary);
  const { game, size = 0, details = {}, result, moves = 0, opening = "", comments = "", time = 0 } = summary;
  const title = game ? playerNames(details) || displayText(opening, { game, size, coordinates }) || "A position" : name;
  const about = game ? [boardName({ game, size }), counted(moves, "move"), result, details.event, details.date] : [];
  const facts = "error" in listing ? listing.error : about.filter(Boolean).join(" · ");
  return { name, title, facts, time, comments, text: folded([title, facts, comments].join(" ")) };
}

/**
 * @param {App} app
 * @param {Dialog} dialog
 * @param {Entry} entry
 * @param {(isRemoved: boolean) => void} onRemoved
 */
function entryRow(app, dialog, { name, title, facts, time, comments }, onRemoved) {
  const open = html(
    "button",
    {
      type: "button",
      class: "row game",
      click: () => dialog.runAndClose(() => app.enqueue(() => openStored(app, idOf(name)))),
    },
    html(
      "span",
      { class: "heading" },
      html("b", {}, title),
      comments &&
        html(
          "span",
          { class: "commented", title: comments, role: "img", "aria-label": "Has comments" },
          icon("comment"),
        ),
      time > 0 && html("small", { class: "date" }, DATES.format(time)),
    ),
    html("small", {}, facts),
  );
  const remove = async () => {
    const { study } = app.state;
    if (study.id === idOf(name)) await app.enqueue(() => openEmptyBoard(app, study));
    await app.sync.flush();
    const stored = await take(app.library, name);
    onRemoved(true);
    const restore = async () => {
      if (stored) await addStudy(app.library, studyOf(idOf(name), stored));
      onRemoved(false);
      setChildren(row, [open, removeButton]);
    };
    const undo = button("Undo", () => restore().catch((error) => dialog.showError(error)), { class: "link" });
    setChildren(row, [html("p", { class: "hint removed" }, `Removed ${title}.`), undo]);
  };
  const removeButton = iconButton("remove", `Remove ${title}`, () =>
    remove().catch((error) => dialog.showError(error)),
  );
  const row = html("div", { class: "buttons entry" }, open, removeButton);
  return row;
}

/** @param {Counts} counts */
function contentsText({ games, repertoires }) {
  return counted(games, "game") + (repertoires ? ` and ${counted(repertoires, "repertoire")}` : "");
}

/**
 * @param {App} app
 * @param {Dialog} dialog
 * @param {() => Promise<void>} reload
 */
function archiveButtons(app, dialog, reload) {
  const exportAll = async () => {
    await app.sync.flush();
    const { file, errors, ...counts } = await exportLibrary(app.library);
    download(`flipsix-library-${new Date().toLocaleDateString("sv")}.json`, file);
    app.notify(
      errors.length
        ? new Error(`Exported ${contentsText(counts)}, without: ${errors.join(" ")}`)
        : `Exported ${contentsText(counts)}.`,
    );
  };
  const importAll = async (/** @type {File[]} */ files) => {
    const counts = { games: 0, repertoires: 0 };
    for (const file of files) {
      const { games, repertoires } = await importLibrary(app.library, await file.text());
      counts.games += games;
      counts.repertoires += repertoires;
    }
    await Promise.all([app.refresh(), app.explorer.reset(), reload()]);
    app.dispatch({ type: "filesChanged" });
    app.notify(`Imported ${contentsText(counts)}.`);
  };
  return [
    fileButton("Import", (files) => dialog.run(() => importAll(files))),
    button("Export all", () => dialog.runAndClose(exportAll)),
  ];
}

/** @param {App} app */
export function gamesDialog(app) {
  /** @type {Entry[]} */
  let entries = [];
  const removed = new Set();
  const [list, count, place] = [html("div", { class: "list" }), hint("Reading…"), html("p", { class: "hint place" })];
  const search = html("input", {
    type: "search",
    placeholder: "Player, event, date, size or comment",
    "aria-label": "Search",
  });
  new Dialog("Games", (dialog) => {
    const show = (length = PAGE) => {
      const words = folded(search.value).split(/\s+/);
      const kept = entries.filter(({ name }) => !removed.has(name));
      const found = kept.filter(({ text }) => words.every((word) => text.includes(word)));
      const rows = found
        .slice(0, length)
        .map((entry) =>
          entryRow(app, dialog, entry, (isRemoved) =>
            isRemoved ? removed.add(entry.name) : removed.delete(entry.name),
          ),
        );
      setChildren(list, [...rows, found.length > length && button("More", () => show(2 * length))]);
      const some = found.length < kept.length ? `${found.length.toLocaleString("en")} of ` : "";
      count.textContent = kept.length
        ? some + counted(kept.length, "game")
        : "The games that you open or play are kept here.";
    };
    const load = async () => {
      await app.sync.flush();
      const listings = await app.library.list("games");
      const games = listings.filter((listing) => "error" in listing || !isRepertoireId(idOf(listing.name)));
      entries = games
        .map((listing) => entryOf(listing, app.state.settings.coordinates))
        .sort((one, other) => other.time - one.time);
      removed.clear();
      show();
      place.textContent = `Kept in ${await app.library.place()}`;
    };
    search.addEventListener("input", () => show());
    load().catch((error) => dialog.showError(error));
    return [search, count, list, place, footer(...archiveButtons(app, dialog, load))];
  });
}
