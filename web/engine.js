// A client of the line protocol.

/** @import { Link } from "./transport.js" */
/** @import { Line } from "./types.js" */
import { connect } from "./transport.js";

/** The session ended before it replied. */
export class Disconnected extends Error {}

/**
 * @typedef {object} Request
 * @property {string[]} lines
 * @property {(text: string) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {(line: string) => void} [onLine]
 */

/** One session, which is started on demand, and again after it has ended. */
export class Engine {
  /** @type {Link | null} */
  #link = null;
  /** @type {Request[]} */
  #requests = [];
  #unfinished = "";
  #board = "";

  get isConnected() {
    return this.#link !== null;
  }

  /**
   * Sends a command. A refusal rejects with the engine's own words.
   * @param {string} command
   * @param {(line: string) => void} [onLine] Gets the lines after the first, as they come.
   * @returns {Promise<string>}
   */
  ask(command, onLine) {
    const link = this.#link ?? this.#start();
    return new Promise((resolve, reject) => {
      this.#requests.push({ lines: [], resolve, reject, onLine });
      link.send(command);
    });
  }

  /**
   * Sends commands with nothing between them.
   * @param {string[]} commands
   */
  askAll(commands) {
    return Promise.all(commands.map((command) => this.ask(command)));
  }

  /**
   * Sets up a line of play, then sends commands about it, and gives their replies.
   * @param {Line} line
   * @param {string[]} commands
   */
  async about({ game, size, board, moves }, commands) {
    // `newgame` empties the hash table, so it is sent only for another board.
    const setup = this.#board === `${game} ${size}` ? [] : [`newgame ${game} ${size}`];
    setup.push(`setboard ${board}`, ...(moves.length ? [`play ${moves.join(" ")}`] : []));
    const replies = this.askAll([...setup, ...commands]);
    this.#board = `${game} ${size}`;
    return (await replies).slice(setup.length);
  }

  /**
   * Sends commands that may change the game or its size, and gives their replies.
   * @param {string[]} commands
   */
  replaceGame(commands) {
    this.#board = "";
    return this.askAll(commands);
  }

  /** Ends the searches that have been asked for. They reply with what they have. */
  stop() {
    if (this.#requests.length) this.ask("stop").catch(() => {});
  }

  close() {
    this.#link?.close();
    this.#end();
  }

  #start() {
    const link = connect(
      (text) => this.#link === link && this.#receive(text),
      () => this.#link === link && this.#end(),
    );
    this.#link = link;
    // It selects the native dialect.
    this.ask("newgame reversi").catch(() => {});
    return link;
  }

  #end() {
    this.#link = null;
    this.#unfinished = this.#board = "";
    for (const request of this.#requests.splice(0)) request.reject(new Disconnected("The engine is not running."));
  }

  /** @param {string} text */
  #receive(text) {
    const lines = (this.#unfinished + text).split("\n");
    this.#unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const request = this.#requests[0];
      if (!request) return;
      if (line) {
        if (request.lines.push(line) > 1) request.onLine?.(line);
        continue;
      }
      this.#requests.shift();
      const reply = request.lines.join("\n");
      if (reply.startsWith("=")) request.resolve(reply.slice(1).trim());
      else request.reject(new Error(reply.slice(1).trim()));
    }
  }
}

/**
 * The `key=value` words of each line of a reply.
 * @param {string} reply
 * @returns {Record<string, string>[]}
 */
export function rows(reply) {
  const fields = (/** @type {string} */ line) => Object.fromEntries(line.split(" ").map((word) => word.split("=")));
  return reply.split("\n").filter(Boolean).map(fields);
}

/**
 * The moves in a reply or a value.
 * @param {string} [text]
 */
export function movesIn(text = "") {
  return text.split(/[ ,+]/).filter((move) => move && move !== "none");
}
