// Commands and their replies as promises, in the dialects that have GTP's framing.

/** @import { Options, connect } from "./index.js" */

/**
 * @typedef {object} Question
 * @property {(reply: string) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {(line: string) => void} [onLine]
 */

export class Client {
  #link;
  /** @type {Question[]} */
  #questions = [];
  /** What has come of the first question's reply. */
  #reply = "";
  /** @type {Error | undefined} */
  #ending;

  /**
   * @param {typeof connect} open
   * @param {Options} options
   */
  constructor(open, { protocol = "native", ...options }) {
    if (!["native", "gtp", "gogui"].includes(protocol)) throw new Error(`use connect() to speak ${protocol}`);
    const onClose = (/** @type {Error} */ error = new Error("the engine has been closed")) => {
      this.#ending = error;
      this.#questions.splice(0).forEach(({ reject }) => reject(error));
    };
    this.#link = open((text) => this.#take(text), onClose, { protocol, ...options });
  }

  /**
   * @param {string} command
   * @param {(line: string) => void} [onLine]
   * @returns {Promise<string>}
   */
  ask(command, onLine) {
    return new Promise((resolve, reject) => {
      const line = command.trim();
      if (this.#ending) throw this.#ending;
      // Anything else would get no reply, or several.
      if (!/^\w[^\r\n]*$/.test(line)) throw new Error(`not one command: ${JSON.stringify(command)}`);
      this.#questions.push({ resolve, reject, onLine });
      this.#link.send(line);
    });
  }

  async stop() {
    await this.ask("stop");
  }

  close() {
    this.#link.close();
  }

  /** @param {string} text Whole lines. */
  #take(text) {
    for (const line of text.split("\n").slice(0, -1)) {
      const [question] = this.#questions;
      if (!question) return;
      if (line) this.#add(question, line);
      else this.#settle(question);
    }
  }

  /**
   * @param {Question} question
   * @param {string} line
   */
  #add({ onLine }, line) {
    const content = this.#reply ? line : line.replace(/^[=?]\d* /, "");
    this.#reply += `${line}\n`;
    // In a task of its own, so that an error in the caller's code cannot lose the rest of the reply.
    if (onLine && content && this.#reply.startsWith("=")) queueMicrotask(() => onLine(content));
  }

  /** @param {Question} question */
  #settle({ resolve, reject }) {
    const text = this.#reply.replace(/^[=?]\d* \n?/, "").trimEnd();
    if (this.#reply.startsWith("=")) resolve(text);
    else reject(new Error(text));
    this.#questions.shift();
    this.#reply = "";
  }
}
