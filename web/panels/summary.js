// The elements around the board that the study page and the page written by `flipsix review` share.

/** @import { Notation } from "../base/coordinates.js" */
/** @import { Colour, GameDetails, Judgement, PlayerTotals, Summary, TreeNode } from "../base/types.js" */
import { displayMoves, displayText } from "../base/coordinates.js";
import { byId, capitalised, colourChip, html, iconButton, setChildren } from "../base/dom.js";
import { COLOURS, GLYPHS } from "../base/notation.js";
import { turnOf } from "../state/tree.js";

/**
 * Draws the players' names above the board, and highlights the side to move.
 * @param {GameDetails} details
 * @param {Colour | null} turn
 * @param {(colour: Colour) => string} tally What stands beside a name.
 */
export function drawPlayers(details, turn, tally) {
  for (const colour of COLOURS) {
    const name = html("span", { class: "name", title: details[colour] }, details[colour] || capitalised(colour));
    setChildren(byId(colour), [colourChip(colour), name, html("b", {}, tally(colour))]);
    byId(colour).classList.toggle("to-move", colour === turn);
  }
}

/**
 * @param {string} cells
 * @param {Colour} colour
 */
export function discCount(cells, colour) {
  return cells.split(colour === "black" ? "X" : "O").length - 1;
}

/** @param {Record<"start" | "back" | "forward" | "end", () => unknown>} steps */
export function stepButtons({ start, back, forward, end }) {
  return [
    iconButton("first", "Start (Home)", start),
    iconButton("back", "Back (←)", back, { class: "square step" }),
    iconButton("forward", "Forward (→)", forward, { class: "square step" }),
    iconButton("last", "End (End)", end),
  ];
}

/**
 * A review's table of each side's losses and errors, and its conclusion.
 * @param {Summary} summary
 * @param {GameDetails} details
 * @param {Notation} notation
 */
export function summaryTable(summary, details, notation) {
  /** @type {[string, string, (tally: PlayerTotals) => string | number][]} */
  const measures = [
    ["Total loss", "", ({ loss }) => loss.toFixed(1)],
    ["Best moves", "", ({ best_moves, moves }) => `${best_moves} of ${moves}`],
    ["Inaccuracies", "inaccuracy", ({ inaccuracies }) => inaccuracies],
    ["Mistakes", "mistake", ({ mistakes }) => mistakes],
    ["Blunders", "blunder", ({ blunders }) => blunders],
  ];
  const heads = COLOURS.map((colour) => html("th", {}, colourChip(colour), details[colour] || capitalised(colour)));
  const body = measures.map(([name, mark, value]) => {
    const cells = COLOURS.map((colour) => html("td", {}, String(value(summary[colour]))));
    return html("tr", {}, html("th", { class: mark, scope: "row" }, name), ...cells);
  });
  const table = html("table", { class: "summary" }, html("tr", {}, html("td"), ...heads), ...body);
  return [table, html("p", { class: "conclusion" }, displayText(summary.conclusion, notation))];
}

/**
 * A button for each turn in `line` that a review found notable: the errors and the turning point.
 * @param {{ line: TreeNode[], judgements: (Judgement | undefined)[] }} reviewed
 * @param {Notation} notation
 * @param {(at: number) => unknown} pick Gets the turn's index in the line.
 */
export function errorList({ line, judgements }, notation, pick) {
  return judgements.flatMap((judgement, at) => {
    if (!judgement?.notable) return [];
    const [{ mark, best, loss }, node] = [judgement, line[at]];
    const played = displayMoves(turnOf(line, at), notation);
    return html(
      "button",
      { type: "button", class: "row error", click: () => pick(at) },
      html("b", { class: `glyph ${mark}` }, mark ? GLYPHS[mark] : "!"),
      html("span", {}, html("small", {}, `${node.number} `), colourChip(node.colour), played),
      html("span", { class: "pv" }, best.length > 0 && `best ${displayMoves(best, notation)}`),
      html("span", { class: "number" }, loss && `−${loss}`),
    );
  });
}
