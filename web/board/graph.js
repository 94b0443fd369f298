// The score graph, with its readout and its input.

/** @import { GameKind, Mark } from "../base/types.js" */
import { html, svg } from "../base/dom.js";
import { signed } from "../base/notation.js";
import { Plot } from "./plot.js";

/**
 * The position after a turn.
 * @typedef {object} GraphPoint
 * @property {number} number
 * @property {string} label Such as `12 f5`.
 * @property {number} [lead] Black's. It is missing if the position was never scored.
 * @property {boolean} [proved]
 * @property {Mark | null} [mark]
 * @property {boolean} [isTurningPoint]
 */
/** @typedef {{ game: GameKind, points: GraphPoint[], current: number }} GraphScene `current` indexes `points`. */

/** How far sideways a finger goes, in pixels, before it is dragging the graph and not scrolling the page. */
const SLOP = 8;

/**
 * @param {GameKind} game
 * @param {GraphPoint} point
 */
function readoutOf(game, { label, lead, proved }) {
  if (lead === undefined) return [label, " ", html("small", {}, "not scored")];
  const score = game === "reversi" ? signed(lead, proved ? 0 : 1) : `${Math.round(lead + 50)}%`;
  const black = html("i", { class: "chip black", role: "img", "aria-label": "for Black" });
  return [label, " ", html("b", {}, black, score), ...(proved ? [" ", html("em", {}, "proved")] : [])];
}

export class Graph {
  #shapes = svg("g");
  #cursors = svg("g");
  #readout = html("div", { class: "readout", hidden: true });
  #room = { width: 0, height: 0 };
  /** @type {GraphScene} */
  #scene = { game: "reversi", points: [], current: 0 };
  /** @type {Plot | null} */
  #plot = null;
  /** @type {number | null} The pointer's distance from the left edge, while it hovers or drags. */
  #pointer = null;
  /** What was last drawn, so that the same is not drawn again. */
  #drawn = { plot: "", cursors: "" };

  /**
   * @param {HTMLElement} element
   * @param {(index: number) => unknown} pick
   */
  constructor(element, pick) {
    const picture = svg("svg", { role: "img", "aria-label": "Black's lead after each move" });
    picture.append(this.#shapes, this.#cursors);
    element.classList.add("graph");
    element.replaceChildren(picture, this.#readout);
    this.#listen(element, pick);
    new ResizeObserver(() => {
      this.#room = { width: element.clientWidth, height: element.clientHeight };
      this.draw(this.#scene);
    }).observe(element);
  }

  /** @param {GraphScene} scene */
  draw(scene) {
    this.#scene = scene;
    if (!this.#room.width) return;
    const key = JSON.stringify([scene.game, scene.points, this.#room]);
    if (key !== this.#drawn.plot) {
      this.#drawn = { plot: key, cursors: "" };
      this.#plot = new Plot(scene.game, scene.points, this.#room);
      this.#shapes.replaceChildren(...this.#plot.shapes());
    }
    this.#drawCursors();
  }

  #drawCursors() {
    const plot = this.#plot;
    if (!plot) return;
    const { current } = this.#scene;
    const read = this.#pointer === null ? current : plot.indexAt(this.#pointer);
    if (this.#drawn.cursors === `${current} ${read}`) return;
    this.#drawn.cursors = `${current} ${read}`;
    const point = plot.points[read];
    const rule = (/** @type {number} */ index, /** @type {string} */ kind) =>
      plot.points[index] &&
      svg("path", { class: kind, d: `M${plot.placeOf(index)[0]} ${plot.top - 2}V${plot.bottom}` });
    const dot = point?.lead !== undefined && !point.mark && plot.dot(read, "read", 3);
    const parts = [read !== current && rule(read, "pointed"), rule(current, "now"), dot];
    this.#cursors.replaceChildren(...parts.flatMap((part) => part || []));
    this.#readout.hidden = !point;
    if (!point) return;
    this.#readout.replaceChildren(...readoutOf(plot.game, point));
    this.#readout.style.setProperty("--x", `${plot.placeOf(read)[0]}px`);
    this.#readout.style.setProperty("--width", `${this.#room.width}px`);
  }

  /**
   * @param {HTMLElement} element
   * @param {(index: number) => unknown} pick
   */
  #listen(element, pick) {
    /** @type {{ x: number, isDrag: boolean, picked: number } | null} */
    let press = null;
    const follow = (/** @type {PointerEvent} */ event) => {
      if (press && (event.type === "pointerup" || Math.abs(event.clientX - press.x) > SLOP)) press.isDrag = true;
      this.#pointer = event.clientX - element.getBoundingClientRect().left - element.clientLeft;
      this.#drawCursors();
      if (!press?.isDrag || !this.#plot?.points.length) return;
      const index = this.#plot.indexAt(this.#pointer);
      if (index !== press.picked) pick((press.picked = index));
    };
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      element.setPointerCapture(event.pointerId);
      press = { x: event.clientX, isDrag: event.pointerType !== "touch", picked: this.#scene.current };
      follow(event);
    });
    element.addEventListener("pointermove", follow);
    element.addEventListener("pointerup", (event) => {
      follow(event);
      press = null;
    });
    for (const type of ["pointerleave", "pointercancel"]) {
      element.addEventListener(type, () => {
        press = this.#pointer = null;
        this.#drawCursors();
      });
    }
  }
}
