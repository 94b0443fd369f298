// Dialogs and their controls.

/** @import { Child } from "./dom.js" */
import { button, capitalised, html, iconButton } from "./dom.js";

export class Dialog {
  #error = html("p", { class: "dialog-error", role: "alert" });

  /**
   * Shows a modal dialog, in place of any that is open.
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
    this.element.append(html("div", { class: "sheet" }, head, this.#error, ...content(this)));
    // A press beside the dialog closes it, unless that is the second of the double click that opened it.
    this.element.addEventListener(
      "mousedown",
      ({ target, detail }) => target === this.element && detail < 2 && this.close(),
    );
    document.body.append(this.element);
    this.element.showModal();
  }

  close() {
    this.element.close();
    this.element.remove();
  }

  /**
   * Runs `work`, unless other work is running, and shows its error if it fails.
   * @param {() => unknown} work
   */
  async run(work) {
    if (this.element.ariaBusy) return;
    this.element.ariaBusy = "true";
    this.#error.textContent = "";
    try {
      await work();
    } catch (error) {
      this.showError(error);
    }
    this.element.ariaBusy = null;
  }

  /**
   * Runs `work`, and closes the dialog if it succeeds.
   * @param {() => unknown} work
   */
  runAndClose(work) {
    return this.run(async () => {
      await work();
      this.close();
    });
  }

  /** @param {unknown} error */
  showError(error) {
    this.#error.textContent = capitalised(error instanceof Error ? error.message : String(error));
    this.#error.scrollIntoView({ block: "nearest" });
  }

  /**
   * The dialog's primary button, which runs `work` and closes the dialog.
   * @param {string} text
   * @param {() => unknown} work
   */
  submit(text, work) {
    return button(text, () => this.runAndClose(work), { class: "primary" });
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
 * @param {string} value The value that is selected at first.
 */
export function dropdown(options, value) {
  return html(
    "select",
    {},
    ...options.map(([name, text]) => html("option", { value: name, selected: name === value }, text)),
  );
}

/**
 * A button that opens the browser's file chooser.
 * @param {string} text
 * @param {(files: File[]) => unknown} onFiles
 */
export function fileButton(text, onFiles) {
  const input = html("input", { type: "file", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    if (input.files?.length) onFiles([...input.files]);
    input.value = "";
  });
  return html(
    "span",
    {},
    button(text, () => input.click()),
    input,
  );
}

/**
 * A row of buttons of which one is pressed.
 * @template {string | number} T
 * @param {string} label
 * @param {[T, string][]} options Each is a value and its text.
 * @param {T} value
 * @param {(value: T) => unknown} choose
 */
export function choice(label, options, value, choose) {
  const buttons = options.map(([each, text]) =>
    button(text, () => choose(each), { "aria-pressed": String(each === value) }),
  );
  return buttonField(label, buttons);
}

/**
 * @param {string} label
 * @param {HTMLElement[]} buttons
 */
export function buttonField(label, buttons) {
  const group = html("div", { class: "choice", role: "group", "aria-label": label }, ...buttons);
  return html("div", { class: "field" }, html("span", {}, label), group);
}

/** The buttons at the foot of a dialog. @param {Child[]} buttons */
export function footer(...buttons) {
  return html("div", { class: "buttons end" }, ...buttons);
}
