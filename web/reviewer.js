// Reviews lines of play in a session of its own, so that live scores go on meanwhile.

/** @import { Judgement, Line, Node, Study } from "./types.js" */
import { Disconnected, Engine } from "./engine.js";
import { lineTo } from "./position.js";
import { annotate } from "./tree.js";

/** Milliseconds for each search. */
export const QUICK_REVIEW = 60;
const JUDGING_MOVETIME = 400;

export class Reviewer {
  #engine = new Engine();
  /** The review that is running. @type {{ study: Study, done: number } | null} */
  running = null;

  cancel() {
    if (this.running) this.#engine.close();
    this.running = null;
  }

  /**
   * Writes a review on a line's nodes. Tells whether it was finished.
   * @param {Study} study
   * @param {Node[]} line
   * @param {number} movetime
   * @param {() => void} onProgress
   */
  async review(study, line, movetime, onProgress) {
    this.cancel();
    const running = (this.running = { study, done: 0 });
    const advance = (/** @type {string} */ text) => {
      const { stones, lead } = text.startsWith("{") ? JSON.parse(text) : {};
      if (!stones) return;
      line[stones].lead = lead;
      running.done = 1 - stones / line.length;
      onProgress();
    };
    try {
      const [, reply] = await Promise.all([
        this.#engine.about(lineTo(study, line[line.length - 1]), [`set movetime ${movetime}`]),
        this.#engine.ask(`review ${study.prescribed}`, advance),
      ]);
      const last = reply.slice(reply.lastIndexOf("\n") + 1);
      if (last.startsWith("?")) throw new Error(last.slice(2));
      annotate(line, JSON.parse(last));
      return true;
    } catch (error) {
      if (error instanceof Disconnected && this.running !== running) return false;
      throw error;
    } finally {
      if (this.running === running) this.running = null;
    }
  }

  /**
   * Judges the last turn of a line.
   * @param {Line} line
   * @returns {Promise<Judgement>}
   */
  async judge(line) {
    this.cancel();
    return JSON.parse((await this.#engine.about(line, [`set movetime ${JUDGING_MOVETIME}`, "review_turn"]))[1]);
  }
}
