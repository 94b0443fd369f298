// The collection and the explorer's databases. They have a session of their own, as reading them may take seconds.

/** @import { Upload } from "./store.js" */
/** @import { Details, GameTree, Line } from "./types.js" */
import { Engine, rows } from "./engine.js";
import { keptFiles, recall, remember } from "./store.js";

/** As Base64 it is well within a line of the protocol. */
const CHUNK_BYTES = 3 << 16;
const MOST_BYTES = 64 << 20;
const OWN_COLLECTION = "flipsix.collection";

/** @typedef {Details & { number: number, result?: string, moves: number, error?: string }} Entry */
/** @typedef {{ name: string, total: number, found: number, games: Entry[] }} Page */
/** @typedef {{ games: number, wins: number, draws: number, losses: number, margin: number | null }} Totals */
/** @typedef {Totals & { turn: string[], players: [string, number][] }} Played */
/** @typedef {Totals & { total: number, moves: Played[], latest: Entry[] }} Exploration */

/**
 * A user's text as one argument. The protocol has no escapes, so what would end it becomes a space.
 * @param {string} text
 */
function quoted(text) {
  return `"${text
    .replace(/["\p{Cc}]/gu, " ")
    .slice(0, 60)
    .toWellFormed()}"`;
}

/**
 * @param {Engine} engine
 * @param {Upload[]} files
 */
export async function upload(engine, files) {
  await engine.ask("upload");
  const names = new Set();
  for (const { name, bytes } of files) {
    // Two files of one name would be joined.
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
  if (bytes > MOST_BYTES) throw new Error(`At most ${MOST_BYTES >> 20} MiB can be opened at a time.`);
  return Promise.all(all.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })));
}

export class Library {
  #engine = new Engine();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** Whether the collection is the file that was named on the command line. */
  isNamed = false;

  /** @param {(message: string) => void} warn */
  constructor(warn) {
    this.warn = warn;
  }

  /**
   * Reads files. Several games become the collection.
   * @param {Upload[]} files
   * @param {string} board The game and size, for records that do not give them.
   * @returns {Promise<{ count: number, broken: number, tree: GameTree }>}
   */
  open(files, board) {
    return this.#use(async () => {
      await upload(this.#engine, files);
      const [found, tree] = await this.#engine.replaceGame([`open ${board}`, "gettree"]);
      const { games, broken } = rows(found)[0];
      const count = Number(games);
      if (count > 1) {
        remember("sessionStorage", OWN_COLLECTION, location.pathname);
        remember("localStorage", OWN_COLLECTION, board);
        await this.#keep(keptFiles("collection", [files]));
      }
      return { count, broken: Number(broken), tree: JSON.parse(tree) };
    });
  }

  /**
   * @param {number} first
   * @param {string} search
   * @returns {Promise<Page>}
   */
  games(first, search) {
    const words = search.split(/\s+/).filter(Boolean).map(quoted);
    return this.#use(async () => JSON.parse(await this.#engine.ask(`games ${first} ${words.join(" ")}`)));
  }

  /**
   * @param {number} number
   * @returns {Promise<GameTree>}
   */
  pick(number) {
    return this.#use(async () => JSON.parse((await this.#engine.replaceGame([`pick ${number}`, "gettree"]))[1]));
  }

  /**
   * @param {Upload[]} files
   * @returns {Promise<{ added: number, broken: number, error?: string, notes?: string[] }>}
   */
  addDatabases(files) {
    return this.#use(async () => {
      await upload(this.#engine, files);
      const reply = JSON.parse(await this.#engine.ask("database"));
      await this.#keep(keptFiles("databases").then((kept) => keptFiles("databases", [...kept, files])));
      return reply;
    });
  }

  clearDatabases() {
    return this.#use(() => Promise.all([this.#engine.ask("clear_database"), this.#keep(keptFiles("databases", []))]));
  }

  /**
   * @param {Line} line
   * @param {string} player
   * @param {() => boolean} isWanted Asked when its turn has come.
   * @returns {Promise<Exploration | null>}
   */
  explore(line, player, isWanted) {
    const ask = async () => JSON.parse((await this.#engine.about(line, [`explore ${quoted(player)}`]))[0]);
    return this.#use(async () => (isWanted() ? ask() : null));
  }

  /**
   * @param {Line} line
   * @param {number} number
   * @returns {Promise<GameTree>}
   */
  exploredGame(line, number) {
    return this.#use(async () =>
      JSON.parse((await this.#engine.about(line, [`explore_pick ${number}`, "gettree"]))[1]),
    );
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   */
  #use(work) {
    const done = this.#queue.then(() => (this.#engine.isConnected ? undefined : this.#restore())).then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** @param {Promise<unknown>} storing */
  #keep(storing) {
    return storing.catch(() => this.warn("The browser cannot keep these files, so open them again after a reload."));
  }

  /** Gives a new session the files that were open. */
  async #restore() {
    const hasFile = JSON.parse(await this.#engine.ask("games")).total > 0;
    this.isNamed = hasFile && recall("sessionStorage", OWN_COLLECTION) !== location.pathname;
    const [collections, databases] = await Promise.all([keptFiles("collection"), keptFiles("databases")]).catch(() => [
      [],
      [],
    ]);
    const reopen = async (/** @type {Upload[]} */ files, /** @type {string} */ command) => {
      await upload(this.#engine, files);
      await this.#engine.replaceGame([command]).catch((error) => this.warn(error.message));
    };
    const board = recall("localStorage", OWN_COLLECTION) ?? "";
    for (const files of this.isNamed ? [] : collections) await reopen(files, `open ${board}`);
    for (const files of databases) await reopen(files, "database");
  }
}
