// The controls round the board, and their keys.

/** @import { TreeNode } from "../base/types.js" */
/** @import { App } from "./app.js" */
import { button, byId, html, icon, isKeyHandledElsewhere, setChildren } from "../base/dom.js";
import { readFiles } from "../engine/library.js";
import { startEditing } from "../modes/edit.js";
import { openDialog, openFiles, pastedFile } from "../panels/open.js";
import { saveDialog } from "../panels/save.js";
import { settingsDialog } from "../panels/settings.js";
import { newDialog, playDialog, practiceDialog } from "../panels/start.js";
import { stepButtons } from "../panels/summary.js";
import { saveSettings } from "../state/settings.js";
import { endOf, lineThrough, pathTo, promote, turnAfter, turnBefore } from "../state/tree.js";

/**
 * The nodes just before the turns that a review found notable (errors and the turning point), in the line of `node`.
 * @param {TreeNode} node
 */
function errorPositions(node) {
  return lineThrough(node).flatMap((each) => (each.judgement?.notable ? turnBefore(each) : []));
}

/**
 * The first node of the next or the previous variation, at the last fork on the way to `node`.
 * @param {TreeNode} node
 * @param {number} step 1 or -1.
 */
function variation(node, step) {
  const fork = pathTo(node).findLast(({ parent }) => (parent?.children.length ?? 0) > 1);
  const siblings = fork?.parent?.children ?? [];
  return fork && siblings.at((siblings.indexOf(fork) + step) % siblings.length);
}

/** @param {App} app */
async function deleteMove(app) {
  const { study, mode } = app;
  const { node } = study;
  const { parent } = node;
  if (!parent || mode) return;
  const place = parent.children.indexOf(node);
  parent.children.splice(place, 1);
  study.edited = true;
  await app.show(parent);
  const undo = () => {
    if (app.study !== study || app.mode || parent.children.some(({ move }) => move === node.move)) return;
    parent.children.splice(place, 0, node);
    return app.show(node);
  };
  app.view.notify(
    "Deleted. ",
    false,
    button("Undo", () => app.dispatch(undo), { class: "link" }),
  );
}

/** @param {App} app */
function startReview(app) {
  if (app.mode || !endOf(app.study.node).parent) return;
  app.view.tabs.select("review");
  app.review();
}

/**
 * Calls `start` once the queued actions are done. Later actions do not wait for a promise that `start` returns.
 * @param {App} app
 * @param {(app: App) => unknown} start
 */
function afterQueuedActions(app, start) {
  app.dispatch(() => void start(app));
}

/**
 * The action of each key, by `KeyboardEvent.key`.
 * @param {App} app
 * @returns {Record<string, () => unknown>}
 */
function actionsOf(app) {
  const playLine = (/** @type {number} */ rank) => () => {
    const turn = app.candidates[rank]?.turn;
    if (turn && !app.mode?.locksMoves) app.playHandler(turn)();
  };
  return {
    Home: () => app.goTo(() => app.study.root),
    ArrowLeft: () => app.goTo(turnBefore),
    ArrowRight: () => app.goTo(turnAfter),
    End: () => app.goTo(endOf),
    ArrowUp: () => app.goTo((node) => variation(node, -1)),
    ArrowDown: () => app.goTo((node) => variation(node, 1)),
    n: () => app.goTo((node) => errorPositions(node).find(({ number }) => number > node.number)),
    p: () => app.goTo((node) => errorPositions(node).findLast(({ number }) => number < node.number)),
    " ": playLine(0),
    ...Object.fromEntries([...Array(9).keys()].map((rank) => [rank + 1, playLine(rank)])),
    m: () => byId("move-input").focus(),
    b: () => byId("board").focus(),
    s() {
      app.settings.scores = !app.settings.scores;
      saveSettings(app.settings);
      app.refresh();
    },
    r: () => afterQueuedActions(app, startReview),
    Delete: () => app.dispatch(() => deleteMove(app)),
    "?": () => settingsDialog(app),
  };
}

/** @param {App} app */
function drawMenu(app) {
  /** @type {[Parameters<typeof icon>[0], string, (app: App) => unknown][]} */
  const entries = [
    ["new", "New", newDialog],
    ["open", "Open", openDialog],
    ["save", "Save", saveDialog],
    ["edit", "Edit", startEditing],
    ["play", "Play", playDialog],
    ["practice", "Practice", practiceDialog],
    ["settings", "Settings", settingsDialog],
  ];
  const entry = (/** @type {typeof entries[0]} */ [name, text, action]) =>
    html(
      "button",
      { type: "button", click: () => afterQueuedActions(app, action) },
      icon(name),
      html("span", {}, text),
    );
  setChildren(byId("menu"), entries.map(entry));
}

/** @param {App} app */
function listenForTypedMoves(app) {
  const input = /** @type {HTMLInputElement} */ (byId("move-input"));
  input.addEventListener("keydown", ({ key }) => {
    // The case is kept, so that the engine can refuse a lower-case Connect6 cell as ambiguous: the game site Little
    // Golem writes cells in lower case, and counts rows from the bottom.
    const moves = input.value.match(/[^\s#"'\p{Cc}]+/gu);
    if (key === "Escape") input.blur();
    if (key !== "Enter" || !moves) return;
    app.dispatch(async () => {
      if (app.mode?.locksMoves) return;
      await app.play(moves);
      input.value = "";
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
    app.dispatch(async () => openFiles(app, files.length ? await readFiles(files) : pastedFile(text ?? "")));
  };
  addEventListener("paste", (event) => receive(event, event.clipboardData));
  addEventListener("drop", (event) => receive(event, event.dataTransfer));
  addEventListener("dragover", (event) => event.preventDefault());
}

/** @param {App} app */
export function connectControls(app) {
  const actions = actionsOf(app);
  const makeMain = () => {
    promote(app.study.node);
    app.study.edited = true;
    app.refresh();
  };
  drawMenu(app);
  setChildren(byId("steps"), [
    ...stepButtons(actions),
    button("Next error", actions.n, { title: "Next error (N)", class: "study-only" }),
    button("Scores", actions.s, { id: "scores", title: "Show or hide the scores (S)", class: "study-only" }),
  ]);
  setChildren(byId("tree-buttons"), [
    button("Make main", () => app.dispatch(makeMain), { title: "Make this variation the main line" }),
    button("Delete", actions.Delete, { title: "Delete this move and all after it (Delete)" }),
  ]);
  listenForTypedMoves(app);
  listenForFiles(app);
  addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const dialog = (event.ctrlKey || event.metaKey) && !event.shiftKey && { o: openDialog, s: saveDialog }[key];
    const pressesButton = key === " " && document.activeElement?.matches("button");
    if (dialog) afterQueuedActions(app, dialog);
    else if (Object.hasOwn(actions, key) && !isKeyHandledElsewhere(event) && !pressesButton) actions[key]();
    else return;
    event.preventDefault();
  });
  // A clicked button loses the focus, so that Space plays the best move and does not press the button again.
  const blurButton = (/** @type {MouseEvent} */ { detail }) => {
    if (detail && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
  };
  // Blur in the capture phase, before the button can open a dialog that would give it back the focus on closing.
  addEventListener("click", blurButton, { capture: true });
}
