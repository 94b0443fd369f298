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
    this.element.addEventListener("mousedown", (event) => event.target === this.element && this.close());
    document.body.append(this.element);
    this.element.showModal();
  }

  close() {
    this.element.close();
    this.element.remove();
  }

  /**
   * Runs `work`, and then closes the dialog. If `work` fails, the dialog stays open and shows the error.
   * @param {() => unknown} work
   */
  async runAndClose(work) {
    if (this.element.ariaBusy) return;
    this.element.ariaBusy = "true";
    try {
      await work();
      this.close();
    } catch (error) {
      this.showError(error);
    }
    this.element.ariaBusy = null;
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
