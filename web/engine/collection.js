// The collection: the games of the last files opened, or of the file on the command line.

/** @import { GamePage, GameTree, Upload } from "../base/types.js" */
/** @import { Store } from "../library/contract.js" */
/** @import { Engine } from "./engine.js" */
import { ownKey, readJson, writeJson } from "../base/storage.js";
import { put, read } from "../library/documents.js";
import { COLLECTION, explorerName, splitByGameFile } from "../library/files.js";
import { parseRows } from "./replies.js";
import { FileSession, reportTo } from "./session.js";
import { quoted, upload } from "./uploads.js";

/** Set in sessionStorage once this tab has opened a collection, which then comes before the command line's. */
const HAS_OPENED = "collection";

/**
 * One page of a session's games that match `search`.
 * @param {Engine} engine
 * @param {number} first The position of the page's first game among the matching games, from 1.
 * @param {string} search
 * @returns {Promise<GamePage>}
 */
export async function listGames(engine, first = 1, search = "") {
  const words = search.split(/\s+/).filter(Boolean).map(quoted);
  return JSON.parse(await engine.ask(`games ${first} ${words.join(" ")}`));
}

/**
 * @param {Engine} engine
 * @param {number} number
 * @returns {Promise<GameTree>}
 */
export async function pickGame(engine, number) {
  return JSON.parse((await engine.replaceGame([`pick ${number}`, "gettree"]))[1]);
}

export class Collection {
  #store;
  #warn;
  /** The documents that its files would be in the explorer, unless it is the command line's. @type {string[] | null} */
  explorerNames = null;
  #session = new FileSession((engine) => this.#restore(engine).catch(this.#warn));

  /**
   * @param {Store} store
   * @param {(error: Error) => void} warn Gets the reason why the library's collection cannot be read or replaced.
   */
  constructor(store, warn) {
    this.#store = store;
    this.#warn = reportTo(warn);
  }

  /** @param {Engine} engine */
  async #restore(engine) {
    const stored = await this.storedFiles(engine);
    if (!stored) return;
    await upload(engine, stored.files);
    await engine.replaceGame([`open ${stored.board}`]);
    this.explorerNames = splitByGameFile(stored.files).map(explorerName);
  }

  /**
   * The library's files of the collection, or null if there are none or the command line's come first.
   * @param {Engine} engine A session that has opened no collection.
   * @returns {Promise<{ files: Upload[], board: string } | null>}
   */
  async storedFiles(engine) {
    const isFromCommandLine = (await listGames(engine)).total > 1 && !readJson("sessionStorage", ownKey(HAS_OPENED));
    return isFromCommandLine ? null : read(this.#store, COLLECTION);
  }

  /**
   * Reads record files, and gives their first readable game. If they hold several games, those become the collection.
   * @param {Upload[]} files
   * @param {string} board The game, size and coordinates, for records that do not give them.
   * @returns {Promise<{ count: number, broken: number, tree: GameTree }>}
   */
  open(files, board) {
    return this.#session.run(async (engine) => {
      await upload(engine, files);
      const [found, tree] = await engine.replaceGame([`open ${board}`, "gettree"]);
      const [{ games, broken }] = parseRows(found);
      if (Number(games) > 1) {
        writeJson("sessionStorage", ownKey(HAS_OPENED), true);
        this.explorerNames = splitByGameFile(files).map(explorerName);
        await put(this.#store, COLLECTION, { files, board }).catch(this.#warn);
      }
      return { count: Number(games), broken: Number(broken), tree: JSON.parse(tree) };
    });
  }

  /**
   * @param {number} [first]
   * @param {string} [search]
   */
  games(first, search) {
    return this.#session.run((engine) => listGames(engine, first, search));
  }

  /** @param {number} number */
  pick(number) {
    return this.#session.run((engine) => pickGame(engine, number));
  }
}
