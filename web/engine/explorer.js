// The opening explorer's games: those of the command line, and of the files that the library keeps for it.

/** @import { Exploration, ExplorerFile, GameFilter, GameTree, Line, Upload } from "../base/types.js" */
/** @import { Store } from "../library/contract.js" */
/** @import { Engine } from "./engine.js" */
import { read, take } from "../library/documents.js";
import { explorerName, keepInExplorer, splitByGameFile } from "../library/files.js";
import { FileSession, reportTo } from "./session.js";
import { quoted, upload } from "./uploads.js";

/** The reply of `database`. */
/** @typedef {{ added: number, broken: number, duplicate?: boolean, error?: string, notes?: string[] }} Added */

/**
 * @param {Engine} engine
 * @returns {Promise<{ files: ExplorerFile[], collection: boolean }>}
 */
async function sourcesOf(engine) {
  return JSON.parse(await engine.ask("databases"));
}

/**
 * @param {Engine} engine
 * @param {Line} line
 * @param {GameFilter} filter
 * @returns {Promise<Exploration>}
 */
async function exploreAt(engine, line, filter) {
  // The space keeps the engine from taking the apostrophe of a name such as 't Hart for a quote.
  const words = Object.entries(filter).flatMap(([key, value]) => (value ? quoted(`${key}= ${value}`) : []));
  return JSON.parse((await engine.askAt(line, [`explore ${words.join(" ")}`]))[0]);
}

export class Explorer {
  #store;
  #session;
  /** The library's documents, each with its place in the engine's list of files. @type {Map<string, number>} */
  #places = new Map();

  /**
   * @param {Store} store
   * @param {(error: Error) => void} warn Gets the reason why a stored file is left out.
   */
  constructor(store, warn) {
    this.#store = store;
    this.#session = new FileSession(async (engine) => {
      this.#places.clear();
      for (const { name } of await store.list("explorer")) {
        await read(store, name)
          .then((stored) => stored && this.#load(engine, name, stored))
          .catch(reportTo(warn));
      }
    });
  }

  /**
   * @param {Engine} engine
   * @param {string} name
   * @param {{ files: Upload[], board: string }} document `board` is for records that do not give their own.
   * @returns {Promise<Added>}
   */
  async #load(engine, name, { files, board }) {
    const { length } = (await sourcesOf(engine)).files;
    await upload(engine, files);
    const replies = await engine.replaceGame(board ? [`open ${board}`, "database_collection"] : ["database"]);
    const reply = JSON.parse(replies[replies.length - 1]);
    if (!this.#places.has(name)) this.#places.set(name, reply.duplicate || !reply.added ? -1 : length);
    return reply;
  }

  /** @param {string} name */
  has(name) {
    return this.#places.has(name);
  }

  /**
   * Adds files, and keeps them in the library. Gives the engine's reply for each file of games.
   * @param {Upload[]} all
   */
  add(all, board = "") {
    return this.#session.run(async (engine) => {
      const replies = [];
      for (const files of splitByGameFile(all)) {
        const reply = await this.#load(engine, explorerName(files), { files, board });
        if (reply.added || reply.duplicate) await keepInExplorer(this.#store, files, board);
        replies.push(reply);
      }
      return replies;
    });
  }

  /**
   * Adds the collection of the command line, until the page is left.
   * @returns {Promise<Added[]>}
   */
  addCommandLineCollection() {
    return this.#session.run(async (engine) => [JSON.parse(await engine.ask("database_collection"))]);
  }

  /** @param {string} document */
  async remove(document) {
    await take(this.#store, document);
    await this.reset();
  }

  reset() {
    return this.#session.reset();
  }

  /**
   * @param {Line} line
   * @param {GameFilter} filter
   * @param {() => boolean} isWanted Checked after the earlier requests are done. If false, the result is null.
   * @returns {Promise<{ found: Exploration, files: ExplorerFile[], hasCollection: boolean } | null>}
   *   `hasCollection` is of the command line's collection.
   */
  explore(line, filter, isWanted) {
    return this.#session.run(async (engine) => {
      if (!isWanted()) return null;
      const found = await exploreAt(engine, line, filter);
      const { files, collection } = await sourcesOf(engine);
      for (const [document, place] of this.#places) if (files[place]) files[place].document = document;
      return { found, files, hasCollection: collection };
    });
  }

  /**
   * What was played at the end of a line, in the games that pass a filter.
   * @param {Line} line
   * @param {GameFilter} filter
   */
  turns(line, filter) {
    return this.#session.run((engine) => exploreAt(engine, line, filter));
  }

  /**
   * A game of the explorer, rotated or mirrored to pass through the position of `line`.
   * @param {Line} line
   * @param {number} number
   * @returns {Promise<GameTree>}
   */
  game(line, number) {
    return this.#session.run(async (engine) =>
      JSON.parse((await engine.askAt(line, [`explore_pick ${number}`, "gettree"]))[1]),
    );
  }
}
