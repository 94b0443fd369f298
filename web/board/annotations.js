// The user's own marks and arrows.

/** @import { Annotation } from "../base/types.js" */
/** @import { Scene } from "./board.js" */
import { svg } from "../base/dom.js";
import { cellOf } from "../base/notation.js";
import { centreOf, clamp } from "./geometry.js";

const OUTLINES = {
  circle: "M-33 0a33 33 0 1 0 66 0a33 33 0 1 0 -66 0",
  square: "M-28 -28h56v56h-56z",
  triangle: "M0 -33L31 22H-31z",
  cross: "M-24 -24L24 24M24 -24L-24 24",
};

/**
 * An arrow along the x axis. It stops short of the cells' middles, so that their labels can be read.
 * @param {number} length
 * @param {number} weight
 */
function arrowOutline(length, weight) {
  const [tail, tip, shaft, barb] = [18, length - 16, 7.5 * weight, 22 * weight];
  const neck = Math.max(tail + 16, tip - 36 * weight);
  return `M${tail} ${-shaft}H${neck}V${-barb}L${tip} 0L${neck} ${barb}V${shaft}H${tail}z`;
}

/**
 * @param {Scene} scene
 * @param {Annotation} annotation
 */
export function annotationShape(scene, { shape, at, to = at }) {
  const [[x, y], [toX, toY]] = [at, to].map((move) => centreOf(scene, cellOf(scene, move)));
  // Lines are heavier on large boards, whose cells are small.
  const weight = clamp(scene.size / 12, 1, 1.6);
  const group = { class: `annotation ${shape}`, "data-move": at, transform: `translate(${x} ${y})` };
  if (shape === "arrow") {
    const transform = `rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`;
    const d = arrowOutline(Math.hypot(toX - x, toY - y), weight);
    return svg("g", { ...group, "data-to": to }, svg("path", { d, transform, "stroke-width": 5 * weight }));
  }
  const halo = svg("path", { class: "halo", d: OUTLINES[shape], "stroke-width": 13 * weight });
  return svg("g", group, halo, svg("path", { d: OUTLINES[shape], "stroke-width": 8 * weight }));
}
