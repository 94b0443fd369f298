// The score graph: Black's lead after each turn, dark above the middle and light below it.

/** @import { Kind, Node } from "./types.js" */
import { svg } from "./dom.js";

const PADDING = { left: 40, right: 8, top: 8, bottom: 18 };
/** A short line is not stretched over the whole width. */
const LEAST_TURNS = 10;

export class Graph {
  /** @type {{ game: Kind, turns: Node[], current: Node } | null} */
  #shown = null;

  /**
   * @param {HTMLElement} element
   * @param {(node: Node) => void} pick
   */
  constructor(element, pick) {
    this.element = element;
    const point = (/** @type {PointerEvent} */ event) => {
      if (!this.#shown || !event.buttons) return;
      const { turns, current } = this.#shown;
      const offset = event.clientX - element.getBoundingClientRect().left - PADDING.left;
      const node = turns[Math.max(0, Math.min(turns.length - 1, Math.round(offset / this.#step())))];
      if (node !== current) pick(node);
    };
    element.addEventListener("pointerdown", (event) => {
      element.setPointerCapture(event.pointerId);
      point(event);
    });
    element.addEventListener("pointermove", point);
    new ResizeObserver(() => this.#paint()).observe(element);
  }

  /**
   * @param {Kind} game
   * @param {Node[]} line
   * @param {Node} current
   */
  draw(game, line, current) {
    this.#shown = { game, current, turns: line.filter((node, at) => line[at + 1]?.number !== node.number) };
    this.#paint();
  }

  /** The pixels from one turn to the next. */
  #step() {
    const width = this.element.clientWidth - PADDING.left - PADDING.right;
    return width / Math.max(LEAST_TURNS, (this.#shown?.turns.length ?? 0) - 1);
  }

  #paint() {
    if (!this.#shown || !this.element.clientWidth) return;
    const { game, turns, current } = this.#shown;
    const width = this.element.clientWidth - PADDING.left - PADDING.right;
    const height = this.element.clientHeight - PADDING.top - PADDING.bottom;
    const [middle, step] = [height / 2, this.#step()];
    const known = turns.filter(({ lead }) => lead !== undefined);
    const most = Math.max(1, ...known.map(({ lead = 0 }) => Math.abs(lead)));
    const range = game === "reversi" ? Math.ceil(most / 8) * 8 : 50;
    const place = (/** @type {Node} */ { number, lead = 0 }) => [number * step, middle - (middle * lead) / range];
    const points = known.map(place).join(" ");
    const [first, last] = [known[0], known.at(-1)].map((node) => [(node?.number ?? 0) * step, middle]);
    const area = `${first} ${points} ${last}`;
    const scale = game === "reversi" ? [`B ${range}`, "0", `W ${range}`] : ["B win", "50%", "W win"];
    const every = 5 * Math.ceil(9 / step);
    const ticks = turns.filter(({ number }) => number % every === 0);
    const dots = known.flatMap((node) => {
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
