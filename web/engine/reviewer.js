// Reviews games in an engine session of its own, so that the live analysis of the board can go on meanwhile.

/** @import { Judgement, Line, Study, TreeNode } from "../base/types.js" */
import { annotate } from "../state/tree.js";
import { Disconnected, Engine } from "./engine.js";
import { lineTo } from "./position.js";

/** The time for each search of the automatic review. */
export const QUICK_REVIEW_MS = 60;
/** The time for each search that judges the user's answer in practice mode. */
const JUDGING_MOVETIME_MS = 400;

export class Reviewer {
  #engine = new Engine();
  /** The review that is running, with its progress from 0 to 1. @type {{ study: Study, done: number } | null} */
  running = null;

  cancel() {
    if (this.running) this.#engine.close();
    this.running = null;
  }

  /**
   * Reviews `line`, and stores the findings in its nodes. Gives false if the review was cancelled.
   * @param {Study} study
   * @param {TreeNode[]} line
   * @param {number} movetime Milliseconds for each search.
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
        this.#engine.askAt(lineTo(study, line[line.length - 1]), [`set movetime ${movetime}`]),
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
    return JSON.parse((await this.#engine.askAt(line, [`set movetime ${JUDGING_MOVETIME_MS}`, "review_turn"]))[1]);
  }
}
