// The score graph: Black's lead after each turn, dark above the middle and light below it.

/** @import { GameKind, TreeNode } from "../base/types.js" */
import { svg } from "../base/dom.js";

const PADDING = { left: 40, right: 8, top: 8, bottom: 18 };
/** The x axis spans at least this number of turns, so that a short game is not stretched over the whole width. */
const MIN_TURNS = 10;

export class Graph {
  /** @type {{ game: GameKind, turns: TreeNode[], current: TreeNode } | null} */
  #shown = null;

  /**
   * @param {HTMLElement} element
   * @param {(node: TreeNode) => void} pick
   */
  constructor(element, pick) {
    this.element = element;
    const onPointer = (/** @type {PointerEvent} */ event) => {
      if (!this.#shown || !event.buttons) return;
      const { turns, current } = this.#shown;
      const offset = event.clientX - element.getBoundingClientRect().left - PADDING.left;
      const node = turns[Math.max(0, Math.min(turns.length - 1, Math.round(offset / this.#step())))];
      if (node !== current) pick(node);
    };
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
      onPointer(event);
    });
    element.addEventListener("pointermove", onPointer);
    new ResizeObserver(() => this.#paint()).observe(element);
  }

  /**
   * @param {GameKind} game
   * @param {TreeNode[]} line
   * @param {TreeNode} current
   */
  draw(game, line, current) {
    this.#shown = { game, current, turns: line.filter((node, at) => line[at + 1]?.number !== node.number) };
    this.#paint();
  }

  /** The pixels from one turn to the next. */
  #step() {
    const width = this.element.clientWidth - PADDING.left - PADDING.right;
    return width / Math.max(MIN_TURNS, (this.#shown?.turns.length ?? 0) - 1);
  }

  #paint() {
    if (!this.#shown || !this.element.clientWidth) return;
    const { game, turns, current } = this.#shown;
    const width = this.element.clientWidth - PADDING.left - PADDING.right;
    const height = this.element.clientHeight - PADDING.top - PADDING.bottom;
    const [middle, step] = [height / 2, this.#step()];
    const scored = turns.filter(({ lead }) => lead !== undefined);
    const maxLead = Math.max(1, ...scored.map(({ lead = 0 }) => Math.abs(lead)));
    const range = game === "reversi" ? Math.ceil(maxLead / 8) * 8 : 50;
    const place = (/** @type {TreeNode} */ { number, lead = 0 }) => [number * step, middle - (middle * lead) / range];
    const points = scored.map(place).join(" ");
    const [first, last] = [scored[0], scored.at(-1)].map((node) => [(node?.number ?? 0) * step, middle]);
    const area = `${first} ${points} ${last}`;
    const scale = game === "reversi" ? [`B ${range}`, "0", `W ${range}`] : ["B win", "50%", "W win"];
    // Label every 5th, 10th, 15th… turn, whichever first puts the labels 45 (5 × 9) pixels apart.
    const tickInterval = 5 * Math.ceil(9 / step);
    const ticks = turns.filter(({ number }) => number % tickInterval === 0);
    const dots = scored.flatMap((node) => {
      const [cx, cy] = place(node);
      const { mark, turning_point } = node.judgement ?? {};
      return [
        turning_point && svg("circle", { class: "turning", cx, cy, r: 8 }),
        mark && svg("circle", { class: `dot ${mark}`, cx, cy, r: 4 }),
      ];
    });
    const plot = svg(
      "g",
      { transform: `translate(${PADDING.left} ${PADDING.top})` },
      svg("clipPath", { id: "upper-half" }, svg("rect", { width, height: middle })),
      svg("rect", { class: "plot", width, height, rx: 6 }),
      svg("polygon", { class: "white", points: area }),
      svg("polygon", { class: "black", points: area, "clip-path": "url(#upper-half)" }),
      svg("path", { class: "axis", d: `M0 ${middle}H${width}` }),
      svg("polyline", { points }),
      svg("path", { class: "now", d: `M${current.number * step} -3V${height + 3}` }),
      ...dots,
      ...scale.map((text, at) => svg("text", { class: "scale", x: -6, y: 4 + at * (middle - 4) }, text)),
      ...ticks.map(({ number }) => svg("text", { x: number * step, y: height + 11 }, String(number))),
    );
    this.element.replaceChildren(svg("svg", { role: "img", "aria-label": "Black's lead after each move" }, plot));
  }
}
