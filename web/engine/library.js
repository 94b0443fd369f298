// The collection (the games of the last files opened) and the explorer's databases. They have an engine session of
// their own, as reading them may take seconds.

/** @import { GameDetails, GameTree, Line } from "../base/types.js" */
/** @import { Upload } from "../state/store.js" */
import { readJson, storedFiles, writeJson } from "../state/store.js";
import { Engine, parseRows } from "./engine.js";

/** The bytes in one `upload` command. As Base64 they are 256 KiB, a quarter of the protocol's longest line. */
const CHUNK_BYTES = 3 << 16;
const MAX_UPLOAD_BYTES = 64 << 20;
/**
 * A key in both storages. In sessionStorage it holds the URL path of the page on which the user opened a collection,
 * which is new on each run of the server. In localStorage it holds the game and size chosen for that collection.
 */
const COLLECTION_KEY = "flipsix.collection";

// The replies of `games` and `explore`.
/** @typedef {GameDetails & { number: number, result?: string, moves: number, error?: string }} GameListing */
/** @typedef {{ name: string, total: number, found: number, games: GameListing[] }} GamePage */
/** @typedef {{ games: number, wins: number, draws: number, losses: number, margin: number | null }} ResultTotals */
/** @typedef {ResultTotals & { turn: string[], players: [string, number][] }} ExplorerMove */
/** @typedef {ResultTotals & { total: number, moves: ExplorerMove[], latest: GameListing[] }} Exploration */

/**
 * Quotes a user's text as one command argument, cut to 60 characters. The protocol has no escapes, so quotes and
 * control characters become spaces.
 * @param {string} text
 */
function quoted(text) {
  return `"${text
    .replace(/["\p{Cc}]/gu, " ")
    .slice(0, 60)
    .toWellFormed()}"`;
}

/**
 * Replaces the files that an engine session holds in memory.
 * @param {Engine} engine
 * @param {Upload[]} files
 */
export async function upload(engine, files) {
  await engine.ask("upload");
  const names = new Set();
  for (const { name, bytes } of files) {
    // The engine appends to a file of the same name, so a repeated name gets a number.
    const word = quoted(names.has(name.slice(-50)) ? `${names.size} ${name.slice(-50)}` : name.slice(-50));
    names.add(name.slice(-50));
    for (let start = 0; start === 0 || start < bytes.length; start += CHUNK_BYTES) {
      const letters = Array.from(bytes.subarray(start, start + CHUNK_BYTES), (byte) => String.fromCharCode(byte));
      await engine.ask(`upload ${word} "${btoa(letters.join(""))}"`);
    }
  }
}

/**
 * @param {Iterable<File>} files
 * @returns {Promise<Upload[]>}
 */
export async function readFiles(files) {
  const all = [...files];
  const bytes = all.reduce((sum, { size }) => sum + size, 0);
  if (bytes > MAX_UPLOAD_BYTES) throw new Error(`At most ${MAX_UPLOAD_BYTES >> 20} MiB can be opened at a time.`);
  return Promise.all(all.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })));
}

export class Library {
  #engine = new Engine();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** Whether the collection is the file that was named on the command line. */
  isFromCommandLine = false;

  /** @param {(message: string) => void} warn */
  constructor(warn) {
    this.warn = warn;
  }

  /**
   * Reads record files, and gives their first readable game. If they hold several games, those become the collection.
   * @param {Upload[]} files
   * @param {string} board The game and size, for records that do not give them.
   * @returns {Promise<{ count: number, broken: number, tree: GameTree }>}
   */
  open(files, board) {
    return this.#enqueue(async () => {
      await upload(this.#engine, files);
      const [found, tree] = await this.#engine.replaceGame([`open ${board}`, "gettree"]);
      const { games, broken } = parseRows(found)[0];
      const count = Number(games);
      if (count > 1) {
        writeJson("sessionStorage", COLLECTION_KEY, location.pathname);
        writeJson("localStorage", COLLECTION_KEY, board);
        await this.#warnIfNotStored(storedFiles("collection", [files]));
      }
      return { count, broken: Number(broken), tree: JSON.parse(tree) };
    });
  }

  /**
   * One page of the collection's games that match `search`.
   * @param {number} first The position of the page's first game among the matching games, from 1.
   * @param {string} search
   * @returns {Promise<GamePage>}
   */
  games(first, search) {
    const words = search.split(/\s+/).filter(Boolean).map(quoted);
    return this.#enqueue(async () => JSON.parse(await this.#engine.ask(`games ${first} ${words.join(" ")}`)));
  }

  /**
   * @param {number} number
   * @returns {Promise<GameTree>}
   */
  pick(number) {
    return this.#enqueue(async () => JSON.parse((await this.#engine.replaceGame([`pick ${number}`, "gettree"]))[1]));
  }

  /**
   * @param {Upload[]} files
   * @returns {Promise<{ added: number, broken: number, error?: string, notes?: string[] }>}
   */
  addDatabases(files) {
    return this.#enqueue(async () => {
      await upload(this.#engine, files);
      const reply = JSON.parse(await this.#engine.ask("database"));
      await this.#warnIfNotStored(storedFiles("databases").then((kept) => storedFiles("databases", [...kept, files])));
      return reply;
    });
  }

  clearDatabases() {
    return this.#enqueue(() =>
      Promise.all([this.#engine.ask("clear_database"), this.#warnIfNotStored(storedFiles("databases", []))]),
    );
  }

  /**
   * @param {Line} line
   * @param {string} player
   * @param {() => boolean} isWanted Checked after the earlier requests are done. If false, the result is null.
   * @returns {Promise<Exploration | null>}
   */
  explore(line, player, isWanted) {
    const ask = async () => JSON.parse((await this.#engine.askAt(line, [`explore ${quoted(player)}`]))[0]);
    return this.#enqueue(async () => (isWanted() ? ask() : null));
  }

  /**
   * A game of the explorer, rotated or mirrored to pass through the position of `line`.
   * @param {Line} line
   * @param {number} number
   * @returns {Promise<GameTree>}
   */
  exploredGame(line, number) {
    return this.#enqueue(async () =>
      JSON.parse((await this.#engine.askAt(line, [`explore_pick ${number}`, "gettree"]))[1]),
    );
  }

  /**
   * Runs `work` after the earlier requests, in a session that has the user's files.
   * @template T
   * @param {() => Promise<T>} work
   */
  #enqueue(work) {
    const done = this.#queue.then(() => (this.#engine.isConnected ? undefined : this.#restore())).then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {Promise<unknown>} storing */
  #warnIfNotStored(storing) {
    return storing.catch(() => this.warn("The browser cannot keep these files, so open them again after a reload."));
  }

  /** Uploads the collection and the databases that the browser has stored to a new engine session. */
  async #restore() {
    const hasFile = JSON.parse(await this.#engine.ask("games")).total > 0;
    this.isFromCommandLine = hasFile && readJson("sessionStorage", COLLECTION_KEY) !== location.pathname;
    const [collections, databases] = await Promise.all([storedFiles("collection"), storedFiles("databases")]).catch(
      () => [[], []],
    );
    const reopen = async (/** @type {Upload[]} */ files, /** @type {string} */ command) => {
      await upload(this.#engine, files);
      await this.#engine.replaceGame([command]).catch((error) => this.warn(error.message));
    };
    const board = readJson("localStorage", COLLECTION_KEY) ?? "";
    for (const files of this.isFromCommandLine ? [] : collections) await reopen(files, `open ${board}`);
    for (const files of databases) await reopen(files, "database");
  }
}
