// An SVG group that keeps the element of each item that has not changed, so that its animation goes on.

import { svg } from "../base/dom.js";

export class Layer {
  element = svg("g");
  /** @type {Map<string, Element>} */
  #shown = new Map();

  clear() {
    this.#shown.clear();
    this.element.replaceChildren();
  }

  /**
   * @template T
   * @param {T[]} items Plain data: all that `make` depends on until the next `clear`.
   * @param {(item: T) => Element} make
   */
  draw(items, make) {
    const wanted = new Map(items.map((item) => [JSON.stringify(item), item]));
    for (const [key, element] of this.#shown) {
      if (wanted.has(key)) continue;
      element.remove();
      this.#shown.delete(key);
    }
    for (const [key, item] of wanted) {
      if (!this.#shown.has(key)) this.#shown.set(key, this.element.appendChild(make(item)));
    }
  }
}
