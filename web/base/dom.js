// Helpers that build DOM elements. Strings are inserted as text nodes, so a player's name can never become markup.

/** @typedef {Element | string | false | null | undefined} Child */
/** @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes A function value is added as an event listener, as in `{ click: handler }`.
 * @param {Child[]} children
 */
function populate(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return populate(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return populate(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page lacks #${id}.`);
  return element;
}

/**
 * Replaces an element's children. If its nth button had the keyboard's focus, the new nth button gets it.
 * @param {Element} element
 * @param {Child[]} children
 */
export function setChildren(element, children) {
  const controls = () => [...element.querySelectorAll("button")];
  const focused = controls().findIndex((control) => control.matches(":focus-visible"));
  element.replaceChildren();
  populate(element, {}, children);
  if (focused >= 0) (controls()[focused] ?? controls()[0])?.focus({ preventScroll: true });
}

/**
 * @param {string} text
 * @param {() => unknown} click
 * @param {Attributes} [attributes]
 */
export function button(text, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, text);
}

/**
 * A small black or white disc to put beside text.
 * @param {string | null} colour
 */
export function colourChip(colour) {
  return html("i", { class: `chip ${colour}`, role: "img", "aria-label": colour ?? undefined });
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * Whether a key press is meant for a form field, a dialog or the browser, or has already been handled.
 * @param {KeyboardEvent} event
 */
export function isKeyHandledElsewhere(event) {
  const isTyped = event.target instanceof Element && event.target.closest("input, textarea, select, dialog[open]");
  return Boolean(isTyped) || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey;
}

/** SVG paths on a grid of 24×24. */
const ICONS = {
  first: "M6 5v14M18 5l-8 7 8 7",
  back: "M15 5l-8 7 8 7",
  forward: "M9 5l8 7-8 7",
  last: "M18 5v14M6 5l8 7-8 7",
  new: "M12 5v14M5 12h14",
  open: "M3 19V5h6l2 3h10v11z",
  save: "M12 4v11M7 10l5 5 5-5M5 20h14",
  edit: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  play: "M7 4l13 8-13 8z",
  practice: "M12 3a9 9 0 1 0 .01 0M12 8a4 4 0 1 0 .01 0M12 12h.01",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 .01 0M9 15a2 2 0 1 0 .01 0",
  close: "M6 6l12 12M18 6L6 18",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

/**
 * @param {keyof typeof ICONS} name
 * @param {string} title
 * @param {() => unknown} click
 */
export function iconButton(name, title, click) {
  return html("button", { type: "button", class: "square", title, "aria-label": title, click }, icon(name));
}
