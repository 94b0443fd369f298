// What a scene puts on the cells: scores, rings, hints, badges and the like.

/** @import { Scene } from "./board.js" */
import { svg } from "../base/dom.js";
import { GLYPHS, cellOf } from "../base/notation.js";
import { annotationShape } from "./annotations.js";
import { centreOf, clamp } from "./geometry.js";
import { Layer } from "./layer.js";

const STAR = "M0 -30L8 -10L29 -9L12 5L18 25L0 13L-18 25L-12 5L-29 -9L-8 -10z";
const CROSSHAIRS = "M0 -60v22M0 60v-22M-60 0h22M60 0h-22";

/**
 * An SVG group whose origin is the centre of a move's cell. It is empty for a pass.
 * @param {Scene} scene
 * @param {string} move
 * @param {string} kind The group's CSS classes.
 * @param {(Element | false)[]} shapes
 */
function groupAt(scene, move, kind, ...shapes) {
  const cell = cellOf(scene, move);
  if (Number.isNaN(cell)) return svg("g");
  return svg("g", { class: kind, "data-move": move, transform: `translate(${centreOf(scene, cell)})` }, ...shapes);
}

/** @param {Scene} scene */
const labelRadius = ({ game, size }) => (game === "reversi" && size <= 12 ? 39 : 47);

/**
 * A circle for an estimate, or a square for a proved score.
 * @param {number} r
 * @param {boolean} isSquare
 * @param {string} [kind]
 */
function outline(r, isSquare, kind) {
  const half = r - 1;
  const square = { x: -half, y: -half, width: 2 * half, height: 2 * half, rx: r / 4 };
  return isSquare ? svg("rect", { class: kind, ...square }) : svg("circle", { class: kind, r });
}

/**
 * A score, or a dot for a move without one.
 * @param {Scene} scene
 * @param {NonNullable<Scene["labels"]>[number]} label
 */
function labelShape(scene, { move, text, grade, proved = false }) {
  if (!text) return groupAt(scene, move, `label ${grade}`, svg("circle", { r: clamp(scene.size * 1.25, 12, 25) }));
  const r = labelRadius(scene);
  // The text's width in digits.
  const width = text.length + Number(/[%W]/.test(text)) * 0.7 - Number(text.includes(".")) * 0.4;
  const words = svg("text", { "font-size": Math.min(r > 40 ? 52 : 32, (r * 2.5) / width) }, text);
  return groupAt(scene, move, `label ${grade}${proved ? " proved" : ""}`, outline(r, proved), words);
}

/**
 * @param {Scene} scene
 * @param {{ move: string, kind: string, isSquare: boolean }} ring
 */
function ringShape(scene, { move, kind, isSquare }) {
  const r = labelRadius(scene) + 6;
  const halo = (kind === "better" || kind === "reply") && outline(r, isSquare, "halo");
  const crosshairs = kind === "reply" && svg("path", { d: CROSSHAIRS });
  return groupAt(scene, move, `ring ${kind}`, halo, outline(r, isSquare), crosshairs);
}

export class Overlays {
  /** From the bottom up. */
  #layers = {
    ghosts: new Layer(),
    labels: new Layer(),
    rings: new Layer(),
    book: new Layer(),
    last: new Layer(),
    threats: new Layer(),
    six: new Layer(),
    hints: new Layer(),
    marks: new Layer(),
    badges: new Layer(),
  };
  element = svg("g", { class: "marks" }, ...Object.values(this.#layers).map((layer) => layer.element));

  clear() {
    for (const layer of Object.values(this.#layers)) layer.clear();
  }

  /** @param {Scene} scene */
  draw(scene) {
    const { ghosts = [], labels = [], rings = [], book = [], last = [], threats = [], six = [] } = scene;
    const { hints = [], marks = [], badges = [] } = scene;
    const layers = this.#layers;
    const at = groupAt.bind(null, scene);
    const numbered = new Set(ghosts.filter(({ text }) => text).map(({ move }) => move));
    const uncovered = labels.filter(({ move }) => !numbered.has(move));
    const squared = new Set(uncovered.filter(({ text, proved }) => text && proved).map(({ move }) => move));
    const written = new Set([...numbered, ...labels.filter(({ text }) => text).map(({ move }) => move)]);

    layers.ghosts.draw(ghosts, ({ move, colour, text = "" }) =>
      at(move, `planned ${colour}`, svg("circle", { r: 42 }), svg("text", {}, text)),
    );
    layers.labels.draw(uncovered, (label) => labelShape(scene, label));
    layers.rings.draw(
      rings.map((ring) => ({ ...ring, isSquare: squared.has(ring.move) })),
      (ring) => ringShape(scene, ring),
    );
    layers.book.draw(book, (move) => at(move, "book", svg("path", { d: "M-44 -48h14v21l-7 -6l-7 6z" })));
    layers.last.draw(last, (move) => at(move, "last", svg("circle", { r: clamp(scene.size, 8, 18) })));
    layers.threats.draw(
      threats.map((threat) => ({ ...threat, isAside: written.has(threat.move) })),
      ({ move, owner, isAside }) => {
        const transform = isAside && "translate(-38 -36) scale(.7)";
        return at(move, `threat ${owner}`, svg("path", { d: "M0 -30L30 22H-30z", transform }));
      },
    );
    layers.six.draw(six.length ? [[six[0], six[six.length - 1]]] : [], (ends) =>
      svg("path", { class: "six", d: `M${ends.map((move) => centreOf(scene, cellOf(scene, move))).join("L")}` }),
    );
    layers.hints.draw(hints, (move) => {
      const pulse = svg("circle", { class: "pulse", r: 44 });
      return at(move, "hinted", pulse, svg("circle", { r: 44 }), svg("path", { d: STAR }));
    });
    layers.marks.draw(marks, (mark) => annotationShape(scene, mark));
    layers.badges.draw(
      badges.flatMap(({ move, mark }) => (mark ? { move, mark } : [])),
      ({ move, mark }) => {
        const scale = clamp(scene.size / 9, 1, 1.9);
        const transform = `translate(${22 + 9 * scale} ${-22 - 9 * scale}) scale(${scale})`;
        const badge = svg("g", { transform }, svg("circle", { r: 17 }), svg("text", {}, GLYPHS[mark]));
        return at(move, `badge ${mark}`, badge);
      },
    );
  }
}
