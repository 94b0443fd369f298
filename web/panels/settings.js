// The Settings dialog, which also lists the keys.

/** @import { App } from "../effects/app.js" */
import { COORDINATES } from "../base/coordinates.js";
import { Dialog, dropdown, field } from "../base/dialog.js";
import { html } from "../base/dom.js";

const KEYS = {
  "← →": "Back and forward",
  "↑ ↓": "Another variation",
  "Home End": "The start and the end",
  "N P": "The next and the previous error",
  Space: "Play the best move",
  "1…9": "Play the engine's line of that rank",
  M: "Type moves",
  B: "A cursor on the board: arrows, Enter, Esc",
  S: "Show or hide the scores",
  R: "Review the line",
  A: "Add the line to the repertoire",
  "H Space": "In a drill: show the move; the next line",
  "T F": "Rotate or flip the board",
  "D Z": "Draw marks; zoom",
  Delete: "Delete the move and all after it",
  "Ctrl+Z Ctrl+Y": "Undo and redo",
  "Ctrl+O Ctrl+S Ctrl+V": "Open, save, paste a game",
};
const TIMES = { 1: "1 second", 10: "10 seconds", 60: "1 minute", 3600: "1 hour" };
const REVIEWS = { true: "When it is opened", false: "When I ask" };
const THEMES = { auto: "As the system", light: "Light", dark: "Dark" };

/** @param {App} app */
export function settingsDialog(app) {
  const { settings } = app.state;
  const player = html("input", { value: settings.player, placeholder: "You" });
  const seconds = dropdown(Object.entries(TIMES), String(settings.seconds));
  const review = dropdown(Object.entries(REVIEWS), String(settings.review));
  const theme = dropdown(Object.entries(THEMES), settings.theme);
  const coordinates = dropdown(Object.entries(COORDINATES), settings.coordinates);
  const key = (/** @type {string[]} */ [keys, use]) => [
    html("dt", {}, ...keys.split(" ").map((name) => html("kbd", {}, name))),
    html("dd", {}, use),
  ];
  const dialog = new Dialog("Settings", () => [
    field("Your name", player),
    field("Think for", seconds),
    field("Review a game", review),
    field("Colours", theme),
    field("Connect6 cells", coordinates),
    html("section", { class: "keys" }, html("h3", {}, "Keys"), html("dl", {}, ...Object.entries(KEYS).flatMap(key))),
  ]);
  dialog.element.addEventListener("input", () => {
    const chosen = { seconds: Number(seconds.value), review: review.value === "true", theme: theme.value };
    const names = { player: player.value.trim(), coordinates: coordinates.value };
    app.dispatch({ type: "configure", settings: { ...chosen, ...names } });
  });
}
