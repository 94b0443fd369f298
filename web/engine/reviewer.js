// Reviews games in an engine session of its own, so that the live analysis of the board can go on meanwhile.

/** @import { Judgement, Line, LineReview, Score } from "../base/types.js" */
import { Disconnected, Engine } from "./engine.js";
import { parseReview, parseReviewProgress } from "./replies.js";

/** The time for each search of the automatic review. */
export const QUICK_REVIEW_MS = 60;
/** The time for each search that judges the user's answer in practice. */
const JUDGING_MOVETIME_MS = 400;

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
