// Draws the study page from its state, once a frame. Each part is drawn again only if what it shows has changed.

/** @import { Colour, Mode, Position } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
/** @import { State } from "../state/state.js" */
import { byId, iconButton, setChildren } from "../base/dom.js";
import { boardName, counted, playerNames } from "../base/notation.js";
import { goTo, toggleZoom } from "../modes/study.js";
import { deepeningView } from "../panels/deepen.js";
import { drillScreen } from "../panels/drill.js";
import { editorScreen } from "../panels/editor.js";
import { gameScreen } from "../panels/game.js";
import { MoveList } from "../panels/moves.js";
import { commentary, headline } from "../panels/overview.js";
import { practiceScreen } from "../panels/practice.js";
import { discCount, drawPlayers } from "../panels/summary.js";
import { tabs } from "../panels/tabs.js";
import { repertoireName } from "../state/repertoire.js";
import { candidatesOf, historyOf, isReplyDue, nodeOf, positionOf, shownLine } from "../state/select.js";
import { whenChanged } from "../state/store.js";
import { resultOf } from "../state/study.js";
import { promote } from "../state/tree.js";
import { boardView } from "./board.js";
import { noticeView } from "./notices.js";

/** Boards up to this size need no zoom, even on a phone. */
const WIDEST_WITHOUT_ZOOM = 10;

/** @typedef {(state: State) => void} View */

/**
 * A part that shows the position. It stays as it is until the engine has described a new one.
 * @param {(state: State) => unknown[]} select
 * @param {(state: State, position: Position) => void} draw
 * @returns {View}
 */
function positionView(select, draw) {
  return whenChanged(
    (state) => [positionOf(state), state.settings.coordinates, ...select(state)],
    (state) => {
      const position = positionOf(state);
      if (position) draw(state, position);
    },
  );
}

/** @returns {View} */
function headerView() {
  return whenChanged(
    ({ study, mode, settings }) => [
      study.id,
      study.details,
      study.board,
      study.game,
      resultOf(study),
      mode?.name,
      settings.theme,
    ],
    ({ study, mode, settings }) => {
      const colour = mode?.name === "drill" ? mode.colour : study.repertoire?.colour;
      const title = colour ? repertoireName(colour) : playerNames(study.details) || boardName(study);
      const facts = [
        resultOf(study),
        title !== boardName(study) && boardName(study),
        study.details.event,
        study.details.date,
      ];
      document.title = `${title} · flipsix`;
      document.documentElement.dataset.theme = settings.theme;
      document.body.dataset.mode = mode?.name ?? "study";
      byId("title").textContent = title;
      byId("facts").textContent = facts.filter(Boolean).join(" · ");
    },
  );
}

/** @returns {View} */
function playersView() {
  return positionView(
    ({ study, mode }) => [study.details, mode],
    ({ study, mode }, position) => {
      const { cells, side, stonesLeft } = mode?.name === "edit" ? mode.setup : { ...position, side: position.turn };
      const tally = (/** @type {Colour} */ colour) =>
        study.game === "reversi"
          ? String(discCount(cells, colour))
          : colour === side
            ? counted(stonesLeft, "stone")
            : "";
      drawPlayers(study.details, side, tally);
    },
  );
}

/**
 * @param {App} app
 * @returns {View[]}
 */
function overviewViews(app) {
  const drawHeadline = (/** @type {State} */ state, /** @type {Position} */ position) => {
    setChildren(byId("headline"), headline(state, position));
    byId("opening").textContent = position.opening;
  };
  return [
    positionView((state) => [candidatesOf(state)[0]], drawHeadline),
    positionView(
      (state) => [state.study.reviews, shownLine(state).line[state.path.length + 1]?.move],
      (state) => setChildren(byId("commentary"), commentary(app, state)),
    ),
  ];
}

/**
 * @param {App} app
 * @param {State} state
 * @param {Mode} mode
 * @param {Position} position
 */
function screenOf(app, state, mode, position) {
  if (mode.name === "play") return gameScreen(app, state, position);
  if (mode.name === "edit") return editorScreen(app, state, mode);
  return mode.name === "drill" ? drillScreen(app, state, mode) : practiceScreen(app, mode, position);
}

/**
 * The status and the buttons of a game, a puzzle, a drill or the editor.
 * @param {App} app
 * @returns {View}
 */
function modeView(app) {
  return positionView(
    (state) => [state.mode, state.study.id, nodeOf(state).resigned, isReplyDue(state), state.zoom > 1],
    (state, position) => {
      const { mode, study, zoom } = state;
      if (!mode) return ["mode", "actions"].forEach((id) => setChildren(byId(id), []));
      const { status, actions } = screenOf(app, state, mode, position);
      const zoomButton = iconButton("zoom", "Zoom (Z)", () => toggleZoom(app), { "aria-pressed": String(zoom > 1) });
      setChildren(byId("mode"), status);
      setChildren(byId("actions"), [study.size > WIDEST_WITHOUT_ZOOM && zoomButton, ...actions]);
    },
  );
}

/**
 * The list of moves and the comment.
 * @param {App} app
 * @returns {View}
 */
function recordView(app) {
  const list = new MoveList(byId("moves"), (path) => goTo(app, () => path));
  const comment = /** @type {HTMLTextAreaElement} */ (byId("comment"));
  // Not once a frame: a letter typed in between would be added to an outdated text, and replace the newer one.
  app.store.watch(
    (state) => [nodeOf(state).comment],
    (state) => {
      const text = nodeOf(state).comment;
      if (comment.value !== text) comment.value = text;
    },
  );
  comment.addEventListener("input", () => app.dispatch({ type: "comment", text: comment.value }));
  return ({ study, path, settings }) => {
    list.draw({ ...study, coordinates: settings.coordinates });
    list.select(path);
  };
}

/** @type {View} */
function drawButtons(state) {
  const { study, path, settings, isMarking, zoom } = state;
  const { past, future } = historyOf(state);
  const enabled = {
    undo: past.length,
    redo: future.length,
    delete: path.length,
    "make-main": promote(study.root, path) !== study.root,
  };
  for (const [id, isEnabled] of Object.entries(enabled)) byId(id).toggleAttribute("disabled", !isEnabled);
  const pressed = { scores: settings.scores, marking: isMarking, zoom: zoom > 1 };
  for (const [id, isPressed] of Object.entries(pressed)) byId(id).ariaPressed = String(isPressed);
  byId("undo").title = `Undo ${past.at(-1)?.name ?? ""} (Ctrl+Z)`;
  byId("redo").title = `Redo ${future.at(-1)?.name ?? ""} (Ctrl+Y)`;
  byId("zoom").hidden = study.size <= WIDEST_WITHOUT_ZOOM && zoom === 1;
  byId("bar").classList.toggle("off", !settings.scores);
  byId("board").classList.toggle("outdated", !positionOf(state));
}

/**
 * Draws the page now, and after each change of the state.
 * @param {App} app
 */
export function startDrawing(app) {
  const views = [headerView(), playersView(), boardView(app), drawButtons, deepeningView(app), noticeView(app)];
  // A click is lost if its button is replaced between the press and the release, so these wait while one is pressed.
  const buttonViews = [...overviewViews(app), modeView(app), tabs(app), recordView(app)];
  let [frame, isPressed] = [0, false];
  const draw = () => {
    frame = 0;
    for (const view of isPressed ? views : [...views, ...buttonViews]) view(app.state);
  };
  const schedule = () => void (frame ||= requestAnimationFrame(draw));
  addEventListener(
    "pointerdown",
    ({ target, button }) => (isPressed = !button && target instanceof Element && Boolean(target.closest("button"))),
  );
  for (const type of ["pointerup", "pointercancel", "blur"]) {
    // The click of a finger may come a little after its release.
    addEventListener(type, () => isPressed && setTimeout(() => ((isPressed = false), schedule()), 20));
  }
  draw();
  app.store.subscribe(schedule);
}
