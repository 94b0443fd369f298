// The SVG board of either game. It draws a `Scene`, and knows no rules.

/** @import { Colour, GameKind, Mark } from "../base/types.js" */
import { svg } from "../base/dom.js";
import { GLYPHS, boardName, cellOf, columnName, rowName } from "../base/notation.js";

/** A cell's side in SVG units. */
const UNIT = 100;
/** @type {Record<string, string>} */
const DISC_CLASSES = { X: "disc black", O: "disc white", "-": "disc" };

/**
 * What is drawn on the board.
 * @typedef {object} Scene
 * @property {GameKind} game
 * @property {number} size
 * @property {string} cells `X` (black), `O` (white) or `-` (empty) for each cell, row by row.
 * @property {Colour | null} [turn] The colour of the faint disc under the cursor.
 * @property {string[]} [legal] The legal moves. The cursor shows a faint disc only on these.
 * @property {string[]} [last] The moves of the last turn.
 * @property {{ move: string, mark?: Mark | null }[]} [badges] Moves to tag with a review's `?!`, `?` or `??`.
 * @property {{ move: string, text: string, grade: string }[]} [labels] Scores. `grade` holds CSS classes.
 * @property {{ move: string, colour: Colour | null, text?: string }[]} [ghosts] Faint discs for moves not yet played.
 * @property {{ move: string, kind: string }[]} [rings] Circled moves. `kind` is `next` (the move played next),
 *   `variation` (an alternative in the tree) or `better` (a review's suggestion).
 * @property {{ move: string, owner: Colour }[]} [threats] The cells with which `owner` would complete six in a turn.
 * @property {string[]} [book] The book's moves.
 * @property {string[]} [six] The winning line of Connect6, from one end to the other.
 */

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

/**
 * The empty board: its frame, grid, star points and coordinates.
 * @param {GameKind} game
 * @param {number} size
 * @param {number} margin The frame's width in SVG units.
 */
function emptyBoard(game, size, margin) {
  const side = size * UNIT;
  const indexes = [...Array(size).keys()];
  const inset = game === "reversi" ? 0 : UNIT / 2;
  const offsets = indexes.map((index) => index * UNIT + inset).filter(Boolean);
  const grid = offsets.map((at) => `M${inset} ${at}H${side - inset}M${at} ${inset}V${side - inset}`).join("");
  const outer = side + 2 * margin;
  const labelOffset = game === "reversi" ? -margin / 2 : -margin * 0.4;
  const names = indexes.flatMap((index) => [
    svg("text", { x: (index + 0.5) * UNIT, y: labelOffset }, columnName(game, index)),
    svg("text", { x: labelOffset, y: (index + 0.5) * UNIT }, rowName(game, index)),
  ]);
  const stars = starOffsets(game, size).flatMap((x, _, all) => all.map((y) => ({ cx: x * UNIT, cy: y * UNIT })));
  return [
    svg(
      "defs",
      {},
      gradient("black-disc", 0.8, ["#4b5157", "#1b1e21", "#08090a"]),
      gradient("white-disc", 0.85, ["#fff", "#f4f3ee", "#cfcec6"]),
      gradient("felt", 1, ["#279468", "#17704d"]),
      gradient("wood", 1.1, ["#efcf94", "#d7a95f"]),
    ),
    svg("rect", { class: "frame", x: -margin, y: -margin, width: outer, height: outer, rx: outer / 55 }),
    game === "reversi" && svg("rect", { class: "felt", width: side, height: side, rx: 5 }),
    svg("path", { class: "grid", d: grid }),
    ...stars.map((star) => svg("circle", { class: "star", ...star, r: game === "reversi" ? 5.5 : 10 })),
    svg("g", { class: "names", "font-size": margin * 0.54 }, ...names),
  ].flatMap((part) => part || []);
}

export class Board {
  /** @type {SVGCircleElement[]} */
  #discs = [];
  #shadows = svg("path", { class: "shadows", transform: "translate(1 4)" });
  #marks = svg("g", { class: "marks" });
  #cursor = svg("g", { class: "cursor" });
  #margin = 0;
  /** @type {Scene} */
  scene = { game: "reversi", size: 0, cells: "" };
  /** The cell that the pointer or the keyboard is on, or -1. */
  cursorCell = -1;

  /** @param {Element} parent */
  constructor(parent) {
    this.element = svg("svg", { role: "img" });
    parent.append(this.element);
  }

  /** @param {Scene} scene */
  draw(scene) {
    const isNew = scene.game !== this.scene.game || scene.size !== this.scene.size;
    const before = isNew ? "" : this.scene.cells;
    this.scene = scene;
    if (isNew) this.#build();
    [...scene.cells].forEach((letter, cell) => {
      if (letter === before[cell]) return;
      const flips = letter !== "-" && "XO".includes(before[cell] ?? "-");
      this.#discs[cell].setAttribute("class", DISC_CLASSES[letter] + (flips ? " flipped" : ""));
    });
    const taken = [...scene.cells].flatMap((letter, cell) => (letter === "-" ? [] : `M${this.#centre(cell)}h0`));
    this.#shadows.setAttribute("d", taken.join(""));
    this.#marks.replaceChildren(...this.#underlay(), ...this.#overlay());
    this.moveCursor(isNew ? -1 : this.cursorCell);
  }

  /** @param {number} cell -1 hides the cursor. */
  moveCursor(cell) {
    this.cursorCell = cell;
    this.#cursor.replaceChildren();
    if (cell < 0) return;
    const { legal = [], turn } = this.scene;
    const isLegal = legal.some((move) => cellOf(this.scene, move) === cell);
    const frame = svg("rect", { x: -47, y: -47, width: 94, height: 94, rx: 12 });
    this.#cursor.append(this.#groupAt(cell, "", isLegal && svg("circle", { class: `ghost ${turn}`, r: 43 }), frame));
  }

  /**
   * The cell under a pointer, or -1.
   * @param {MouseEvent} event
   */
  cellAt(event) {
    const { size } = this.scene;
    const { left, top, width } = this.element.getBoundingClientRect();
    const scale = (size * UNIT + 2 * this.#margin) / width;
    const offsets = [event.clientX - left, event.clientY - top];
    const [column, row] = offsets.map((offset) => Math.floor((offset * scale - this.#margin) / UNIT));
    return Math.min(column, row) < 0 || Math.max(column, row) >= size ? -1 : row * size + column;
  }

  #build() {
    const { game, size } = this.scene;
    const margin = (this.#margin = Math.max(game === "reversi" ? 0 : 40, Math.min(size * 4.4, 84)));
    const outer = size * UNIT + 2 * margin;
    const r = game === "reversi" ? 42 : 47;
    this.#shadows.setAttribute("stroke-width", String(2 * r + 2));
    this.#discs = [...Array(size * size).keys()].map((cell) => {
      const [cx, cy] = this.#centre(cell);
      return svg("circle", { cx, cy, r });
    });
    this.element.setAttribute("class", `board ${game}`);
    this.element.setAttribute("aria-label", boardName(this.scene));
    this.element.setAttribute("viewBox", `${-margin} ${-margin} ${outer} ${outer}`);
    const discs = svg("g", { class: "discs" }, ...this.#discs);
    this.element.replaceChildren(...emptyBoard(game, size, margin), this.#shadows, discs, this.#cursor, this.#marks);
  }

  /** @param {number} cell */
  #centre(cell) {
    return [cell % this.scene.size, Math.floor(cell / this.scene.size)].map((index) => (index + 0.5) * UNIT);
  }

  /**
   * An SVG group whose origin is the centre of a cell.
   * @param {number | string} place A cell or a move.
   * @param {string} kind The group's CSS classes.
   * @param {(Element | false)[]} shapes
   */
  #groupAt(place, kind, ...shapes) {
    const [move, cell] = typeof place === "string" ? [place, cellOf(this.scene, place)] : [undefined, place];
    return svg("g", { class: kind, "data-move": move, transform: `translate(${this.#centre(cell)})` }, ...shapes);
  }

  #underlay() {
    const { ghosts = [], labels = [], rings = [], book = [] } = this.scene;
    const radius = this.scene.game === "reversi" ? 38 : 46;
    return [
      ...ghosts.map(({ move, colour, text = "" }) =>
        this.#groupAt(move, `planned ${colour}`, svg("circle", { r: 42 }), svg("text", {}, text)),
      ),
      ...labels.map(({ move, text, grade }) => {
        const width = text.length + Number(/[%W]/.test(text)) * 0.7;
        const words = svg("text", { "font-size": Math.min(radius * 0.95, (radius * 2.9) / width) }, text);
        return this.#groupAt(move, `label ${grade}`, svg("circle", { r: text ? radius : 9 }), words);
      }),
      ...rings.map(({ move, kind }) => this.#groupAt(move, `ring ${kind}`, svg("circle", { r: radius + 5 }))),
      ...book.map((move) => this.#groupAt(move, "book", svg("path", { d: "M-44 -48h14v21l-7 -6l-7 6z" }))),
    ];
  }

  #overlay() {
    const { game, last = [], badges = [], threats = [], six = [], labels = [] } = this.scene;
    const ends = [...six.slice(0, 1), ...six.slice(-1)].map((move) => this.#centre(cellOf(this.scene, move)));
    return [
      ...last.map((move) => this.#groupAt(move, "last", svg("circle", { r: game === "reversi" ? 8 : 14 }))),
      ...threats.map(({ move, owner }) => {
        const toCorner = labels.some((label) => label.move === move) ? "translate(-38 -36) scale(.7)" : undefined;
        return this.#groupAt(move, `threat ${owner}`, svg("path", { d: "M0 -30L30 22H-30z", transform: toCorner }));
      }),
      ...badges.flatMap(({ move, mark }) => {
        if (!mark) return [];
        const transform = `translate(31 -31) scale(${Math.min(1.8, Math.max(1, this.scene.size / 10))})`;
        const badge = svg("g", { transform }, svg("circle", { r: 17 }), svg("text", {}, GLYPHS[mark]));
        return this.#groupAt(move, `badge ${mark}`, badge);
      }),
      ...(ends.length ? [svg("path", { class: "six", d: `M${ends.join("L")}` })] : []),
    ];
  }
}
