// The user's settings, and the dialog for them and the keys.

/** @import { App } from "./app.js" */
import { Dialog, field, menu } from "./dialog.js";
import { html } from "./dom.js";
import { recall, remember } from "./store.js";

const KEY = "flipsix.settings";
const DEFAULTS = { scores: true, review: true, seconds: 10, theme: "auto", tab: "engine", level: "3", player: "" };

const KEYS = [
  ["← →", "Back and forward"],
  ["↑ ↓", "Another variation"],
  ["Home End", "The start and the end"],
  ["N P", "The next and the previous error"],
  ["Space", "Play the best move"],
  ["1…9", "Play the engine's line of that rank"],
  ["M", "Type moves"],
  ["B", "A cursor on the board: arrows, Enter, Esc"],
  ["S", "Show or hide the scores"],
  ["R", "Review the line"],
  ["Delete", "Delete the move and all after it"],
  ["Ctrl+O Ctrl+S Ctrl+V", "Open, save, paste a game"],
];

/** @returns {typeof DEFAULTS} */
export function loadSettings() {
  const settings = { ...DEFAULTS, ...recall("localStorage", KEY) };
  document.documentElement.dataset.theme = settings.theme;
  return settings;
}

/** @param {typeof DEFAULTS} settings */
export function saveSettings(settings) {
  document.documentElement.dataset.theme = settings.theme;
  remember("localStorage", KEY, settings);
}

/** @param {App} app */
export function settingsDialog(app) {
  const { settings } = app;
  const times = [
    ["1", "1 second"],
    ["10", "10 seconds"],
    ["60", "1 minute"],
    ["3600", "1 hour"],
  ];
  const seconds = menu(times, String(settings.seconds));
  const review = menu(
    [
      ["yes", "When it is opened"],
      ["no", "When I ask"],
    ],
    settings.review ? "yes" : "no",
  );
  const theme = menu(
    [
      ["auto", "As the system"],
      ["light", "Light"],
      ["dark", "Dark"],
    ],
    settings.theme,
  );
  const key = (/** @type {string[]} */ [keys, use]) => [
    html("dt", {}, ...keys.split(" ").map((name) => html("kbd", {}, name))),
    html("dd", {}, use),
  ];
  const dialog = new Dialog("Settings", () => [
    field("Think for", seconds),
    field("Review a game", review),
    field("Colours", theme),
    html("h3", {}, "Keys"),
    html("dl", {}, ...KEYS.flatMap(key)),
  ]);
  dialog.element.addEventListener("change", () => {
    Object.assign(settings, { seconds: Number(seconds.value), review: review.value === "yes", theme: theme.value });
    saveSettings(settings);
    app.refresh();
  });
}
