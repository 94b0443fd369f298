// A small card over the page, for the site's own news: a download's progress, its failure, or an update.

/** @import { Transfer } from "./loader.js" */
import { describe } from "./loader.js";
import { ENGINE_FILES } from "./release.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {HTMLElement} card */
function place(card) {
  const stack = document.getElementById("site-banners") ?? element("div", { id: "site-banners" });
  if (!stack.isConnected) document.body.append(stack);
  if (!card.isConnected) stack.append(card);
}

/** A message with buttons, of which the last is the main one. */
export class Question {
  #title = element("b", {});
  #detail = element("small", {});
  #card;

  /**
   * @param {"failure" | "update"} kind
   * @param {Record<string, () => void>} answers By the button's text.
   */
  constructor(kind, answers) {
    const buttons = Object.entries(answers).map(([text, onclick]) => element("button", { onclick }, text));
    buttons.at(-1)?.classList.add("primary");
    const role = kind === "failure" ? "alert" : "status";
    const parts = [element("p", {}, this.#title, this.#detail), element("div", {}, ...buttons)];
    this.#card = element("div", { className: `site-banner site-${kind}`, role }, ...parts);
  }

  /**
   * @param {string} title
   * @param {string} detail
   */
  show(title, detail) {
    // A screen reader would repeat text that is set again.
    if (this.#title.textContent !== title) this.#title.textContent = title;
    if (this.#detail.textContent !== detail) this.#detail.textContent = detail;
    place(this.#card);
  }

  hide() {
    this.#card.remove();
  }
}

/**
 * Makes the function that shows the downloads that the engine waits for.
 * @param {Record<string, () => void>} answers The buttons under a failure.
 * @returns {(transfers: Transfer[]) => void}
 */
export function downloadsView(answers) {
  const failure = new Question("failure", answers);
  const [title, amount, bar] = [element("b", {}), element("small", {}), element("progress", {})];
  const card = element("div", { className: "site-banner site-loading" }, title, amount, bar);
  const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(bar.max < 1e5 ? 2 : 1);
  return (transfers) => {
    const failed = transfers.find(({ error }) => error);
    if (failed?.error) failure.show(`Could not download ${describe(failed.name)}`, failed.error.message);
    else failure.hide();
    if (failed || !transfers.length) return card.remove();
    const [{ name, received }] = transfers;
    bar.ariaLabel = title.textContent = `Loading ${describe(name)}`;
    Object.assign(bar, { max: ENGINE_FILES[name].bytes, value: received });
    amount.textContent = `${megabytes(received)} / ${megabytes(bar.max)} MB`;
    place(card);
  };
}
