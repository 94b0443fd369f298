// Stores what the user has done, and where they are.

/** @import { Mode, Path } from "../base/types.js" */
/** @import { Content } from "../library/contract.js" */
/** @import { Settings, State } from "../state/state.js" */
/** @import { App } from "./app.js" */
import { Queue } from "../base/queue.js";
import { ownKey, readJson, writeJson } from "../base/storage.js";
import { put, take } from "../library/documents.js";
import { PRACTICE, SESSION } from "../library/files.js";
import { contentOf } from "../library/format.js";
import { PLAYING, isKept } from "../state/study.js";

const SETTINGS_KEY = "flipsix.settings";
const TAB = "tab";

/**
 * What a tab shows again after a reload. `unkept` is the study itself, if the library does not have it.
 * @typedef {{ id: string, path: Path, mode: Mode | null, unkept?: Content }} TabState
 */

/** @returns {Partial<Settings>} */
export function storedSettings() {
  return readJson("localStorage", SETTINGS_KEY) ?? {};
}

/** @returns {TabState | null} */
export function storedTab() {
  return readJson("sessionStorage", ownKey(TAB));
}

/** @param {State} state */
function storeTab({ study, path, mode }) {
  /** @type {TabState} */
  const tab = { id: study.id, path, mode, unkept: isKept(study) ? undefined : contentOf(study) };
  writeJson("sessionStorage", ownKey(TAB), tab);
}

/**
 * Stores only what this tab changes, so that it undoes nothing that another tab has set.
 * @param {App} app
 */
function storeSettings({ store }) {
  /** @type {Record<string, unknown>} */
  let last = store.state.settings;
  store.watch(
    ({ settings }) => [settings],
    ({ settings }) => {
      const changed = Object.entries(settings).filter(([name, value]) => value !== last[name]);
      last = settings;
      if (changed.length)
        writeJson("localStorage", SETTINGS_KEY, { ...storedSettings(), ...Object.fromEntries(changed) });
    },
  );
}

/**
 * Tells the library which game and which practice to resume.
 * @param {App} app
 */
function storeProgress(app) {
  const writes = new Queue();
  const write = (/** @type {() => Promise<unknown>} */ work) => writes.add(work).catch((error) => app.fail(error));
  app.store.watch(
    ({ study, mode, attempt }) => [study.id, isKept(study), mode?.name === "play", attempt],
    ({ study, mode }) => {
      // The next run must not start in a repertoire, where each move that is played is added.
      if (isKept(study) && !study.repertoire)
        write(() => put(app.library, SESSION, { id: study.id, mode: mode?.name === "play" ? PLAYING : null }));
    },
  );
  app.store.watch(
    ({ mode, attempt }) => [mode?.name === "practice" && mode, attempt],
    ({ mode }) => {
      if (mode?.name !== "practice") return;
      write(() => (mode.stage === "done" ? take(app.library, PRACTICE) : put(app.library, PRACTICE, mode)));
    },
  );
}

/** @param {App} app */
export function persist(app) {
  const { store, sync, outbox } = app;
  store.watch(({ study, path, mode }) => [study.id, isKept(study), path, mode], storeTab);
  storeSettings(app);
  storeProgress(app);
  // A phone may discard a hidden tab without notice.
  const leave = () => (outbox.hold(sync.unsaved), sync.flush());
  document.addEventListener("visibilitychange", () => {
    app.set({ isVisible: !document.hidden });
    if (!document.hidden) return;
    leave();
    app.rest();
  });
  addEventListener("pagehide", leave);
  addEventListener("beforeunload", (event) => {
    // The browser's storage belongs to one port, and the server may come back on another.
    const isAtRisk = !app.state.isOnline && sync.unsaved.length > 0;
    if (!outbox.hold(sync.unsaved) || isAtRisk) event.preventDefault();
  });
}
