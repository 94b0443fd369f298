// Reviews games in an engine session of its own, so that the live analysis of the board can go on meanwhile.

/** @import { Colour, Judgement, Line, LineReview, Problem, Score } from "../base/types.js" */
import { Disconnected, Engine } from "./engine.js";
import { parseMoves, parseReview, parseReviewProgress, parseRows } from "./replies.js";

/** The time for each search of the automatic review. */
export const QUICK_REVIEW_MS = 60;
/** The time for each search that judges the user's answer in practice. */
const JUDGING_MOVETIME_MS = 400;
/** The time for each search for a forced win in a game. Most short wins take far less. */
const PROBLEM_MOVETIME_MS = 100;
/** The time to prove that an answer wins, before it is taken for a miss. */
const PROOF_MOVETIME_MS = 3000;

export class Reviewer {
  #engine = new Engine();
  /** Stands for the request that is running. @type {object | null} */
  #running = null;

  cancel() {
    if (this.#running) this.#engine.close();
    this.#running = null;
  }

  closeIfIdle() {
    if (!this.#running) this.#engine.close();
  }

  /**
   * Reviews a line, in place of any request that is running. Gives null if it is cancelled in turn.
   * @param {Line} line
   * @param {{ prescribed: number, movetime: number }} options `movetime` is the milliseconds for each search.
   * @param {(stones: number, score: Score) => void} [onScore] Gets the score after each turn, the last first.
   * @returns {Promise<LineReview | null>}
   */
  review(line, { prescribed, movetime }, onScore) {
    const onLine = (/** @type {string} */ text) => {
      const progress = parseReviewProgress(text);
      if (progress) onScore?.(progress.stones, { lead: progress.lead, proved: progress.proved });
    };
    return this.#run(async () => {
      const [, reply] = await Promise.all([
        this.#engine.askAt(line, [`set movetime ${movetime}`]),
        this.#engine.ask(`review ${prescribed}`, onLine),
      ]);
      return { ...parseReview(reply), path: line.moves };
    });
  }

  /**
   * Judges the last turn of a line, with the opponent's best `reply` and the `reason` why the turn is bad, if it is.
   * @param {Line} line
   * @returns {Promise<Judgement & { reply: string[], reason: string } | null>}
   */
  judge(line) {
    const commands = [`set movetime ${JUDGING_MOVETIME_MS}`, "review_turn"];
    return this.#run(async () => JSON.parse((await this.#engine.askAt(line, commands))[1]));
  }

  /**
   * The first forced win in a line of Connect6, if one is found. Gives null if it is cancelled.
   * @param {Line} line
   * @param {number} longestWin In the winner's turns.
   * @param {Colour | ""} colour The winner, or empty for either.
   * @returns {Promise<{ problem: Problem | null } | null>}
   */
  findWin(line, longestWin, colour) {
    const commands = [`set movetime ${PROBLEM_MOVETIME_MS}`, `problem ${longestWin} ${colour}`];
    return this.#run(async () => ({ problem: JSON.parse((await this.#engine.askAt(line, commands))[1]) }));
  }

  /**
   * Tries to prove that the side to move in Connect6 wins or loses, within the turns given. Both are 0 if it cannot.
   * `reply` is that side's best turn.
   * @param {Line} line
   * @returns {Promise<{ winsIn: number, losesIn: number, reply: string[] } | null>}
   */
  prove(line) {
    const commands = [`set movetime ${PROOF_MOVETIME_MS}`, "solve", `set movetime ${QUICK_REVIEW_MS}`, "analyze"];
    return this.#run(async () => {
      const [, [solved], , [best]] = (await this.#engine.askAt(line, commands)).map(parseRows);
      const { turns = 0, loses_in = 0, move = best.move } = solved;
      return { winsIn: Number(turns), losesIn: Number(loses_in), reply: parseMoves(move) };
    });
  }

  /**
   * @template T
   * @param {() => Promise<T>} work
   */
  async #run(work) {
    this.cancel();
    const request = (this.#running = {});
    try {
      return await work();
    } catch (error) {
      if (error instanceof Disconnected && this.#running !== request) return null;
      throw error;
    } finally {
      if (this.#running === request) this.#running = null;
    }
  }
}
