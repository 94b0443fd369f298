// The controls round the board, and their keys.

/** @import { App } from "./app.js" */
/** @import { Node } from "./types.js" */
import { button, byId, fill, html, icon, isTaken } from "./dom.js";
import { startEditing } from "./edit.js";
import { readFiles } from "./library.js";
import { openDialog, openFiles, pasted } from "./open.js";
import { saveDialog } from "./save.js";
import { saveSettings, settingsDialog } from "./settings.js";
import { newDialog, playDialog, practiceDialog } from "./start.js";
import { stepButtons } from "./summary.js";
import { endOf, lineThrough, pathTo, promote, turnAfter, turnBefore } from "./tree.js";

/** The positions before the errors of a line. @param {Node} node */
function errors(node) {
  return lineThrough(node).flatMap((each) => (each.judgement?.notable ? turnBefore(each) : []));
}

/**
 * The next or the previous variation at the nearest fork.
 * @param {Node} node
 * @param {number} step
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
    button("Undo", () => app.act(undo), { class: "link" }),
  );
}

/** @param {App} app */
function startReview(app) {
  if (app.mode || !endOf(app.study.node).parent) return;
  app.view.panels.select("review");
  app.review();
}

/**
 * Starts something once the moves before it are on the board. Later input does not wait for its end.
 * @param {App} app
 * @param {(app: App) => unknown} start
 */
function inTurn(app, start) {
  app.act(() => void start(app));
}

/**
 * @param {App} app
 * @returns {Record<string, () => unknown>}
 */
function actionsOf(app) {
  const playLine = (/** @type {number} */ rank) => () => {
    const turn = app.candidates[rank]?.turn;
    if (turn && !app.mode?.isWaiting) app.offer(turn)();
  };
  return {
    Home: () => app.go(() => app.study.root),
    ArrowLeft: () => app.go(turnBefore),
    ArrowRight: () => app.go(turnAfter),
    End: () => app.go(endOf),
    ArrowUp: () => app.go((node) => variation(node, -1)),
    ArrowDown: () => app.go((node) => variation(node, 1)),
    n: () => app.go((node) => errors(node).find(({ number }) => number > node.number)),
    p: () => app.go((node) => errors(node).findLast(({ number }) => number < node.number)),
    " ": playLine(0),
    ...Object.fromEntries([...Array(9).keys()].map((rank) => [rank + 1, playLine(rank)])),
    m: () => byId("typed").focus(),
    b: () => byId("board").focus(),
    s() {
      app.settings.scores = !app.settings.scores;
      saveSettings(app.settings);
      app.refresh();
    },
    r: () => inTurn(app, startReview),
    Delete: () => app.act(() => deleteMove(app)),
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
    html("button", { type: "button", click: () => inTurn(app, action) }, icon(name), html("span", {}, text));
  fill(byId("menu"), entries.map(entry));
}

/** @param {App} app */
function listenForTypedMoves(app) {
  const input = /** @type {HTMLInputElement} */ (byId("typed"));
  input.addEventListener("keydown", ({ key }) => {
    // The letter case stays, since a Connect6 stone in small letters may count its row as Little Golem does.
    const moves = input.value.match(/[^\s#"'\p{Cc}]+/gu);
    if (key === "Escape") input.blur();
    if (key !== "Enter" || !moves) return;
    app.act(async () => {
      if (app.mode?.isWaiting) return;
      await app.play(moves);
      input.value = "";
    });
  });
}

/** @param {App} app */
function listenForFiles(app) {
  const take = (/** @type {Event} */ event, /** @type {DataTransfer | null} */ data) => {
    const [files, text] = [[...(data?.files ?? [])], data?.getData("text/plain").trim()];
    const isTyped = event.target instanceof Element && event.target.closest("input, textarea");
    if (!files.length && (isTyped || !text)) return;
    event.preventDefault();
    document.querySelector("dialog")?.close();
    app.act(async () => openFiles(app, files.length ? await readFiles(files) : pasted(text ?? "")));
  };
  addEventListener("paste", (event) => take(event, event.clipboardData));
  addEventListener("drop", (event) => take(event, event.dataTransfer));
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
  fill(byId("steps"), [
    ...stepButtons(actions),
    button("Next error", actions.n, { title: "Next error (N)", class: "studying" }),
    button("Scores", actions.s, { id: "scores", title: "Show or hide the scores (S)", class: "studying" }),
  ]);
  fill(byId("pruning"), [
    button("Make main", () => app.act(makeMain), { title: "Make this variation the main line" }),
    button("Delete", actions.Delete, { title: "Delete this move and all after it (Delete)" }),
  ]);
  listenForTypedMoves(app);
  listenForFiles(app);
  addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const dialog = (event.ctrlKey || event.metaKey) && !event.shiftKey && { o: openDialog, s: saveDialog }[key];
    const pressesButton = key === " " && document.activeElement?.matches("button");
    if (dialog) inTurn(app, dialog);
    else if (Object.hasOwn(actions, key) && !isTaken(event) && !pressesButton) actions[key]();
    else return;
    event.preventDefault();
  });
  // After a click, Space plays the best move rather than pressing that button again.
  const release = (/** @type {MouseEvent} */ { detail }) => {
    if (detail && document.activeElement instanceof HTMLButtonElement) document.activeElement.blur();
  };
  // Before the button acts, or a dialog would hand the focus back to it.
  addEventListener("click", release, { capture: true });
}
