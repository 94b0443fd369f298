/** What a session starts with. The options from `level` on can be changed later with the command `set`. */
export interface Options {
  /** The text protocol. `connect` takes any of these; `Engine` takes only `native` (its default), `gtp` and `gogui`. */
  protocol?: "native" | "gtp" | "gogui" | "nboard" | "sau" | "connectmore" | "botzone" | "edax" | "xboard" | "cassio";
  game?: "reversi" | "connect6";
  /** Even, from 4 to 20, for Reversi; from 6 to 26 for Connect6. */
  size?: number;
  /** Be a Botzone bot that stays running between its turns. */
  keepRunning?: boolean;
  /** The playing strength: one of these names, or a number from 1 (weakest) to 10. */
  level?: "random" | "greedy" | "max" | number;
  /** Milliseconds for each search, 1000 by default. Here and in `depth` and `nodes`, 0 is no limit. */
  movetime?: number;
  depth?: number;
  nodes?: number;
  /** The size of the transposition table in MiB, 64 by default. */
  hash?: number;
  /** Makes the random choices repeatable. */
  seed?: number;
  book?: boolean;
  /** The most discs that a book move may give away against the best, 0.5 by default. */
  variety?: number;
  /** Whether to think on the opponent's time. */
  ponder?: boolean;
  /** Milliseconds added to a clock after each turn. */
  increment?: number;
  /** Milliseconds of lag to allow for on each move. */
  margin?: number;
}

/** An engine in a worker of its own. Commands run in the order in which they are sent. */
export class Engine {
  constructor(options?: Options);
  /**
   * Sends one command, and resolves to the text of its reply. If the engine refuses it, rejects with the error message.
   * @param onLine Gets each line of the reply as it comes. `analyze_stream` replies until the next command.
   */
  ask(command: string, onLine?: (line: string) => void): Promise<string>;
  /** Stops the searches requested so far. Each replies with its best result up to then. */
  stop(): Promise<void>;
  /** Ends the worker at once, and rejects all unanswered commands. An open engine keeps Node.js from exiting. */
  close(): void;
}

/** A session as raw text, like the native program's stdin and stdout. */
export interface Link {
  /** Sends one whole line or several, as text or as UTF-8. It may be called before the worker is ready. */
  send(lines: string | Uint8Array): void;
  /** Ends the input. The session closes when all that was sent has been run. */
  end(): void;
  /** Ends the worker at once. */
  close(): void;
}

/**
 * Starts a session in any dialect, in a worker of its own.
 * @param onText Gets the output.
 * @param onClose Called once, when the session has ended: with the cause, if it failed.
 */
export function connect(onText: (text: string) => void, onClose?: (error?: Error) => void, options?: Options): Link;

/**
 * Whether a running search can receive input. It is false in browsers without JavaScript Promise Integration,
 * where only a limit or `close` ends a search, so `analyze_stream` and `ponder` must not be used there.
 */
export const canInterrupt: boolean;
