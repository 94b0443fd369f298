// The Drill dialog, and the screen of a drill.

/** @import { Notation } from "../base/coordinates.js" */
/** @import { Colour, Drill } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { displayMoves } from "../base/coordinates.js";
import { Dialog, dropdown, field, footer } from "../base/dialog.js";
import { button, hint, html } from "../base/dom.js";
import { COLOURS, colourName, counted } from "../base/notation.js";
import { drillCommands, startDrill } from "../modes/drill.js";
import { MAX_LINES, remainingLines } from "../state/drill.js";
import { preparedColour } from "../state/repertoire.js";
import { notationOf } from "../state/select.js";

/**
 * @param {Drill} drill
 * @param {Notation} notation
 */
function promptOf({ stage, verdict, expected, isMissed, isFlawed, played, clean }, notation) {
  if (stage === "done")
    return ["done", `The drill is over. ${played ? `${clean} of ${counted(played, "line")} had no miss.` : ""}`];
  if (stage === "finished")
    return isFlawed ? ["finished", "That was the line. It will come back."] : ["finished right", "Right to the end."];
  if (stage === "wrong") return [isMissed ? "wrong" : "other", verdict];
  if (stage !== "asked") return ["waiting", "…"];
  if (isMissed) return ["asked wrong", `${verdict} Your repertoire has ${displayMoves(expected, notation)}: play it.`];
  return ["asked", verdict || "Your move. What does your repertoire play?"];
}

/**
 * @param {App} app
 * @param {State} state
 * @param {Drill} drill
 */
export function drillScreen(app, state, drill) {
  const { path } = state;
  const { stage, lines, step, played, isMissed } = drill;
  const commands = drillCommands(app, drill);
  const [kind, text] = promptOf(drill, notationOf(state));
  const left = remainingLines(drill).length;
  // Only of turns that are on the board, since a later comment could give the answer away.
  const comments = (lines[0] ?? []).slice(Math.max(0, step - 2), step).flatMap(({ comment }) => comment || []);
  const status = [
    html("p", { class: `answer ${kind}`, role: "status" }, text.trim()),
    comments.length > 0 && html("p", { class: "remark" }, comments.join("\n")),
    stage !== "done" &&
      html(
        "div",
        { class: "buttons terms" },
        hint(`Line ${played + 1} · ${left ? `${left} to go` : "The last one"}`),
        button("Stop", commands.stop, { class: "link" }),
      ),
  ];
  const primary = { class: "primary" };
  if (stage === "done")
    return { status, actions: [button("Drill more", () => drillDialog(app)), button("Done", commands.stop, primary)] };
  if (stage === "finished")
    return { status, actions: [button(left ? "Next line" : "Finish", commands.next, { ...primary, title: "Space" })] };
  const isHalfPlayed = stage === "asked" && path.length > drill.path.length;
  const actions = [
    isHalfPlayed ? button("Take back", commands.takeBack) : null,
    button("Show the move", commands.show, { disabled: stage !== "asked" || isMissed, title: "H" }),
    button("Skip the line", commands.skip),
  ];
  return { status, actions };
}

/**
 * The field that limits work on a repertoire to the lines through the board's position. It is hidden at the start.
 * @param {State} state
 */
export function scopeField({ path, mode }) {
  const scope = dropdown(Object.entries({ start: "The start", here: "This position" }), "start");
  const element = field("From", scope);
  element.hidden = !path.length || Boolean(mode);
  return { element, isFromHere: () => scope.value === "here" };
}

/**
 * @param {App} app
 * @param {"due" | "all"} [which]
 */
export function drillDialog(app, which = "due") {
  const { mode } = app.state;
  const colours = COLOURS.map((colour) => [colour, colourName(colour)]);
  const colour = dropdown(colours, mode?.name === "drill" ? mode.colour : preparedColour(app.state));
  const lines = dropdown(Object.entries({ due: "New and due lines", all: "All lines" }), which);
  const scope = scopeField(app.state);
  const start = () => {
    const choice = { isAll: lines.value === "all", isFromHere: scope.isFromHere() };
    return app.enqueue(() => startDrill(app, { ...choice, colour: /** @type {Colour} */ (colour.value) }));
  };
  new Dialog("Drill", (dialog) => [
    hint(`Play up to ${MAX_LINES} lines of your repertoire from memory. Those that you miss come back sooner.`),
    field("You play", colour),
    field("Lines", lines),
    scope.element,
    footer(dialog.submit("Start", start)),
  ]);
}
