// The menu: a row in the header, and a sheet with every entry.

/** @import { IconName } from "../base/dom.js" */
/** @import { App } from "../effects/app.js" */
import { Dialog } from "../base/dialog.js";
import { html, labelledButton } from "../base/dom.js";
import { startEditing } from "../modes/edit.js";
import { play } from "../modes/play.js";
import { change, flip, rotate } from "../modes/study.js";
import { drillDialog } from "./drill.js";
import { gamesDialog } from "./games.js";
import { openDialog } from "./open.js";
import { practiceDialog } from "./practice.js";
import { saveDialog } from "./save.js";
import { settingsDialog } from "./settings.js";
import { newDialog, playDialog } from "./start.js";

/** @typedef {[IconName, string, (app: App) => unknown]} Entry */

/** The entries that the header shows too, where there is room. @type {Entry[]} */
const COMMON = [
  ["practice", "Practice", practiceDialog],
  ["games", "Games", gamesDialog],
  ["new", "New", newDialog],
  ["open", "Open", openDialog],
  ["save", "Save", saveDialog],
];

/**
 * Calls `start` once the queued commands are done. Later commands do not wait for a promise that it returns.
 * @param {App} app
 * @param {(app: App) => unknown} start
 */
export function afterCommands(app, start) {
  app.run(() => void start(app));
}

/** @param {App} app */
function menuDialog(app) {
  const { study, mode } = app.state;
  /** @type {(Entry | false | null)[]} */
  const entries = [
    ...COMMON,
    ["drill", "Drill a repertoire", drillDialog],
    ["edit", "Edit the position", startEditing],
    mode?.name !== "edit" && ["play", "Play from here", () => playDialog(app, "here")],
    ["rotate", "Rotate", rotate],
    ["flip", "Flip", flip],
    !mode &&
      study.original && [
        "revert",
        "Revert to the file",
        () => change(app, "revert", "This is the game as its file has it."),
      ],
    ["settings", "Settings", settingsDialog],
  ];
  new Dialog("Menu", (dialog) => {
    const entry = (/** @type {Entry} */ [name, text, start]) =>
      labelledButton(name, text, () => (dialog.close(), afterCommands(app, start)));
    return [html("div", { class: "entries" }, ...entries.map((each) => each && entry(each)))];
  });
}

/** @param {App} app */
export function menuButtons(app) {
  return [
    labelledButton("play", "Play", () => play(app), { class: "primary", id: "play" }),
    ...COMMON.map(([name, text, start]) =>
      labelledButton(name, text, () => afterCommands(app, start), { class: "common" }),
    ),
    labelledButton("menu", "Menu", () => afterCommands(app, menuDialog)),
  ];
}
