// Where the board puts its cells, where the graph breaks its line, and how far the evaluation bar fills.

/** @import { Point, Viewport } from "../board/geometry.js" */
import assert from "node:assert/strict";
import { test } from "node:test";
import { blackShare } from "../board/bar.js";
import { cellIn, placeOf } from "../base/symmetry.js";
import { cellUnder, centredOn, neighbourOf, panned, shows, zoomed } from "../board/geometry.js";
import { Plot, runsOf } from "../board/plot.js";

const ORIENTATIONS = [false, true].flatMap((mirrored) => [0, 1, 2, 3].map((turns) => ({ turns, mirrored })));
/** @type {Viewport} */
const WHOLE = { corner: [0, 0], span: 20 };

test("turns are clockwise, mirrored or not", () => {
  const b1 = ORIENTATIONS.map((orientation) => placeOf({ size: 8, orientation }, 1));
  assert.equal(b1.join(" "), "1,0 7,1 6,7 0,6 6,0 7,6 1,7 0,1");
});

test("a cell is found where it is drawn, in every orientation", () => {
  for (const orientation of ORIENTATIONS) {
    for (const size of [4, 19, 26]) {
      const grid = { size, orientation };
      for (let cell = 0; cell < size * size; cell++) assert.equal(cellIn(grid, placeOf(grid, cell)), cell);
    }
  }
});

test("the cursor steps in screen directions, and stops at the edge", () => {
  for (const orientation of ORIENTATIONS) {
    const grid = { size: 8, orientation };
    assert.deepEqual(placeOf(grid, neighbourOf(grid, cellIn(grid, [2, 5]), [1, 0])), [3, 5]);
    assert.deepEqual(placeOf(grid, neighbourOf(grid, cellIn(grid, [2, 0]), [0, -1])), [2, 0]);
  }
});

test("zooming keeps the cell under the anchor, and the frame hides the cells behind it", () => {
  /** @type {Point} */
  const anchor = [0.33, 0.81];
  const close = zoomed(20, WHOLE, 4, anchor);
  assert.equal(cellUnder({ size: 20 }, WHOLE, anchor), 16 * 20 + 6);
  assert.equal(cellUnder({ size: 20 }, close, anchor), 16 * 20 + 6);
  assert.equal(cellUnder({ size: 20 }, close, [-0.01, 0.5]), -1);
  assert.equal(cellUnder({ size: 20 }, close, [0.5, 1]), -1);
  assert.deepEqual(zoomed(20, close, 1, [0.9, 0.1]), WHOLE);
});

test("panning follows the drag, up to the board's edge", () => {
  assert.deepEqual(panned(20, { corner: [5, 5], span: 10 }, [0.25, -3]).corner, [2.5, 10]);
  assert.deepEqual(panned(20, WHOLE, [0.5, -0.5]), WHOLE);
});

test("the view shows both stones of a turn if it can, and else the second", () => {
  /** @type {Viewport} */
  const view = { corner: [0, 0], span: 5 };
  /** @type {Record<string, Point>} */
  const { near, far, last } = { near: [10, 10], far: [1, 19], last: [14, 10] };
  assert.ok(!shows(view, [last]));
  assert.deepEqual(centredOn(20, view, [near, last]).corner, [10, 8]);
  assert.deepEqual(centredOn(20, view, [far, last]).corner, [12, 8]);
  assert.ok(shows(centredOn(20, view, [far]), [far]));
});

test("the graph's line breaks at positions that were never scored", () => {
  const points = [0, 2, undefined, -1, undefined, undefined, 0, 3].map((lead, number) => ({ number, lead, label: "" }));
  const runs = runsOf(points, ({ lead }) => lead !== undefined);
  assert.deepEqual(runs, [[0, 1], [3], [6, 7]]);
  const plot = new Plot("reversi", points, { width: 300, height: 64 });
  points.forEach((_, index) => assert.equal(plot.indexAt(plot.placeOf(index)[0]), index));
  assert.deepEqual([plot.indexAt(-50), plot.indexAt(900)], [0, 7]);
});

test("the bar is scaled to the board, and only a proof fills it", () => {
  const share = (/** @type {number} */ size, /** @type {number} */ lead, proved = false) =>
    blackShare({ game: "reversi", size, lead, proved });
  assert.equal(share(8, 0), 0.5);
  assert.ok(share(8, 8) - share(8, 0) > share(8, 16) - share(8, 8));
  assert.ok(share(8, 8) > share(20, 8));
  assert.ok(share(8, 64) < 1 && share(8, -64) > 0);
  assert.deepEqual([share(8, 2, true), share(8, 0, true), share(8, -2, true)], [1, 0.5, 0]);
  assert.equal(blackShare({ game: "connect6", size: 19, lead: 25 }), 0.75);
});
