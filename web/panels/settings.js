// The Settings dialog, which also lists the keys.

/** @import { App } from "../pages/app.js" */
import { Dialog, dropdown, field } from "../base/dialog.js";
import { html } from "../base/dom.js";
import { saveSettings } from "../state/settings.js";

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

/** @param {App} app */
export function settingsDialog(app) {
  const { settings } = app;
  const times = [
    ["1", "1 second"],
    ["10", "10 seconds"],
    ["60", "1 minute"],
    ["3600", "1 hour"],
  ];
  const seconds = dropdown(times, String(settings.seconds));
  const review = dropdown(
    [
      ["yes", "When it is opened"],
      ["no", "When I ask"],
    ],
    settings.review ? "yes" : "no",
  );
  const theme = dropdown(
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
