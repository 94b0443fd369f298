// The names of the columns and rows. They stay in the frame, and slide along it when the board is panned.

/** @import { Scene } from "./board.js" */
/** @import { Point, Viewport } from "./geometry.js" */
import { columnName, rowName } from "../base/coordinates.js";
import { svg } from "../base/dom.js";
import { cellIn } from "../base/symmetry.js";
import { FRAME } from "./geometry.js";

export class Coordinates {
  element = svg("g", { class: "names" });
  /** @type {SVGGElement[][]} Along the top, and down the left. */
  #edges = [];

  /** @param {Scene} scene */
  build(scene) {
    const { size, orientation } = scene;
    this.#edges = [0, 1].map((axis) =>
      [...Array(size).keys()].map((index) => {
        const cell = cellIn(scene, axis ? [0, index] : [index, 0]);
        const isColumn = (orientation?.turns ?? 0) % 2 === axis;
        const name = isColumn ? columnName(scene, cell % size) : rowName(scene, Math.floor(cell / size));
        return svg("g", {}, svg("rect", { x: -19, y: -19, width: 38, height: 38, rx: 9 }), svg("text", {}, name));
      }),
    );
    this.element.replaceChildren(...this.#edges.flat());
  }

  /** @param {Viewport} viewport */
  slide({ corner, span }) {
    this.#edges.forEach((names, axis) =>
      names.forEach((name, index) => {
        const share = (index + 0.5 - corner[axis]) / span;
        const [along, across] = [FRAME.margin + share * FRAME.opening, FRAME.margin / 2];
        name.setAttribute("transform", `translate(${axis ? [across, along] : [along, across]})`);
        name.setAttribute("display", share < 0 || share > 1 ? "none" : "inline");
      }),
    );
  }

  /** @param {Point | null} place */
  highlight(place) {
    this.#edges.forEach((names, axis) =>
      names.forEach((name, index) => name.classList.toggle("aimed", index === place?.[axis])),
    );
  }
}
