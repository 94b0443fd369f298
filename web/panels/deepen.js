// The Deepen dialog, and the progress of a deepening.

/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { Dialog, dropdown, field, footer } from "../base/dialog.js";
import { button, byId, hint, html, setChildren } from "../base/dom.js";
import { counted } from "../base/notation.js";
import { identify } from "../base/symmetry.js";
import { mostTurns, startDeepening, stopDeepening } from "../effects/deepen.js";
import { readRepertoire } from "../modes/repertoire.js";
import { endsFrom } from "../state/graph.js";
import { preparedColour, repertoireName } from "../state/repertoire.js";
import { scopeField } from "./drill.js";

const UNKNOWN = "This position is not in your repertoire. Add its line first.";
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
  const estimate = hint("");
  const read = async () => {
    const { graph } = await readRepertoire(app, colour);
    const { key } = scope.isFromHere() ? identify(await app.position()) : graph.start;
    const amounts = { depth: Number(depth.value), replies: Number(replies.value), movetime: Number(time.value) };
    return { plan: { colour, from: key, ...amounts }, ends: endsFrom(graph, key).length };
  };
  const showEstimate = async () => {
    const { plan, ends } = await read();
    const most = counted(ends * mostTurns(plan.depth, plan.replies), "move");
    estimate.textContent = ends ? `Up to ${most} for ${counted(ends, "line")}. You can stop at any time.` : UNKNOWN;
  };
  const start = async () => {
    const { plan, ends } = await read();
    if (!ends) throw new Error(UNKNOWN);
    startDeepening(app, plan);
  };
  const dialog = new Dialog(`Deepen your ${repertoireName(colour)}`, (dialog) => [
    hint("At the end of each line, the engine adds its best move for you and the opponent's best replies."),
    field("Add", depth),
    field("Replies", replies),
    field("Think for", time),
    scope.element,
    estimate,
    footer(dialog.submit("Start", start)),
  ]);
  const update = () => showEstimate().catch((error) => dialog.showError(error));
  dialog.element.addEventListener("change", update);
  update();
}

/**
 * Sets up the row of progress, and gives the function that draws it. Its elements stay, since it changes many times a
 * second and Stop must not be replaced under the finger.
 * @param {App} app
 */
export function deepeningView(app) {
  const [text, progress] = [hint(""), html("progress", { "aria-label": "Deepening" })];
  const stop = button("Stop", () => stopDeepening(app));
  setChildren(byId("deepening"), [html("div", {}, text, progress), stop]);
  return (/** @type {State} */ { deepening }) => {
    byId("deepening").hidden = !deepening;
    if (!deepening) return;
    text.textContent = `Deepening: ${counted(deepening.added, "move")} added`;
    progress.value = deepening.done;
  };
}
