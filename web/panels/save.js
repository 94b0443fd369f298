// Saving a study. The engine writes the record, and the browser downloads it.

/** @import { App } from "../pages/app.js" */
import { Dialog, dropdown, field } from "../base/dialog.js";
import { button, capitalised, html } from "../base/dom.js";
import { displayMoves, playerNames } from "../base/notation.js";
import { upload } from "../engine/library.js";
import { allNodes, flatten, movesTo } from "../state/tree.js";

/** The record formats that exist for only one of the games, each as the name that `export` takes and a label. */
const FORMATS = {
  reversi: [
    ["ggf", "GGF"],
    ["pgn", "PGN"],
  ],
  connect6: [["championship", "Championship"]],
};

/**
 * The study as the text of a record file. `note` says what the format could not hold.
 * @param {App} app
 * @param {string} format
 * @returns {Promise<{ extension: string, text: string, note?: string }>}
 */
async function exported({ engine, study }, format) {
  const { version, game, board, details, record, root } = study;
  const nodes = flatten(allNodes(root)).map(({ parent, move, comment }) => ({
    parent,
    move,
    comment: comment?.toWellFormed(),
  }));
  const tree = JSON.stringify({ version, game, board, details, record, nodes });
  await upload(engine, [{ name: "tree", bytes: new TextEncoder().encode(tree) }]);
  return JSON.parse((await engine.replaceGame(["settree", `export ${format}`]))[1]);
}

/**
 * @param {App} app
 * @param {string} format
 */
async function download(app, format) {
  const { extension, text, note } = await exported(app, format);
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  const name = `${playerNames(app.study.details).replace("–", "-").slice(0, 100) || app.study.game}.${extension}`;
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  app.view.notify(`Saved ${name}${note ? `; ${note}` : ""}.`, Boolean(note));
}

/** @param {App} app */
export function saveDialog(app) {
  const { study } = app;
  const fields = /** @type {const} */ (["black", "white", "event", "date"]).map((name) => {
    const input = html("input", { value: study.details[name] ?? "" });
    input.addEventListener("input", () => {
      study.details[name] = input.value.toWellFormed();
      study.edited = true;
      app.refresh();
    });
    return field(capitalised(name), input);
  });
  const format = dropdown(
    [["sgf", "SGF, with variations"], ...FORMATS[study.game], ["transcript", "Moves only"]],
    "sgf",
  );
  new Dialog("Save", (dialog) => {
    const copy = (/** @type {string} */ what, /** @type {() => Promise<string> | string} */ text) => {
      const work = async () => {
        await navigator.clipboard.writeText(await text());
        app.view.notify(`Copied the ${what}.`);
      };
      return button(`Copy ${what}`, () => dialog.runAndClose(work));
    };
    const copies = [
      copy("moves", () => displayMoves(movesTo(study.node))),
      copy("position", async () => (await app.engine.askAt(app.position.line, ["getboard"]))[0]),
      copy("record", async () => (await app.enqueue(() => exported(app, format.value))).text),
    ];
    const save = dialog.submit("Download", () => app.enqueue(() => download(app, format.value)));
    return [...fields, field("Format", format), html("div", { class: "buttons end" }, ...copies, save)];
  });
}
