// The Deepen dialog, and the progress of a deepening.

/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { Dialog, dropdown, field, footer } from "../base/dialog.js";
import { button, hint, html } from "../base/dom.js";
import { counted } from "../base/notation.js";
import { identify } from "../base/symmetry.js";
import { startDeepening, stopDeepening } from "../effects/deepen.js";
import { readRepertoire } from "../modes/repertoire.js";
import { preparedColour, repertoireName } from "../state/repertoire.js";
import { scopeField } from "./drill.js";

const TIMES = { 100: "0.1 seconds", 1000: "1 second", 3000: "3 seconds" };

/** @type {(last: number, text: (count: number) => string) => string[][]} */
const counts = (last, text) => Array.from({ length: last }, (_, at) => [String(at + 1), text(at + 1)]);

/** @param {App} app */
export function deepenDialog(app) {
  const colour = preparedColour(app.state);
  const depths = counts(6, (count) => `${counted(count, "move")} of yours`);
  const widths = counts(4, (count) => (count > 1 ? `The best ${count}` : "The best"));
  const [depth, replies, time] = [
    dropdown(depths, "2"),
    dropdown(widths, "2"),
    dropdown(Object.entries(TIMES), "1000"),
  ];
  const scope = scopeField(app.state);
  const start = async () => {
    const from = scope.isFromHere() ? identify(await app.position()).key : undefined;
    const { graph } = await readRepertoire(app, colour);
    if (from && !graph.homes.has(from)) throw new Error("Add this line to the repertoire first.");
    const amounts = { depth: Number(depth.value), replies: Number(replies.value), movetime: Number(time.value) };
    startDeepening(app, { colour, from, ...amounts });
  };
  new Dialog(`Deepen your ${repertoireName(colour)}`, (dialog) => [
    hint("At the end of each line, the engine adds its best move for you and the opponent's best replies."),
    field("Add", depth),
    field("Replies", replies),
    field("Think for", time),
    scope.element,
    footer(dialog.submit("Start", start)),
  ]);
}

/**
 * @param {App} app
 * @param {NonNullable<State["deepening"]>} deepening
 */
export function deepeningRows(app, { colour, done, added }) {
  const progress = html("progress", { value: done, "aria-label": "Deepening" });
  const stop = button("Stop", () => stopDeepening(app));
  return [
    hint(`Deepening your ${repertoireName(colour)}: ${counted(added, "move")} added`),
    html("div", { class: "buttons" }, progress, stop),
  ];
}
