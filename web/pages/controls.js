// The controls round the board, and their keys.

/** @import { App } from "../effects/app.js" */
import { byId, iconButton, isKeyHandledElsewhere, setChildren } from "../base/dom.js";
import { startReview } from "../effects/review.js";
import { textFile } from "../engine/uploads.js";
import { readFiles } from "../library/files.js";
import { drillCommands } from "../modes/drill.js";
import { addToRepertoire } from "../modes/repertoire.js";
import { STEPS, change, flip, goTo, playMoves, playRanked, rotate, toggleZoom, travel } from "../modes/study.js";
import { afterCommands, menuButtons } from "../panels/menu.js";
import { openDialog, openOrPick } from "../panels/open.js";
import { saveDialog } from "../panels/save.js";
import { settingsDialog } from "../panels/settings.js";
import { stepButtons } from "../panels/summary.js";

/** @param {App} app */
function review(app) {
  if (app.state.mode) return;
  app.dispatch({ type: "configure", settings: { tab: "review" } });
  startReview(app, app.state.path);
}

/** @param {App} app */
function addLine(app) {
  if (app.state.mode) return;
  app.dispatch({ type: "configure", settings: { tab: "repertoire" } });
  addToRepertoire(app, "line");
}

/**
 * The command of each key, by `KeyboardEvent.key`, in lower case for a letter and after `Ctrl+` with that key.
 * @param {App} app
 * @returns {Record<string, () => unknown>}
 */
function keysOf(app) {
  const step = (/** @type {keyof typeof STEPS} */ name) => () => goTo(app, STEPS[name]);
  const drill = () => (app.state.mode?.name === "drill" ? drillCommands(app, app.state.mode) : null);
  return {
    Home: step("start"),
    ArrowLeft: step("back"),
    ArrowRight: step("forward"),
    End: step("end"),
    ArrowUp: step("previousVariation"),
    ArrowDown: step("nextVariation"),
    n: step("nextError"),
    p: step("previousError"),
    " ": () => drill()?.next() ?? playRanked(app, 0),
    h: () => drill()?.show(),
    a: () => addLine(app),
    ...Object.fromEntries([...Array(9).keys()].map((rank) => [rank + 1, () => playRanked(app, rank)])),
    m: () => byId("move-input").focus(),
    b: () => byId("board").focus(),
    s: () => app.dispatch({ type: "configure", settings: { scores: !app.state.settings.scores } }),
    r: () => afterCommands(app, review),
    t: () => rotate(app),
    f: () => flip(app),
    d: () => app.set({ isMarking: !app.state.isMarking }),
    z: () => toggleZoom(app),
    Delete: () => change(app, "deleteMove", "Deleted."),
    "?": () => settingsDialog(app),
    "Ctrl+z": () => travel(app, "undo"),
    "Ctrl+y": () => travel(app, "redo"),
    "Ctrl+Shift+z": () => travel(app, "redo"),
    "Ctrl+o": () => afterCommands(app, openDialog),
    "Ctrl+s": () => afterCommands(app, saveDialog),
  };
}

/** @param {Record<string, () => unknown>} keys */
function listenForKeys(keys) {
  addEventListener("keydown", (event) => {
    const letter = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const key = event.ctrlKey || event.metaKey ? `Ctrl+${event.shiftKey ? "Shift+" : ""}${letter}` : letter;
    const worksAnywhere = key === "Ctrl+o" || key === "Ctrl+s";
    const pressesButton = key === " " && document.activeElement?.matches("button");
    if (!Object.hasOwn(keys, key) || pressesButton || (isKeyHandledElsewhere(event) && !worksAnywhere)) return;
    event.preventDefault();
    // A key that is held down must not delete one move after another.
    if (!(event.repeat && key === "Delete")) keys[key]();
  });
}

/** @param {App} app */
function listenForTypedMoves(app) {
  const input = /** @type {HTMLInputElement} */ (byId("move-input"));
  input.addEventListener("keydown", ({ key }) => {
    const text = input.value;
    // The case is kept, so that in the native coordinates the engine can refuse a lower-case Connect6 cell as
    // ambiguous: the game site Little Golem writes cells in lower case, and counts rows from the bottom.
    const moves = text.match(/[^\s#"'\p{Cc}]+/gu);
    if (key === "Escape") input.blur();
    if (key !== "Enter" || !moves) return;
    // The field is emptied at once, as the user may type on. Moves that were not played come back to be corrected.
    input.value = "";
    app.run(async () => {
      let isPlayed = false;
      try {
        isPlayed = await playMoves(app, moves, { coordinates: app.state.settings.coordinates });
      } finally {
        if (!isPlayed) input.value ||= text;
      }
    });
  });
}

/** @param {App} app */
function listenForFiles(app) {
  const receive = (/** @type {Event} */ event, /** @type {DataTransfer | null} */ data) => {
    const [files, text] = [[...(data?.files ?? [])], data?.getData("text/plain").trim()];
    const isTyped = event.target instanceof Element && event.target.closest("input, textarea");
    if (!files.length && (isTyped || !text)) return;
    event.preventDefault();
    document.querySelector("dialog")?.close();
    app.run(async () => openOrPick(app, files.length ? await readFiles(files) : textFile(text ?? "")));
  };
  addEventListener("paste", (event) => receive(event, event.clipboardData));
  addEventListener("drop", (event) => receive(event, event.dataTransfer));
  addEventListener("dragover", (event) => event.preventDefault());
}

/**
 * Makes a double click on a button count once: its second click would repeat the command, or land on whatever has taken
 * the button's place. Buttons of the class `step` are meant to be pressed quickly, and count each time.
 */
function countDoubleClicksOnce() {
  let isRepeatable = true;
  const onClick = (/** @type {MouseEvent} */ event) => {
    if (!event.detail) return;
    // A clicked button loses the focus, so that Space plays the best move and does not press the button again.
    if (document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
    if (event.detail > 1 && !isRepeatable) return (event.preventDefault(), event.stopPropagation());
    isRepeatable = !(event.target instanceof Element && event.target.closest("button:not(.step)"));
  };
  addEventListener("click", onClick, { capture: true });
}

/** @param {App} app */
export function connectControls(app) {
  const keys = keysOf(app);
  setChildren(byId("menu"), menuButtons(app));
  setChildren(byId("steps"), [
    ...stepButtons({ start: keys.Home, back: keys.ArrowLeft, forward: keys.ArrowRight, end: keys.End }),
    iconButton("error", "Next error (N)", keys.n, { class: "square step", id: "next-error" }),
    iconButton("scores", "Scores (S)", keys.s, { id: "scores" }),
    iconButton("mark", "Draw marks (D)", keys.d, { id: "marking" }),
    iconButton("rotate", "Rotate (T)", keys.t, { class: "square step roomy" }),
    iconButton("flip", "Flip (F)", keys.f, { class: "square roomy" }),
    iconButton("zoom", "Zoom (Z)", keys.z, { id: "zoom" }),
  ]);
  setChildren(byId("tree-buttons"), [
    iconButton("undo", "Undo", keys["Ctrl+z"], { class: "square step", id: "undo" }),
    iconButton("redo", "Redo", keys["Ctrl+y"], { class: "square step", id: "redo" }),
    iconButton("promote", "Make main", () => change(app, "makeMain"), { id: "make-main" }),
    iconButton("remove", "Delete (Delete)", keys.Delete, { id: "delete" }),
  ]);
  listenForKeys(keys);
  listenForTypedMoves(app);
  listenForFiles(app);
  countDoubleClicksOnce();
}
