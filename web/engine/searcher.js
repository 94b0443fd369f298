// The live analysis of the position on the board, and the engine's moves when the user plays against it.
//
// No search is open-ended: a position is searched in ever longer time slices, and the transposition table carries the
// work from one to the next. The page therefore also works with an engine that cannot be interrupted.

/** @import { Candidate, Line, Position } from "../base/types.js" */
import { Queue } from "../base/queue.js";
import { Disconnected, Engine, parseScoredTurn } from "./engine.js";
import { parseMoves, parseRows } from "./replies.js";

/** The times of the successive searches of one position. The last time is repeated. */
const SLICES_MS = [15, 80, 300, 1000, 3000];
/** The number of best turns to ask for (MultiPV) in Connect6, which has too many turns to score them all. */
const CONNECT6_LINES = 5;
/** The engine's time for a move in a game against the user. */
const MOVETIME_MS = 1000;

/** Runs one search job at a time, in an engine session of its own. A new job cancels the one before it. */
export class Searcher {
  #engine = new Engine();
  /** The number of the latest job. Replies to an earlier job are dropped. */
  #latestRequest = 0;
  /** Each job waits for the previous one to end, so that quick moves do not pile up searches. */
  #queue = new Queue();

  /** @param {(error: Error) => void} onError */
  constructor(onError) {
    this.onError = onError;
  }

  cancel() {
    this.#latestRequest++;
    this.#engine.stop();
  }

  /** Ends the session. The next job starts another. */
  close() {
    this.cancel();
    this.#engine.close();
  }

  /**
   * Scores the moves until all scores are exact, `seconds` have been used or another job starts.
   * @param {Position} position
   * @param {number} seconds
   * @param {(candidates: Candidate[], isBusy: boolean) => void} report Called after each time slice.
   */
  analyse({ line }, seconds, report) {
    const command = `analyze ${line.game === "reversi" ? "all" : CONNECT6_LINES}`;
    this.#start(async (ask) => {
      for (let step = 0, used = 0, isBusy = true; isBusy; step++) {
        const slice = SLICES_MS[Math.min(step, SLICES_MS.length - 1)];
        const reply = await ask(line, [`set movetime ${slice}`, command]);
        if (reply === null) return;
        const candidates = parseRows(reply).map((row) => {
          return { ...parseScoredTurn(row), pv: parseMoves(row.pv), depth: Number(row.depth) };
        });
        used += slice;
        isBusy = used < seconds * 1000 && candidates.some(({ certainty }) => certainty !== "exact");
        report(candidates, isBusy);
      }
    });
  }

  /**
   * Asks which turn the engine would play at `level`.
   * @param {Position} position
   * @param {string} level
   * @param {(turn: string[]) => void} report
   */
  chooseMove({ line }, level, report) {
    this.#start(async (ask) => {
      const reply = await ask(line, [`set level ${level}`, `set movetime ${MOVETIME_MS}`, "reg_genmove"]);
      if (reply !== null) report(parseMoves(reply));
    });
  }

  /** @param {(ask: (line: Line, commands: string[]) => Promise<string | null>) => Promise<void>} work */
  #start(work) {
    this.cancel();
    const request = this.#latestRequest;
    const isWanted = () => request === this.#latestRequest;
    /**
     * Gives the reply to the last command, or null if the job was cancelled. A lost session is restarted once.
     * @type {Parameters<typeof work>[0]}
     */
    const ask = async (line, commands) => {
      const send = async () => (isWanted() ? await this.#engine.askAt(line, commands) : []);
      const replies = await send().catch((error) => (error instanceof Disconnected ? send() : Promise.reject(error)));
      return isWanted() ? replies[replies.length - 1] : null;
    };
    this.#queue.add(() => (isWanted() ? work(ask) : undefined)).catch((error) => isWanted() && this.onError(error));
  }
}

/**
 * Whether the best line of `later` was searched at least as deeply as that of `earlier`. An exact score counts as
 * infinitely deep, and a selective endgame search as one ply more than its depth.
 * @param {Candidate[]} later
 * @param {Candidate[]} earlier
 */
export function isAtLeastAsDeep([later], [earlier]) {
  const effectiveDepth = (/** @type {Candidate} */ { certainty, depth }) =>
    certainty === "exact" ? Infinity : depth + Number(certainty === "selective");
  return !earlier || effectiveDepth(later) >= effectiveDepth(earlier);
}
