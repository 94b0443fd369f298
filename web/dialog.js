// Dialogs and their controls.

/** @import { Child } from "./dom.js" */
import { button, capitalised, html, iconButton } from "./dom.js";

export class Dialog {
  #problem = html("p", { class: "problem", role: "alert" });

  /**
   * Shows it in place of any other.
   * @param {string} title
   * @param {(dialog: Dialog) => Child[]} content
   */
  constructor(title, content) {
    document.querySelector("dialog")?.remove();
    const head = html(
      "div",
      { class: "head" },
      html("h2", {}, title),
      iconButton("close", "Close", () => this.close()),
    );
    this.element = html("dialog", { "aria-label": title, close: () => this.close() });
    this.element.append(html("div", { class: "sheet" }, head, this.#problem, ...content(this)));
    this.element.addEventListener("mousedown", (event) => event.target === this.element && this.close());
    document.body.append(this.element);
    this.element.showModal();
  }

  close() {
    this.element.close();
    this.element.remove();
  }

  /**
   * Does some work, and then closes. If the work fails, it stays open and says why.
   * @param {() => unknown} work
   */
  async finish(work) {
    if (this.element.ariaBusy) return;
    this.element.ariaBusy = "true";
    try {
      await work();
      this.close();
    } catch (error) {
      this.complain(error);
    }
    this.element.ariaBusy = null;
  }

  /** @param {unknown} error */
  complain(error) {
    this.#problem.textContent = capitalised(error instanceof Error ? error.message : String(error));
    this.#problem.scrollIntoView({ block: "nearest" });
  }

  /**
   * The button that does what the dialog is for.
   * @param {string} text
   * @param {() => unknown} work
   */
  submit(text, work) {
    return button(text, () => this.finish(work), { class: "primary" });
  }
}

/**
 * @param {string} label
 * @param {Element} control
 */
export function field(label, control) {
  return html("label", { class: "field" }, html("span", {}, label), control);
}

/**
 * @param {string[][]} options Each is a value and its text.
 * @param {string} value
 */
export function menu(options, value) {
  return html(
    "select",
    {},
    ...options.map(([name, text]) => html("option", { value: name, selected: name === value }, text)),
  );
}

/**
 * @param {string} text
 * @param {(files: File[]) => unknown} take
 */
export function fileButton(text, take) {
  const input = html("input", { type: "file", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    if (input.files?.length) take([...input.files]);
    input.value = "";
  });
  return html(
    "span",
    {},
    button(text, () => input.click()),
    input,
  );
}
