// The evaluation bar: Black's share of it grows with Black's lead, from the bottom or from the left.

/** @import { GameKind } from "../base/types.js" */
import { html } from "../base/dom.js";
import { clamp } from "./geometry.js";

/**
 * @typedef {object} Evaluation
 * @property {GameKind} game
 * @property {number} size
 * @property {number} [lead] Black's. It is missing while there is no score.
 * @property {boolean} [proved]
 * @property {string} text The score in words.
 */

/** The least that an estimate leaves to either side. Only a proof fills the bar. */
const MIN_SHARE = 0.04;

/**
 * Black's share of the bar, from 0 to 1.
 * @param {Omit<Evaluation, "text">} evaluation
 */
export function blackShare({ game, size, lead = 0, proved }) {
  if (proved) return (1 + Math.sign(lead)) / 2;
  // The first discs of a lead matter most. Seven eighths of the bar take 16 discs on 8×8, and 63 on 20×20.
  const advantage = game === "reversi" ? Math.tanh(lead / (16 * (size / 8) ** 1.5)) : lead / 50;
  return clamp((1 + advantage) / 2, MIN_SHARE, 1 - MIN_SHARE);
}

export class EvaluationBar {
  #share = html("div", { class: "share" });
  #value = html("span", { class: "value" });
  #track = html("div", { class: "track" }, this.#share, this.#value);
  #shown = "";

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    element.classList.add("evaluation-bar");
    element.setAttribute("role", "meter");
    if (!element.hasAttribute("aria-label")) element.setAttribute("aria-label", "Black's lead");
    element.setAttribute("aria-valuemin", "0");
    element.setAttribute("aria-valuemax", "100");
    element.replaceChildren(this.#track);
    this.draw({ game: "reversi", size: 0, text: "" });
  }

  /** @param {Evaluation} evaluation */
  draw(evaluation) {
    const { game, size, lead, text } = evaluation;
    const key = JSON.stringify(evaluation);
    if (key === this.#shown) return;
    const isSameBoard = this.#track.dataset.board === `${game} ${size}`;
    this.#shown = key;
    this.#track.dataset.board = `${game} ${size}`;
    const isScored = lead !== undefined;
    const proved = isScored && Boolean(evaluation.proved);
    const share = isScored ? blackShare(evaluation) : 0.5;
    // Without a score the bar fades where it is, so that it does not swing to the middle and back at each move.
    if (isScored || !isSameBoard) this.#share.style.setProperty("--share", String(share));
    this.#track.classList.toggle("unscored", !isScored);
    this.#track.classList.toggle("proved", proved);
    this.#value.textContent = isScored ? text : "";
    const words = !isScored ? "No score yet" : proved && !/proved/i.test(text) ? `${text}, proved` : text;
    this.element.setAttribute("aria-valuenow", String(Math.round(share * 100)));
    this.element.setAttribute("aria-valuetext", words);
    this.element.title = words;
  }
}
