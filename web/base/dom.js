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
 * Whether a key press is meant for a form field, a dialog or the browser's menus, or has already been handled.
 * @param {KeyboardEvent} event
 */
export function isKeyHandledElsewhere(event) {
  const isTyped = event.target instanceof Element && event.target.closest("input, textarea, select, dialog[open]");
  return Boolean(isTyped) || event.defaultPrevented || event.altKey;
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
  drill: "M4 11V9a3 3 0 0 1 3-3h13l-3-3M20 13v2a3 3 0 0 1-3 3H4l3 3",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 .01 0M9 15a2 2 0 1 0 .01 0",
  close: "M6 6l12 12M18 6L6 18",
  menu: "M4 6h16M4 12h16M4 18h16",
  games: "M8 6h12M8 12h12M8 18h12M4 6h.01M4 12h.01M4 18h.01",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  promote: "M12 20V9M7 13l5-5 5 5M5 4h14",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  revert: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13M12 8v4l3 2",
  scores: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0M12 9.5a2.5 2.5 0 1 0 .01 0",
  rotate: "M20 4v5h-5M19.5 9A8 8 0 1 0 20 13",
  flip: "M12 3v18M8 7l-5 5 5 5zM16 7l5 5-5 5z",
  mark: "M5 19L19 5M10 5h9v9",
  zoom: "M10 4a6 6 0 1 0 .01 0M15 15l5 5M10 7.5v5M7.5 10h5",
  error: "M6 8a3.5 3.5 0 1 1 5 3.2c-1 .5-1.5 1.3-1.5 2.8M9.5 18.5h.01M17 8l4 4-4 4",
  hint: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6z",
  resign: "M5 21V4h13l-3 4.5 3 4.5H5",
  comment: "M4 5h16v11h-9l-4 4v-4H4z",
  review: "M3 17l5-6 4 3 4-8 5 6",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
}

/**
 * A button with an icon alone. Its title may end in a key, in brackets, which is not part of its name.
 * @param {IconName} name
 * @param {string} title
 * @param {() => unknown} click
 * @param {Attributes} [attributes]
 */
export function iconButton(name, title, click, attributes = {}) {
  const label = title.replace(/ \(.*\)$/, "");
  return html(
    "button",
    { type: "button", class: "square", title, "aria-label": label, click, ...attributes },
    icon(name),
  );
}

/**
 * A button with an icon and a text.
 * @param {IconName} name
 * @param {string} text
 * @param {() => unknown} click
 * @param {Attributes} [attributes]
 */
export function labelledButton(name, text, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, icon(name), html("span", {}, text));
}

/** @param {string} text */
export function hint(text) {
  return html("p", { class: "hint" }, text);
}

/**
 * Hands a file to the browser to save.
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
