// Saving a study as a record. The engine writes it, and the browser downloads it.

/** @import { Study } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
import { displayMoves } from "../base/coordinates.js";
import { Dialog, buttonField, dropdown, field, footer } from "../base/dialog.js";
import { button, capitalised, download, html } from "../base/dom.js";
import { boardName, playerNames } from "../base/notation.js";
import { writeRecord } from "../engine/records.js";
import { repertoireName } from "../state/repertoire.js";
import { notationOf } from "../state/select.js";

/** The record formats that exist for only one of the games, each as the name that `export` takes and a label. */
const FORMATS = {
  reversi: Object.entries({ ggf: "GGF", pgn: "PGN" }),
  connect6: Object.entries({ championship: "Championship" }),
};
const DETAILS = /** @type {const} */ (["black", "white", "event", "date"]);

/**
 * @param {App} app
 * @param {Study} study
 * @param {string} format
 */
export async function downloadRecord(app, study, format) {
  const { extension, text, note } = await writeRecord(app.engine, study, format);
  const title = study.repertoire
    ? `${repertoireName(study.repertoire.colour)}, ${boardName(study).replace("×", "x")}`
    : playerNames(study.details).replace("–", "-").slice(0, 100);
  const name = `${title || study.game}.${extension}`;
  download(name, new Blob([text]));
  app.notify(note ? new Error(`Saved ${name}; ${note}.`) : `Saved ${name}.`);
}

/** @param {App} app */
export function saveDialog(app) {
  const { study } = app.state;
  const inputs = DETAILS.map((name) => html("input", { value: study.details[name] ?? "" }));
  const format = dropdown(
    [["sgf", "SGF, with variations"], ...FORMATS[study.game], ["transcript", "Moves only"]],
    "sgf",
  );
  // The details change only with one of the dialog's buttons, so that Esc discards what was typed.
  const withDetails = (/** @type {() => unknown} */ work) => () =>
    app.enqueue(() => {
      const typed = inputs.flatMap(({ value, defaultValue }, at) =>
        value === defaultValue ? [] : [[DETAILS[at], value]],
      );
      app.dispatch({ type: "describeGame", details: { ...app.state.study.details, ...Object.fromEntries(typed) } });
      return work();
    });
  new Dialog("Save", (dialog) => {
    const copy = (/** @type {string} */ what, /** @type {() => Promise<string> | string} */ text) => {
      const work = async () => {
        await navigator.clipboard.writeText(await text());
        app.notify(`Copied the ${what}.`);
      };
      return button(capitalised(what), () => dialog.runAndClose(withDetails(work)));
    };
    return [
      ...inputs.map((input, at) => field(capitalised(DETAILS[at]), input)),
      field("Format", format),
      buttonField("Copy", [
        copy("moves", () => displayMoves(app.state.path, notationOf(app.state))),
        copy("position", async () => (await app.engine.askAt((await app.position()).line, ["getboard"]))[0]),
        copy("record", async () => (await writeRecord(app.engine, app.state.study, format.value)).text),
      ]),
      footer(
        button("Keep the details", () => dialog.runAndClose(withDetails(() => {}))),
        dialog.submit(
          "Download",
          withDetails(() => downloadRecord(app, app.state.study, format.value)),
        ),
      ),
    ];
  });
}
