// Where cells are: on the board as it is turned, and in the frame when the board is zoomed.

/** @import { Grid } from "../base/symmetry.js" */
import { cellIn, placeOf } from "../base/symmetry.js";

/** @typedef {[number, number]} Point */
/**
 * The square part of the board that the frame shows: its top left corner and its side, in cells.
 * @typedef {{ corner: Point, span: number }} Viewport
 */

/** A cell's side in the SVG units of the board. */
export const UNIT = 100;
/** The side of the frame, its width and the side of the opening in it, in the SVG units of the frame. */
export const FRAME = { side: 1000, margin: 40, opening: 920 };
export const MAX_ZOOM = 4;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/** @type {(coordinate: (axis: number) => number) => Point} */
export const pointOf = (coordinate) => [coordinate(0), coordinate(1)];

/**
 * The middle of a cell in the board's SVG units.
 * @param {Grid} grid
 * @param {number} cell
 */
export function centreOf(grid, cell) {
  const place = placeOf(grid, cell);
  return pointOf((axis) => (place[axis] + 0.5) * UNIT);
}

/**
 * The cell that is one step away on the screen, or the same cell at the board's edge.
 * @param {Grid} grid
 * @param {number} cell
 * @param {Point} step
 */
export function neighbourOf(grid, cell, step) {
  const place = placeOf(grid, cell);
  const next = pointOf((axis) => clamp(place[axis] + step[axis], 0, grid.size - 1));
  return cellIn(grid, next);
}

/**
 * The cell at a point of the frame's opening, or -1 outside it.
 * @param {Grid} grid
 * @param {Viewport} viewport
 * @param {Point} point From 0 to 1 across the opening.
 */
export function cellUnder(grid, { corner, span }, point) {
  if (!point.every((share) => share >= 0 && share < 1)) return -1;
  const place = pointOf((axis) => Math.floor(corner[axis] + point[axis] * span));
  return cellIn(grid, place);
}

/**
 * The nearest viewport to this one that lies within the board.
 * @param {number} size
 * @param {number} span
 * @param {(axis: number) => number} corner
 * @returns {Viewport}
 */
function within(size, span, corner) {
  return { corner: pointOf((axis) => clamp(corner(axis), 0, size - span)), span };
}

/**
 * @param {number} size
 * @param {Viewport} viewport
 * @param {Point} shift How far the board is dragged, as a share of the opening.
 */
export function panned(size, { corner, span }, shift) {
  return within(size, span, (axis) => corner[axis] - shift[axis] * span);
}

/**
 * @param {number} size
 * @param {Viewport} viewport
 * @param {number} zoom
 * @param {Point} anchor The point of the opening that stays still.
 */
export function zoomed(size, { corner, span }, zoom, anchor) {
  return within(size, size / zoom, (axis) => corner[axis] + anchor[axis] * (span - size / zoom));
}

/**
 * A viewport with these places in its middle. If they do not all fit, it has the last one there.
 * @param {number} size
 * @param {Viewport} viewport
 * @param {Point[]} places
 */
export function centredOn(size, viewport, places) {
  if (!places.length) return viewport;
  const middle = (/** @type {Point[]} */ kept) =>
    within(size, viewport.span, (axis) => {
      const along = kept.map((place) => place[axis]);
      return (Math.min(...along) + Math.max(...along) + 1 - viewport.span) / 2;
    });
  return shows(middle(places), places) ? middle(places) : middle(places.slice(-1));
}

/**
 * Whether all these places are wholly in view.
 * @param {Viewport} viewport
 * @param {Point[]} places
 */
export function shows({ corner, span }, places) {
  const slack = 1e-6;
  return places.every((place) =>
    place.every((at, axis) => at >= corner[axis] - slack && at + 1 <= corner[axis] + span + slack),
  );
}
