// The discs or stones: one circle for each cell, in the order of the cells however the board is turned.

/** @import { Scene } from "./board.js" */
import { svg } from "../base/dom.js";
import { centreOf } from "./geometry.js";

/** @type {Record<string, string>} */
const CLASSES = { X: "disc black", O: "disc white", "-": "disc" };

export class Discs {
  #shadows = svg("path", { class: "shadows", transform: "translate(1 4)" });
  #circles = svg("g", { class: "discs" });
  #cells = "";
  element = svg("g", {}, this.#shadows, this.#circles);

  /** @param {Scene} scene */
  build(scene) {
    const r = scene.game === "reversi" ? 42 : 47;
    const circles = [...Array(scene.size ** 2).keys()].map((cell) => {
      const [cx, cy] = centreOf(scene, cell);
      return svg("circle", { cx, cy, r });
    });
    this.#shadows.setAttribute("stroke-width", String(2 * r + 2));
    this.#circles.replaceChildren(...circles);
    this.#cells = "";
  }

  /** @param {Scene} scene */
  draw(scene) {
    const before = this.#cells;
    if (scene.cells === before) return;
    this.#cells = scene.cells;
    const letters = [...scene.cells];
    letters.forEach((letter, cell) => {
      if (letter === before[cell]) return;
      const flips = scene.game === "reversi" && letter !== "-" && "XO".includes(before[cell] ?? "-");
      this.#circles.children[cell].setAttribute("class", CLASSES[letter] + (flips ? " flipped" : ""));
    });
    const taken = letters.flatMap((letter, cell) => (letter === "-" ? [] : `M${centreOf(scene, cell)}h0`));
    this.#shadows.setAttribute("d", taken.join(""));
  }
}
