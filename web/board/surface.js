// The empty board: its colours, frame, grid and star points.

/** @import { GameKind } from "../base/types.js" */
import { svg } from "../base/dom.js";
import { FRAME, UNIT } from "./geometry.js";

/**
 * @param {string} id
 * @param {number} radius
 * @param {string[]} colours
 */
function gradient(id, radius, colours) {
  const stops = colours.map((colour, at) => svg("stop", { offset: at / (colours.length - 1), "stop-color": colour }));
  return svg("radialGradient", { id, cx: 0.38, cy: 0.3, r: radius }, ...stops);
}

/**
 * The distances of the star points from the board's edge, in cells. They are the same along both axes.
 * @param {GameKind} game
 * @param {number} size
 */
function starOffsets(game, size) {
  if (game === "reversi") return size < 8 ? [] : [2, size - 2];
  const inset = size < 13 ? 2.5 : 3.5;
  return size < 9 ? [] : [inset, ...(size % 2 && size > 13 ? [size / 2] : []), size - inset];
}

/** What stays still when the board is zoomed, in the frame's units. */
export function frameParts() {
  const { side, margin, opening } = FRAME;
  return [
    svg(
      "defs",
      {},
      gradient("black-disc", 0.8, ["#4b5157", "#1b1e21", "#08090a"]),
      gradient("white-disc", 0.85, ["#fff", "#f4f3ee", "#cfcec6"]),
      gradient("felt", 1, ["#279468", "#17704d"]),
      // The darkest wood is what the contrast of the coordinates is checked against.
      gradient("wood", 1.1, ["#efcf94", "var(--fill)"]),
    ),
    svg("rect", { class: "frame", width: side, height: side, rx: 18 }),
    svg("rect", { class: "opening", x: margin, y: margin, width: opening, height: opening, rx: 5 }),
  ];
}

/**
 * The grid and the star points, in the board's units.
 * @param {GameKind} game
 * @param {number} size
 */
export function gridParts(game, size) {
  const inset = game === "reversi" ? 0 : UNIT / 2;
  const end = size * UNIT - inset;
  const offsets = [...Array(size).keys()].map((index) => index * UNIT + inset).filter(Boolean);
  const lines = offsets.map((at) => `M${inset} ${at}H${end}M${at} ${inset}V${end}`).join("");
  const stars = starOffsets(game, size).flatMap((x, _, all) => all.map((y) => ({ cx: x * UNIT, cy: y * UNIT })));
  const r = game === "reversi" ? Math.max(5.5, size / 2) : 11;
  return [
    svg("path", { class: "grid", d: lines, "stroke-width": Math.max(2, size / 5) }),
    ...stars.map((star) => svg("circle", { class: "star", ...star, r })),
  ];
}
