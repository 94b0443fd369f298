// The parts round the board that the study page and a review's page share.

/** @import { Colour, Details, Node, Summary, Tally } from "./types.js" */
import { byId, capitalised, disc, fill, html, iconButton } from "./dom.js";
import { COLOURS, GLYPHS, spellAll } from "./notation.js";
import { turnOf } from "./tree.js";

/**
 * The names above the board.
 * @param {Details} details
 * @param {Colour | null} turn
 * @param {string} cells Whose discs are counted; empty for no counts.
 */
export function drawPlayers(details, turn, cells) {
  for (const colour of COLOURS) {
    const count = cells.split(colour === "black" ? "X" : "O").length - 1;
    const name = html("span", { class: "name", title: details[colour] }, details[colour] || capitalised(colour));
    fill(byId(colour), [disc(colour), name, cells && html("b", {}, String(count))]);
    byId(colour).classList.toggle("to-move", colour === turn);
  }
}

/** @param {Record<string, () => unknown>} keys */
export function stepButtons(keys) {
  return [
    iconButton("first", "Start (Home)", keys.Home),
    iconButton("back", "Back (←)", keys.ArrowLeft),
    iconButton("forward", "Forward (→)", keys.ArrowRight),
    iconButton("last", "End (End)", keys.End),
  ];
}

/**
 * How each side played.
 * @param {Summary} summary
 * @param {Details} details
 */
export function summaryTable(summary, details) {
  /** @type {[string, string, (tally: Tally) => string | number][]} */
  const measures = [
    ["Total loss", "", ({ loss }) => loss.toFixed(1)],
    ["Best moves", "", ({ best_moves, moves }) => `${best_moves} of ${moves}`],
    ["Inaccuracies", "inaccuracy", ({ inaccuracies }) => inaccuracies],
    ["Mistakes", "mistake", ({ mistakes }) => mistakes],
    ["Blunders", "blunder", ({ blunders }) => blunders],
  ];
  const heads = COLOURS.map((colour) => html("th", {}, disc(colour), details[colour] || capitalised(colour)));
  const body = measures.map(([name, mark, value]) => {
    const cells = COLOURS.map((colour) => html("td", {}, String(value(summary[colour]))));
    return html("tr", {}, html("th", { class: mark, scope: "row" }, name), ...cells);
  });
  const table = html("table", { class: "summary" }, html("tr", {}, html("td"), ...heads), ...body);
  return [table, html("p", { class: "conclusion" }, summary.conclusion)];
}

/**
 * The turns of a line that a review remarks on, each as a button.
 * @param {Node[]} line
 * @param {(node: Node) => void} pick
 */
export function errorList(line, pick) {
  return line.flatMap((node) => {
    if (!node.judgement?.notable) return [];
    const { mark, best, loss } = node.judgement;
    return html(
      "button",
      { type: "button", class: "row error", click: () => pick(node) },
      html("b", { class: `glyph ${mark}` }, mark ? GLYPHS[mark] : "!"),
      html("span", {}, html("small", {}, `${node.number} `), disc(node.colour), spellAll(turnOf(node))),
      html("span", { class: "pv" }, best.length > 0 && `best ${spellAll(best)}`),
      html("span", { class: "number" }, loss && `−${loss}`),
    );
  });
}
