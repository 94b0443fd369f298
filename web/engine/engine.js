// An engine session as the page uses it.

/** @import { Line, ScoredTurn } from "../base/types.js" */
import { Client } from "./client.js";
import { parseMoves } from "./replies.js";
import { connect } from "./transport.js";

/** The session ended before it replied. */
export class Disconnected extends Error {}

/** An engine session that connects on the first command, and reconnects on the next command if it has ended. */
export class Engine {
  /** @type {Client | null} */
  #client = null;
  /** The session's game and size as `newgame` takes them, or an empty string if they are not known. */
  #board = "";

  get isConnected() {
    return this.#client?.isOpen ?? false;
  }

  /**
   * Sends a command. If the engine refuses it, rejects with the error message.
   * @param {string} command
   * @param {(line: string) => void} [onLine] Gets each line of a successful reply as it comes.
   * @returns {Promise<string>}
   */
  ask(command, onLine) {
    return (this.#client?.isOpen ? this.#client : this.#start()).ask(command, onLine);
  }

  /**
   * Sends `commands` without waiting for replies in between, so that no other caller's command can come among them.
   * @param {string[]} commands
   */
  askAll(commands) {
    return Promise.all(commands.map((command) => this.ask(command)));
  }

  /**
   * Sets up the position at the end of a line of play, then sends `commands`, and gives their replies.
   * @param {Line} line
   * @param {string[]} commands
   */
  async askAt({ game, size, board, moves }, commands) {
    // `newgame` clears the transposition table, so it is sent only when the game or the size changes.
    const setup = this.isConnected && this.#board === `${game} ${size}` ? [] : [`newgame ${game} ${size}`];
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

  /** Stops the searches requested so far. Each replies with its best result up to then. */
  stop() {
    if (this.#client && !this.#client.isIdle) this.#client.stop().catch(() => {});
  }

  close() {
    this.#client?.close();
  }

  #start() {
    this.#client = new Client(connect, (cause) => new Disconnected(cause?.message ?? "The engine is not running."));
    this.#board = "";
    // Selects the native dialect, in case the engine detects its dialect from the first command.
    this.#client.ask("newgame reversi").catch(() => {});
    return this.#client;
  }
}

/**
 * @param {Record<string, string>} row A row of the reply to `book` or `analyze`. Only Connect6 rows have `chance`.
 * @returns {ScoredTurn}
 */
export function parseScoredTurn({ move, score, chance, certainty }) {
  return { turn: parseMoves(move), score, lead: chance ? Number(chance) - 50 : Number(score), certainty };
}
