// Live scores, and the engine's moves in a game against it.
//
// A search is never open-ended: the same position is searched for longer and longer, and the hash table carries
// the work over. So an engine that cannot be interrupted, as in a Web Worker, serves as well.

/** @import { Candidate, Line, Position } from "./types.js" */
import { Disconnected, Engine, movesIn, rows } from "./engine.js";

/** In milliseconds. The last is repeated. */
const SLICES = [15, 80, 300, 1000, 3000];
const CONNECT6_LINES = 5;
const MOVETIME = 1000;

export class Thinker {
  #engine = new Engine();
  /** Counts the requests. Work for any but the latest is dropped. */
  #request = 0;
  /** One search is sent at a time, so that quick moves do not pile up searches. */
  #idle = Promise.resolve();
  isBusy = false;

  /** @param {(error: Error) => void} onError */
  constructor(onError) {
    this.onError = onError;
  }

  cancel() {
    this.#request++;
    this.isBusy = false;
    this.#engine.stop();
  }

  /**
   * Scores the moves until they are proved, the time is used or another request comes.
   * @param {Position} position
   * @param {number} seconds
   * @param {(candidates: Candidate[]) => void} report
   */
  analyse({ line }, seconds, report) {
    const command = `analyze ${line.game === "reversi" ? "all" : CONNECT6_LINES}`;
    this.#start(async (ask) => {
      for (let step = 0, used = 0; this.isBusy; step++) {
        const slice = SLICES[Math.min(step, SLICES.length - 1)];
        const reply = await ask(line, [`set movetime ${slice}`, command]);
        if (reply === null) return;
        const candidates = rows(reply).map(({ move, pv, score, depth, certainty }) => {
          return { turn: movesIn(move), pv: movesIn(pv), score, depth: Number(depth), certainty };
        });
        used += slice;
        this.isBusy = used < seconds * 1000 && candidates.some(({ certainty }) => certainty !== "exact");
        report(candidates);
      }
    });
  }

  /**
   * @param {Position} position
   * @param {string} level
   * @param {(turn: string[]) => void} report
   */
  choose({ line }, level, report) {
    this.#start(async (ask) => {
      const reply = await ask(line, [`set level ${level}`, `set movetime ${MOVETIME}`, "reg_genmove"]);
      if (reply === null) return;
      this.isBusy = false;
      report(movesIn(reply));
    });
  }

  /** @param {(ask: (line: Line, commands: string[]) => Promise<string | null>) => Promise<void>} work */
  #start(work) {
    this.cancel();
    this.isBusy = true;
    const request = this.#request;
    const isWanted = () => request === this.#request;
    /** Gives the last reply, or null once it is no longer wanted. @type {Parameters<typeof work>[0]} */
    const ask = async (line, commands) => {
      const send = async () => (isWanted() ? await this.#engine.about(line, commands) : []);
      const replies = await send().catch((error) => (error instanceof Disconnected ? send() : Promise.reject(error)));
      return isWanted() ? replies[replies.length - 1] : null;
    };
    this.#idle = this.#idle
      .then(() => (isWanted() ? work(ask) : undefined))
      .catch((error) => {
        if (!isWanted()) return;
        this.isBusy = false;
        this.onError(error);
      });
  }
}

/**
 * Whether a search got at least as far as an earlier one.
 * @param {Candidate[]} later
 * @param {Candidate[]} earlier
 */
export function isAsDeep([later], [earlier]) {
  const reach = (/** @type {Candidate} */ { certainty, depth }) =>
    certainty === "exact" ? Infinity : depth + Number(certainty === "selective");
  return !earlier || reach(later) >= reach(earlier);
}
