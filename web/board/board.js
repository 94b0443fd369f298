// The SVG board of either game. It draws a `Scene`, and knows no rules.

/** @import { Orientation } from "../base/symmetry.js" */
/** @import { Annotation, Colour, GameKind, Mark } from "../base/types.js" */
/** @import { Point, Viewport } from "./geometry.js" */
import { svg } from "../base/dom.js";
import { boardName, cellOf, moveAt } from "../base/notation.js";
import { placeOf } from "../base/symmetry.js";
import { annotationShape } from "./annotations.js";
import { Coordinates } from "./coordinates.js";
import { Discs } from "./discs.js";
import {
  FRAME,
  MAX_ZOOM,
  UNIT,
  cellUnder,
  centreOf,
  centredOn,
  clamp,
  panned,
  pointOf,
  shows,
  zoomed,
} from "./geometry.js";
import { Layer } from "./layer.js";
import { Overlays } from "./overlays.js";
import { frameParts, gridParts } from "./surface.js";

/**
 * What is drawn on the board.
 * @typedef {object} Scene
 * @property {GameKind} game
 * @property {number} size
 * @property {string} cells `X` (black), `O` (white) or `-` (empty) for each cell, row by row.
 * @property {string} [coordinates] Those of the labels on Connect6's edges.
 * @property {Orientation} [orientation]
 * @property {number} [zoom] 1 shows the whole board. Above that, the board pans inside its frame.
 * @property {Colour | null} [turn] The colour of the faint disc under the cursor.
 * @property {string[]} [legal] The legal moves. The cursor shows a faint disc only on these.
 * @property {string[]} [last] The moves of the last turn.
 * @property {{ move: string, mark?: Mark | null }[]} [badges] Moves to tag with a review's `?!`, `?` or `??`.
 * @property {{ move: string, text: string, grade: string, proved?: boolean }[]} [labels] Scores, or dots where `text`
 *   is empty. `grade` is `legal`, `best`, `good`, `fair`, `poor`, `won` or `lost`.
 * @property {string[]} [hints] Moves to highlight, with no score.
 * @property {{ move: string, colour: Colour | null, text?: string }[]} [ghosts] Faint discs for moves not yet played.
 * @property {{ move: string, kind: string }[]} [rings] Circled moves. `kind` is `next` (the move played next),
 *   `variation` (an alternative in the tree), `better` (a review's suggestion), `reply` (what punishes a move) or
 *   `prepared` (a move of the repertoire).
 * @property {{ move: string, owner: Colour }[]} [threats] The cells with which `owner` would complete six in a turn.
 * @property {string[]} [book] The book's moves.
 * @property {string[]} [six] The winning line of Connect6, from one end to the other.
 * @property {Annotation[]} [marks] The user's own marks and arrows.
 */

/** @typedef {{ clientX: number, clientY: number }} Pointer */

/** Scenes with the same layout have every cell in the same place, under the same name. @param {Scene} scene */
const layoutOf = ({ game, size, coordinates, orientation }) =>
  [game, size, coordinates, orientation?.turns ?? 0, orientation?.mirrored ?? false].join();

export class Board {
  #coordinates = new Coordinates();
  #discs = new Discs();
  #overlays = new Overlays();
  #cursor = new Layer();
  #sketch = new Layer();
  #grid = svg("g");
  #content = svg("svg", { x: FRAME.margin, y: FRAME.margin, width: FRAME.opening, height: FRAME.opening });
  /** @type {Viewport} */
  #viewport = { corner: [0, 0], span: 0 };
  /** @type {{ zoom: number, anchor: Point } | null} What a gesture has asked for since the last `draw`. */
  #request = null;
  #hasGuides = false;
  /** @type {Scene} */
  scene = { game: "reversi", size: 0, cells: "" };
  /** The cell that the pointer or the keyboard is on, or -1. */
  cursorCell = -1;

  /** @param {Element} parent */
  constructor(parent) {
    const layers = [this.#discs, this.#cursor, this.#overlays, this.#sketch];
    this.#content.append(this.#grid, ...layers.map((layer) => layer.element));
    const parts = [...frameParts(), this.#coordinates.element, this.#content];
    this.element = svg("svg", { class: "board", role: "img", viewBox: `0 0 ${FRAME.side} ${FRAME.side}` }, ...parts);
    parent.append(this.element);
  }

  get zoom() {
    return clamp(this.scene.zoom ?? 1, 1, MAX_ZOOM);
  }

  /** A cell's side on the screen, in pixels. */
  get cellPixels() {
    return this.#opening().side / this.#viewport.span;
  }

  /** The cell in the middle of the view, or -1 before the first `draw`. */
  get middleCell() {
    return this.scene.size ? cellUnder(this.scene, this.#viewport, [0.5, 0.5]) : -1;
  }

  /** @param {Scene} scene */
  draw(scene) {
    const before = this.scene;
    this.scene = scene;
    if (scene.game !== before.game || scene.size !== before.size) this.cursorCell = -1;
    if (layoutOf(scene) !== layoutOf(before)) this.#build();
    this.#follow(before);
    this.#discs.draw(scene);
    this.#overlays.draw(scene);
    this.moveCursor(this.cursorCell, this.#hasGuides);
  }

  /**
   * @param {number} cell -1 hides the cursor.
   * @param {boolean} hasGuides Whether to outline the cell, and light up its row and column.
   */
  moveCursor(cell, hasGuides = false) {
    const { scene } = this;
    [this.cursorCell, this.#hasGuides] = [cell, hasGuides];
    const ghost = cell >= 0 && scene.legal?.includes(moveAt(scene, cell)) && scene.turn;
    this.#coordinates.highlight(cell >= 0 && hasGuides ? placeOf(scene, cell) : null);
    this.#cursor.draw(cell < 0 ? [] : [{ cell, ghost, hasGuides }], () => {
      const [[x, y], side] = [centreOf(scene, cell), scene.size * UNIT];
      return svg(
        "g",
        { class: "cursor", transform: `translate(${x} ${y})` },
        hasGuides && svg("path", { class: "guides", d: `M${-x} 0H-50M50 0H${side - x}M0 ${-y}V-50M0 50V${side - y}` }),
        ghost && svg("circle", { class: `ghost ${ghost}`, r: 43 }),
        hasGuides && svg("rect", { x: -50, y: -50, width: 100, height: 100, rx: 12 }),
      );
    });
  }

  /** Shows the mark that the user is drawing, or none. @param {Annotation | null} annotation */
  sketch(annotation) {
    this.#sketch.draw(annotation ? [annotation] : [], (item) =>
      svg("g", { class: "sketch" }, annotationShape(this.scene, item)),
    );
  }

  /** The cell under a pointer, or -1. @param {Pointer} pointer */
  cellAt(pointer) {
    return this.scene.size ? cellUnder(this.scene, this.#viewport, this.#pointAt(pointer)) : -1;
  }

  /** Drags a zoomed board, and tells whether it moved. @param {Point} pixels */
  pan(pixels) {
    const { side } = this.#opening();
    return this.#show(panned(this.scene.size, this.#viewport, [pixels[0] / side, pixels[1] / side]));
  }

  /** Pans to these cells if any is out of view. @param {number[]} cells */
  reveal(cells) {
    const places = cells.map((cell) => placeOf(this.scene, cell));
    if (!shows(this.#viewport, places)) this.#show(centredOn(this.scene.size, this.#viewport, places));
  }

  /**
   * The zoom that a gesture asks for. If the next scene has a new zoom, the point under the gesture stays still.
   * @param {number} ratio
   * @param {Pointer} pointer
   */
  requestZoom(ratio, pointer) {
    const zoom = clamp((this.#request?.zoom ?? this.zoom) * ratio, 1, MAX_ZOOM);
    this.#request = zoom === this.zoom ? null : { zoom, anchor: this.#pointAt(pointer) };
    return zoom;
  }

  #build() {
    const { game, size } = this.scene;
    this.element.setAttribute("class", `board ${game}`);
    this.element.setAttribute("aria-label", boardName(this.scene));
    this.#grid.replaceChildren(...gridParts(game, size));
    this.#coordinates.build(this.scene);
    this.#discs.build(this.scene);
    for (const layer of [this.#overlays, this.#cursor, this.#sketch]) layer.clear();
    this.#viewport = { corner: [0, 0], span: 0 };
    this.#show({ corner: [0, 0], span: size });
  }

  /** Takes the scene's zoom, and keeps new moves and hints in view. @param {Scene} before */
  #follow(before) {
    const { scene, zoom } = this;
    const { size, last = [], hints = [] } = scene;
    const cellsOf = (/** @type {string[]} */ moves) =>
      moves.map((move) => cellOf(scene, move)).filter(Number.isInteger);
    const anchor = this.#request?.anchor;
    this.#request = null;
    if (size / zoom !== this.#viewport.span) {
      const viewport = zoomed(size, this.#viewport, zoom, anchor ?? [0.5, 0.5]);
      const places = cellsOf(last).map((cell) => placeOf(scene, cell));
      const startsOnLast = !anchor && this.#viewport.span === size;
      this.#show(startsOnLast ? centredOn(size, viewport, places) : viewport);
      if (!anchor) this.reveal(cellsOf(last));
    }
    if (String(last) !== String(before.last ?? [])) this.reveal(cellsOf(last));
    if (String(hints) !== String(before.hints ?? [])) this.reveal(cellsOf(hints));
  }

  /** Tells whether that is a change. @param {Viewport} viewport */
  #show(viewport) {
    const { corner, span } = viewport;
    if (span === this.#viewport.span && String(corner) === String(this.#viewport.corner)) return false;
    this.#viewport = viewport;
    this.#content.setAttribute("viewBox", [...corner, span, span].map((cells) => cells * UNIT).join(" "));
    this.element.classList.toggle("zoomed", span < this.scene.size);
    this.#coordinates.slide(viewport);
    return true;
  }

  /** The frame's opening on the screen. */
  #opening() {
    const { left, top, width } = this.element.getBoundingClientRect();
    const scale = width / FRAME.side;
    return { corner: [left + FRAME.margin * scale, top + FRAME.margin * scale], side: FRAME.opening * scale };
  }

  /** A pointer's place, from 0 to 1 across the opening. @param {Pointer} pointer */
  #pointAt({ clientX, clientY }) {
    const { corner, side } = this.#opening();
    return pointOf((axis) => ([clientX, clientY][axis] - corner[axis]) / side);
  }
}
