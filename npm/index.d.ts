export type Game = "reversi" | "connect6";
export type Colour = "black" | "white";
/**
 * A disc, a stone or `pass`. In Reversi `4c` is row 4, counted from 1 at the top, and column c; `c4` is read too.
 * In Connect6 `J9` is column J and row 9, counted from 0 at the top.
 */
export type Move = string;

/** The options that can be changed at any time. */
export interface EngineOptions {
  /** The playing strength: one of these names, or a number from 1 (weakest) to 10. */
  level?: "random" | "greedy" | "max" | number;
  /** Milliseconds for each search, 1000 by default. Here and in `depth` and `nodes`, 0 is no limit. */
  movetime?: number;
  depth?: number;
  nodes?: number;
  /** The size of the transposition table in MiB, 64 by default. */
  hash?: number;
  /** Makes the random choices repeatable. */
  seed?: number | "random";
  book?: boolean;
  /** The most discs that a book move may give away against the best, 0.5 by default. */
  variety?: number;
  /** Whether to think on the opponent's time. */
  ponder?: boolean;
  /** Milliseconds added to a clock after each turn. */
  increment?: number;
  /** Milliseconds of lag to allow for on each move. */
  margin?: number;
  /** How moves name Connect6 cells: the centre of 19×19 is `J9`, `j10` or `J10`. `native` by default. */
  coordinates?: "native" | "little-golem" | "championship";
}

/** What a session starts with. */
export interface Options extends EngineOptions {
  /** The text protocol. `connect` takes any of these; `Engine` takes only `native` (its default), `gtp` and `gogui`. */
  protocol?: "native" | "gtp" | "gogui" | "nboard" | "sau" | "connectmore" | "botzone" | "edax" | "xboard" | "cassio";
  game?: Game;
  /** Even, from 4 to 20, for Reversi; from 6 to 26 for Connect6. */
  size?: number;
  /** Be a Botzone bot that stays running between its turns. */
  keepRunning?: boolean;
}

export interface Position {
  game: Game;
  size: number;
  /** The cells as `board[row][column]`, both from 0 at the top left. */
  board: (Colour | null)[][];
  /** The side to move, or null after the end. */
  turn: Colour | null;
  /** The moves left in this turn: 1 in Reversi, 1 or 2 in Connect6, and 0 after the end. */
  stonesLeft: number;
  /** The number of Black's discs or stones. */
  black: number;
  /** The number of White's discs or stones. */
  white: number;
  result: "ongoing" | Colour | "draw";
  /** The stones that won a game of Connect6. Otherwise empty. */
  six: Move[];
  /** The last named opening that the game passed through. */
  opening: string | null;
  /** The position as `setPosition` takes it. */
  obf: string;
}

export interface Abortable {
  /** Aborting ends this call's search and no other, and rejects the call with the signal's reason. */
  signal?: AbortSignal;
}

/** If a call gives any limit, its limits replace all three of the engine's for that call. 0 is no limit. */
export interface SearchOptions extends Abortable, Pick<EngineOptions, "movetime" | "depth" | "nodes"> {}

export interface MultiPV {
  /** How many of the best turns to score, 1 by default. Only Reversi takes `all`. */
  lines?: number | "all";
}

/** `selective` means that the search reached the end of the game, but cut unlikely lines. */
export type Certainty = "estimate" | "selective" | "exact";

/** A turn and its score for the side to move. */
export interface ScoredMove {
  /** The turn: one move in Reversi, and one or two in Connect6. */
  moves: Move[];
  /**
   * Reversi: the final disc difference. Connect6: hundredths of the log-odds of winning, or `Infinity` with `winIn` and
   * `-Infinity` with `lossIn`.
   */
  score: number;
  /** Connect6: the turns to a forced win. */
  winIn?: number;
  /** Connect6: the opponent's turns to a forced win. */
  lossIn?: number;
  /** Connect6: the chance of winning, in percent. */
  chance?: number;
  certainty: Certainty;
  /** Plies in Reversi. In Connect6, one more each time the search's visits grow fourfold. */
  depth: number;
}

export interface Line extends ScoredMove {
  /** The principal variation, which starts with `moves`. */
  pv: Move[];
}

export interface Analysis {
  /** Best first, and never empty. */
  lines: Line[];
  nodes: number;
  /** In milliseconds. */
  time: number;
}

export interface Solution {
  /** For the side to move. It is `unknown` if the search was stopped, or found no forced win in Connect6. */
  result: "win" | "loss" | "draw" | "unknown";
  /** Reversi, if solved: the final disc difference. */
  score?: number;
  /** Reversi, if stopped: the disc difference that the search expected. */
  estimate?: number;
  /** Connect6, if solved: the winner's turns. */
  turns?: number;
  /** The best turn. It is empty for an `unknown` result in Connect6. */
  moves: Move[];
  /** The principal variation. It is empty for an `unknown` result. */
  pv: Move[];
  nodes: number;
  /** In milliseconds. */
  time: number;
}

export interface Lead {
  /** Black's lead: in discs, or in Connect6 in percentage points above 50. */
  lead: number;
  /** Whether `lead` is exact. */
  proved: boolean;
}

/** Black's lead after a turn. */
export interface ReviewProgress extends Lead {
  /** How many discs or stones have been played after the turn. */
  stones: number;
}

export interface ReviewedTurn extends ReviewProgress {
  played: Move[];
  /** A better turn, or empty if the one played was as good. */
  best: Move[];
  /** The principal variation from `best`. */
  pv: Move[];
  /** What the turn lost, as text to show. */
  loss: string;
  mark: "inaccuracy" | "mistake" | "blunder" | null;
  /** Why the turn is not blamed. */
  theory: "book" | "prescribed" | null;
  turningPoint: boolean;
  /** Whether the turn has a mark, missed or allowed a forced win, or is the turning point. */
  notable: boolean;
  /** The turn in a sentence or three. */
  text: string;
}

export interface PlayerSummary {
  /** The sum over the player's turns, in the unit of `lead`. */
  loss: number;
  moves: number;
  bestMoves: number;
  inaccuracies: number;
  mistakes: number;
  blunders: number;
}

/** Black's lead at the start, and the turns. After `stop`, it has only the turns judged so far. */
export interface Review extends Lead {
  turns: ReviewedTurn[];
  summary: { black: PlayerSummary; white: PlayerSummary; conclusion: string };
}

/** The limits are for each of the review's searches. */
export interface ReviewOptions extends SearchOptions {
  /** How many opening discs or stones the players did not choose. They are not blamed. */
  prescribed?: number;
  /** Called for each turn as it is judged, the last first. */
  onProgress?: (progress: ReviewProgress) => void;
}

export interface LoadOptions {
  /** The game, for a record that does not name it. */
  game?: Game;
  /** The board size, for a record that does not give it. */
  size?: number;
  /** Which game to take, from 1. If it is missing or broken, the call rejects, with the first good game loaded. */
  number?: number;
}

export interface LoadedRecord {
  /** How many games the record holds, with the broken ones. */
  games: number;
  broken: number;
  /** Each is empty if the record does not give it. */
  details: { black: string; white: string; event: string; date: string };
  /** What the reader guessed or dropped. */
  notes: string[];
}

export type RecordFormat = "sgf" | "ggf" | "pgn" | "obf" | "transcript" | "championship";

export interface ExportedRecord {
  text: string;
  /** The format's file extension, without a dot. */
  extension: string;
  /** What the format could not hold. */
  note?: string;
}

/**
 * An engine in a worker of its own. Calls run in the order in which they are made. One that the engine refuses rejects
 * with the engine's words.
 */
export class Engine {
  constructor(options?: Options);

  /** Starts a game, on its usual board unless `size` is given. Without `game`, starts the current game again. */
  newGame(game?: Game, size?: number): Promise<void>;
  /**
   * Sets a position of the current game and size, with no history.
   * @param obf The cells in reading order, `X` for Black, `O` for White and `-` for empty, then the side to move.
   */
  setPosition(obf: string): Promise<void>;
  /** Plays all the moves or none. A string may hold several, with spaces between. A forced pass may be left out. */
  play(moves: string | readonly Move[]): Promise<void>;
  /** Takes back one disc, stone or pass. */
  undo(): Promise<void>;
  position(): Promise<Position>;
  /** In reading order: `pass` alone when it is forced, and none after the end. */
  legalMoves(): Promise<Move[]>;
  /** The moves so far, with the passes. */
  history(): Promise<Move[]>;

  /** The turn that the engine would play at its `level`, from the book or a search. Nothing is played. */
  bestMove(options?: SearchOptions): Promise<Move[]>;
  /** As `bestMove`, and plays the turn. An aborted call plays nothing. */
  genmove(options?: SearchOptions): Promise<Move[]>;
  /** Scores the best turns at full strength, without the book. */
  analyze(options?: SearchOptions & MultiPV): Promise<Analysis>;
  /**
   * Analyses with no limit, until `stop` or any other call, and then resolves to the last iteration. It is refused
   * where `canInterrupt` is false.
   */
  analyzeStream(onIteration: (analysis: Analysis) => void, options?: Abortable & MultiPV): Promise<Analysis>;
  /** Reversi: solves the position, however long that takes. Connect6: looks for a forced win within the limits. */
  solve(options?: SearchOptions): Promise<Solution>;
  /** The opening book's turns, best first. Empty out of the book. */
  book(): Promise<ScoredMove[]>;
  /** Judges every turn of the game so far. */
  review(options?: ReviewOptions): Promise<Review>;

  /** Sets the options in order, up to the first that is refused. */
  setOptions(options: EngineOptions): Promise<void>;
  getOptions(): Promise<Required<EngineOptions>>;

  /** Takes the first good game of a record in any format that flipsix reads, at its last move. */
  loadRecord(record: string | Uint8Array | ArrayBuffer, options?: LoadOptions): Promise<LoadedRecord>;
  /** Writes the game, as SGF by default. */
  exportRecord(format?: RecordFormat): Promise<ExportedRecord>;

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
 * where only a limit or `close` ends a search, so the command `analyze_stream` and `ponder` must not be used there.
 */
export const canInterrupt: boolean;
