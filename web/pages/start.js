// Chooses what the study page shows first.

/** @import { Mode, Upload } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
/** @import { TabState } from "../effects/persistence.js" */
import { storedTab } from "../effects/persistence.js";
import { listGames, pickGame } from "../engine/collection.js";
import { readRecord } from "../engine/records.js";
import { reportTo } from "../engine/session.js";
import { read, take } from "../library/documents.js";
import { SESSION } from "../library/files.js";
import { studyOf } from "../library/format.js";
import { migrate } from "../library/migrate.js";
import { openEmptyBoard, openFiles, openGame } from "../modes/open.js";
import { changeFiles } from "../panels/explorer.js";
import { collectionDialog } from "../panels/open.js";

/**
 * Opens a study as a tab or an earlier visit left it. Tells whether the study is still there.
 * @param {App} app
 * @param {Partial<TabState> & { id: string, mode: Mode | null } | null} left
 */
async function reopen(app, left) {
  if (!left) return false;
  const study = (await app.sync.load(left.id)) ?? (left.unkept && studyOf(left.id, left.unkept));
  if (study) app.dispatch({ type: "open", study, path: left.path, mode: left.mode });
  return Boolean(study);
}

/**
 * Opens the file that was named on the command line, if there is one.
 * @param {App} app
 */
async function openCommandLineFile(app) {
  const { games, total } = await listGames(app.engine);
  const first = games.find(({ error }) => !error);
  if (first && total === 1) await openGame(app, await pickGame(app.engine, first.number));
  if (total > 1) collectionDialog(app);
}

/**
 * Takes the files that a second `flipsix study` has left in the library, under the name that ends the page's address.
 * @param {App} app
 */
export async function openHandedFiles(app) {
  const [, id] = /^#open=([a-z0-9-]+)$/.exec(location.hash) ?? [];
  if (!id) return;
  /** @type {{ files: Upload[], board: string, index: number | null, databases: Upload[][] } | null} */
  const handed = await read(app.library, `inbox/${id}`);
  history.replaceState(null, "", location.pathname);
  if (!handed) return;
  const { files, board, index, databases } = handed;
  const isCollection = files.length > 0 && (await openFiles(app, files, board));
  if (isCollection && index) await openGame(app, await app.collection.pick(index));
  else if (isCollection) collectionDialog(app);
  if (databases.length) changeFiles(app, () => app.explorer.add(databases.flat()));
  await take(app.library, `inbox/${id}`);
}

/**
 * Rejects only if the engine or the library cannot be reached. Any other failure is shown, and the start goes on.
 * @param {App} app
 */
export async function openFirstStudy(app) {
  const attempt = (/** @type {() => Promise<unknown>} */ work) => work().catch(reportTo((error) => app.notify(error)));
  await attempt(() => migrate(app.library, (text) => readRecord(app.engine, text)));
  await attempt(() => app.outbox.deliver(app.library));
  const tab = storedTab();
  const isOpen = await attempt(async () => (await reopen(app, tab)) || reopen(app, await read(app.library, SESSION)));
  if (!isOpen) await openEmptyBoard(app, { game: "reversi", size: 8 });
  if (location.hash) await attempt(() => openHandedFiles(app));
  else if (!tab) await attempt(() => openCommandLineFile(app));
}
