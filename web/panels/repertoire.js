// The Repertoire tab: what the user has prepared for the position on the board, and what can be done with it.

/** @import { Card, Colour, Position } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
/** @import { Graph } from "../state/graph.js" */
/** @import { RepertoireStudy } from "../state/repertoire.js" */
/** @import { State } from "../state/state.js" */
import { displayMoves } from "../base/coordinates.js";
import { button, colourChip, hint, html, iconButton } from "../base/dom.js";
import { COLOURS, colourName, counted } from "../base/notation.js";
import { identify } from "../base/symmetry.js";
import {
  addToRepertoire,
  chooseColour,
  closeRepertoire,
  editRepertoire,
  removeFromRepertoire,
} from "../modes/repertoire.js";
import { playLine } from "../modes/study.js";
import { questionsFrom } from "../state/drill.js";
import { endsFrom } from "../state/graph.js";
import { preparedColour, repertoireId } from "../state/repertoire.js";
import { isDue } from "../state/schedule.js";
import { keyOf, nodeOf, notationOf, positionOf, preparedTurns } from "../state/select.js";
import { endsTurn } from "../state/tree.js";
import { deepenDialog } from "./deepen.js";
import { drillDialog } from "./drill.js";
import { downloadRecord } from "./save.js";

/** `in 4 hours` or `in 3 days`. @param {number} time */
function fromNow(time) {
  const hours = Math.max(1, Math.round((time - Date.now()) / 3_600_000));
  return `in ${hours < 24 ? counted(hours, "hour") : counted(Math.round(hours / 24), "day")}`;
}

/** @param {Card | undefined} card */
function cardText(card) {
  if (!card) return "new";
  return isDue(card, Date.now()) ? (card.level ? "due" : "missed") : `due ${fromNow(card.due)}`;
}

/**
 * @param {App} app
 * @param {State} state
 * @param {RepertoireStudy} study
 * @param {Graph} graph
 */
function turnRows(app, state, { repertoire }, graph) {
  return preparedTurns(state).map(({ turn: { id, to, stones, notes }, moves }) => {
    const [text, [{ colour }]] = [displayMoves(moves, notationOf(state)), stones];
    const lines = counted(endsFrom(graph, to.key).length, "line");
    const facts = [lines, colour === repertoire.colour && cardText(repertoire.cards[id]), notes.comment];
    const row = html(
      "button",
      { type: "button", class: "row", click: () => playLine(app, keyOf(state), moves) },
      html("b", {}, colourChip(colour), text),
      html("small", {}, facts.filter(Boolean).join(" · ")),
    );
    const remove = iconButton("remove", `Remove ${text}`, () => removeFromRepertoire(app, id, text));
    return html("div", { class: "buttons entry prepared" }, row, remove);
  });
}

/**
 * Why no move is listed.
 * @param {State} state
 * @param {Position} position
 * @param {Graph} graph
 */
function absence(state, position, graph) {
  if (!graph.turns.length && !state.study.repertoire)
    return "Play a line on the board and add it, or let Deepen start one.";
  if (!endsTurn(state.study.game, nodeOf(state), position.turn)) return "Place the turn's second stone.";
  return graph.homes.has(identify(position).key)
    ? "Your repertoire ends here."
    : "This position is not in your repertoire.";
}

/**
 * @param {App} app
 * @param {RepertoireStudy} study
 * @param {Graph} graph
 */
function overview(app, study, graph) {
  const cards = questionsFrom(study, graph, graph.start.key).map(({ card }) => card);
  const due = cards.filter((card) => isDue(card, Date.now())).length;
  const next = cards.reduce((first, card) => Math.min(first, card?.due ?? 0), Infinity);
  const facts = [
    counted(graph.turns.length && endsFrom(graph, graph.start.key).length, "line"),
    cards.length && (due ? `${counted(due, "move")} to drill` : `next drill ${fromNow(next)}`),
  ];
  return {
    summary: html("p", { class: "hint totals" }, facts.filter(Boolean).join(" · ")),
    drill: button("Drill", () => drillDialog(app, due ? "due" : "all"), {
      class: due ? "primary" : "",
      disabled: !cards.length,
    }),
  };
}

/**
 * @param {App} app
 * @param {Colour} chosen
 */
function colourChoice(app, chosen) {
  const buttons = COLOURS.map((colour) =>
    button(`As ${colourName(colour)}`, () => chooseColour(app, colour), { "aria-pressed": String(colour === chosen) }),
  );
  return html("div", { class: "choice", role: "group", "aria-label": "Repertoire" }, ...buttons);
}

/**
 * @param {App} app
 * @param {State} state
 */
export function repertoireTab(app, state) {
  const { prepared, deepening, path } = state;
  const [colour, position] = [preparedColour(state), positionOf(state)];
  const id = repertoireId(state.study, colour);
  const choice = colourChoice(app, colour);
  if (prepared?.id !== id) return [choice, html("p", { class: "hint busy" }, "Reading…")];
  if ("error" in prepared) return [choice, hint(prepared.error)];
  const [study, { graph }] = [state.repertoires[id], prepared];
  const { summary, drill } = overview(app, study, graph);
  const rows = turnRows(app, state, study, graph);
  const isOnBoard = state.study.id === id;
  const adding = [
    button("Add this line", () => addToRepertoire(app, "line"), { disabled: !path.length, title: "A" }),
    button("Add all variations", () => addToRepertoire(app, "game"), { disabled: !state.study.root.children.length }),
  ];
  const tools = [
    drill,
    button("Deepen", () => deepenDialog(app), { disabled: Boolean(deepening) }),
    isOnBoard ? button("Close", () => closeRepertoire(app)) : button("Edit", () => editRepertoire(app)),
    button("Save SGF", () => app.run(() => downloadRecord(app, app.state.repertoires[id], "sgf")), {
      disabled: !graph.turns.length,
    }),
  ];
  // The buttons come first, so that they stay where they are while the list changes.
  return [
    choice,
    summary,
    html("div", { class: "choice" }, ...tools),
    isOnBoard
      ? hint("The repertoire is on the board: each move that you play is added.")
      : html("div", { class: "choice" }, ...adding),
    ...rows,
    !rows.length && position && hint(absence(state, position, graph)),
  ];
}
