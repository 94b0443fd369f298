// Commands and their replies as promises, in the dialects that have GTP's framing: a reply starts with `=` or `?`, and
// ends with an empty line. The npm package has a copy of this file, made by npm/build.js, so it must import nothing.

/**
 * A connection to one protocol session.
 * @typedef {object} Link
 * @property {(line: string) => void} send Sends a line. It may be called before the connection is ready.
 * @property {() => void} close Ends the session, and any search in it.
 */

/**
 * Starts a session. `onText` gets its output in pieces of any length, and `onClose` is called when it has ended.
 * @typedef {(onText: (text: string) => void, onClose: (cause?: Error) => void) => Link} Connect
 */

/**
 * A command that waits for its reply.
 * @typedef {object} PendingCommand
 * @property {(reply: string) => void} resolve
 * @property {(error: Error) => void} reject
 * @property {(line: string) => void} [onLine]
 */

export class Client {
  #link;
  #makeEndError;
  /** The unanswered commands, oldest first. Replies come in the same order. @type {PendingCommand[]} */
  #pending = [];
  /** The output after the last line break. */
  #partialLine = "";
  /** The lines received so far of the reply to the first pending command. */
  #reply = "";
  /** Set when the session ends. @type {Error | undefined} */
  #endError;

  /**
   * @param {Connect} connect
   * @param {(cause?: Error) => Error} [makeEndError] Makes the error that rejects commands once the session has ended.
   */
  constructor(connect, makeEndError = (cause) => cause ?? new Error("the engine has been closed")) {
    this.#makeEndError = makeEndError;
    this.#link = connect(
      (text) => this.#receive(text),
      (cause) => this.#end(cause),
    );
  }

  get isOpen() {
    return !this.#endError;
  }

  /** Whether every command has had its reply. */
  get isIdle() {
    return !this.#pending.length;
  }

  /**
   * Sends one command, and resolves to the text of its reply. If the engine refuses it, rejects with the error message.
   * @param {string} command
   * @param {(line: string) => void} [onLine] Gets each line of a successful reply as it comes.
   * @returns {Promise<string>}
   */
  ask(command, onLine) {
    return new Promise((resolve, reject) => {
      const line = command.trim();
      if (this.#endError) throw this.#endError;
      // Replies are matched to commands by order, so reject an empty line or a comment (no reply) and several lines.
      if (!/^\w[^\r\n]*$/.test(line)) throw new Error(`not one command: ${JSON.stringify(command)}`);
      this.#pending.push({ resolve, reject, onLine });
      this.#link.send(line);
    });
  }

  async stop() {
    await this.ask("stop");
  }

  close() {
    this.#link.close();
    // Reject the pending commands now, since a WebSocket's close event comes only later.
    this.#end();
  }

  /** @param {Error} [cause] */
  #end(cause) {
    const error = (this.#endError ??= this.#makeEndError(cause));
    for (const { reject } of this.#pending.splice(0)) reject(error);
  }

  /** @param {string} text */
  #receive(text) {
    const lines = (this.#partialLine + text).split("\n");
    this.#partialLine = lines.pop() ?? "";
    for (const line of lines) {
      const [command] = this.#pending;
      if (!command) return;
      if (line) this.#addLine(command, line);
      else this.#finishReply(command);
    }
  }

  /**
   * @param {PendingCommand} command
   * @param {string} line
   */
  #addLine({ onLine }, line) {
    const content = this.#reply ? line : line.replace(/^[=?]\d* /, "");
    this.#reply += `${line}\n`;
    // In a microtask, so that an exception in `onLine` cannot lose the rest of the reply.
    if (onLine && content && this.#reply.startsWith("=")) queueMicrotask(() => onLine(content));
  }

  /** @param {PendingCommand} command */
  #finishReply({ resolve, reject }) {
    const text = this.#reply.replace(/^[=?]\d* \n?/, "").trimEnd();
    if (this.#reply.startsWith("=")) resolve(text);
    else reject(new Error(text));
    this.#pending.shift();
    this.#reply = "";
  }
}
