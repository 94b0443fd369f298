// The picture of the score graph: Black's lead after each turn, dark above the middle and light below it.

/** @import { GameKind } from "../base/types.js" */
/** @import { GraphPoint } from "./graph.js" */
import { svg } from "../base/dom.js";
import { clamp } from "./geometry.js";

/** The top leaves room for the readout. */
const PADDING = { left: 40, right: 8, top: 21, bottom: 4 };
/** The height of the turn numbers, and that of the lowest graph that has room for them. */
const TICKS = { height: 14, from: 90 };
/** The x axis spans at least this number of turns, so that a short game is not stretched over the whole width. */
const MIN_TURNS = 10;

/**
 * The indexes of each unbroken stretch of points that pass the test.
 * @param {GraphPoint[]} points
 * @param {(point: GraphPoint) => unknown} test
 */
export function runsOf(points, test) {
  /** @type {number[][]} */
  const runs = [];
  points.forEach((point, index) => {
    if (!test(point)) return;
    const run = runs.at(-1);
    if (run?.at(-1) === index - 1) run.push(index);
    else runs.push([index]);
  });
  return runs;
}

export class Plot {
  /**
   * @param {GameKind} game
   * @param {GraphPoint[]} points
   * @param {{ width: number, height: number }} room In pixels.
   */
  constructor(game, points, { width, height }) {
    this.game = game;
    this.points = points;
    this.hasTicks = height >= TICKS.from;
    this.left = PADDING.left;
    this.right = Math.max(PADDING.left + 1, width - PADDING.right);
    this.top = PADDING.top;
    this.bottom = Math.max(PADDING.top + 8, height - PADDING.bottom - (this.hasTicks ? TICKS.height : 0));
    this.middle = (this.top + this.bottom) / 2;
    /** The pixels from one turn to the next. */
    this.step = (this.right - this.left) / Math.max(MIN_TURNS, points.length - 1);
    const maxLead = Math.max(1, ...points.map(({ lead = 0 }) => Math.abs(lead)));
    this.range = game === "reversi" ? Math.ceil(maxLead / 8) * 8 : 50;
  }

  /** The point nearest to a distance from the graph's left edge. @param {number} x */
  indexAt(x) {
    return clamp(Math.round((x - this.left) / this.step), 0, this.points.length - 1);
  }

  /** @param {number} index */
  placeOf(index) {
    const share = clamp((this.points[index].lead ?? 0) / this.range, -1, 1);
    return [this.left + index * this.step, this.middle - share * (this.middle - this.top - 2)];
  }

  shapes() {
    const { left, right, top, bottom, middle, points } = this;
    const box = { x: left, y: top, width: right - left, height: bottom - top };
    const runs = runsOf(points, ({ lead }) => lead !== undefined);
    const lines = runs.filter((run) => run.length > 1);
    const proofs = runsOf(points, ({ lead, proved }) => lead !== undefined && proved);
    const hatch = { id: "graph-hatch", width: 5, height: 5, patternUnits: "userSpaceOnUse" };
    return [
      svg("pattern", { ...hatch, patternTransform: "rotate(45)" }, svg("rect", { width: 1.5, height: 5 })),
      svg("rect", { class: "plot", ...box, rx: 4 }),
      ...lines.flatMap((run) => this.#areas(run)),
      ...proofs.map((run) => this.#band(run)),
      svg("path", { class: "axis", d: `M${left} ${middle}H${right}` }),
      ...lines.map((run) => svg("polyline", { class: "run", points: this.#path(run) })),
      ...proofs.map((run) => svg("path", { class: "proved", d: `M${this.#path(run)}h0` })),
      ...runs.filter((run) => run.length === 1).map(([index]) => this.dot(index, "lone", 3)),
      ...runs.flat().flatMap((index) => this.#marks(index)),
      ...this.#axes(),
    ];
  }

  /**
   * @param {number} index
   * @param {string} kind
   * @param {number} r
   */
  dot(index, kind, r) {
    const [cx, cy] = this.placeOf(index);
    return svg("circle", { class: kind, cx, cy, r });
  }

  /** @param {number[]} run */
  #path(run) {
    return run.map((index) => this.placeOf(index)).join(" ");
  }

  /** The x of a run's first and last points. @param {number[]} run */
  #ends(run) {
    return [run[0], run[run.length - 1]].map((index) => this.placeOf(index)[0]);
  }

  /** @param {number[]} run */
  #areas(run) {
    const [from, to] = this.#ends(run);
    const points = `${from},${this.middle} ${this.#path(run)} ${to},${this.middle}`;
    return [
      svg("polygon", { class: "white", points }),
      // An inner `svg` clips its content, here to the upper half.
      svg("svg", { height: this.middle }, svg("polygon", { class: "black", points })),
    ];
  }

  /** The hatching behind proved scores. @param {number[]} run */
  #band(run) {
    const [from, to] = this.#ends(run);
    const reach = Math.min(this.step / 2, 6);
    const [x, end] = [Math.max(this.left, from - reach), Math.min(this.right, to + reach)];
    return svg("rect", { class: "hatch", x, y: this.top, width: end - x, height: this.bottom - this.top });
  }

  /** @param {number} index */
  #marks(index) {
    const { mark, isTurningPoint } = this.points[index];
    const r = this.hasTicks ? 4 : 3.25;
    return [
      ...(isTurningPoint ? [this.dot(index, "turning", r + 3.5)] : []),
      ...(mark ? [this.dot(index, `dot ${mark}`, r)] : []),
    ];
  }

  #axes() {
    const { game, range, left, top, middle, bottom, step, points } = this;
    const scale = game === "reversi" ? [`B ${range}`, "0", `W ${range}`] : ["B win", "50%", "W win"];
    const heights = [top + 5, middle, bottom - 5];
    // Label every 5th, 10th, 15th… turn, whichever first puts the labels 45 (5 × 9) pixels apart.
    const interval = 5 * Math.ceil(9 / step);
    const ticks = points.flatMap(({ number }, index) =>
      this.hasTicks && number % interval === 0 && number !== points[index - 1]?.number
        ? svg("text", { x: left + index * step, y: bottom + 10 }, String(number))
        : [],
    );
    return [...scale.map((text, at) => svg("text", { class: "scale", x: left - 6, y: heights[at] }, text)), ...ticks];
  }
}
