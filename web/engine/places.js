// Asks the engine which position each node of a tree has, so that transpositions can be found.

/** @import { Path, Study, TreeNode } from "../base/types.js" */
/** @import { Place } from "../state/graph.js" */
/** @import { Engine } from "./engine.js" */
import { identify } from "../base/symmetry.js";
import { graphOf } from "../state/graph.js";
import { lineTo } from "../state/study.js";
import { parseStanding } from "./replies.js";

/** The positions asked for at a time. The board's own questions wait for no more than these. */
const BATCH = 50;

/**
 * @param {TreeNode} node
 * @param {Path} [path]
 * @returns {Path[]}
 */
function pathsUnder({ children }, path = []) {
  return [path, ...children.flatMap((child) => pathsUnder(child, [...path, child.move]))];
}

export class Places {
  #engine;
  /** By the start, then by the moves. @type {Map<string, Map<string, Omit<Place, "path">>>} */
  #known = new Map();

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /**
   * The position after some moves from a study's start. They need not be in its tree.
   * @param {Study} study
   * @param {Path} path
   */
  async at(study, path) {
    const known = this.#from(study);
    let position = known.get(path.join());
    if (!position) {
      const [status, board] = await this.#engine.askAt(lineTo(study, path), ["status", "getboard"]);
      const standing = parseStanding(status, board);
      known.set(path.join(), (position = { ...identify(standing), turn: standing.turn }));
    }
    return { ...position, path };
  }

  /**
   * The graph of a study as it is when the engine has answered.
   * @param {() => Study} latest
   */
  async graph(latest) {
    for (;;) {
      const study = latest();
      const known = this.#from(study);
      const missing = pathsUnder(study.root).filter((path) => !known.has(path.join()));
      if (!missing.length) return graphOf(study, (path) => Object(known.get(path.join())));
      while (missing.length) await Promise.all(missing.splice(0, BATCH).map((path) => this.at(study, path)));
    }
  }

  /** @param {Study} study */
  #from({ game, board }) {
    const known = this.#known.get(`${game} ${board}`) ?? new Map();
    this.#known.set(`${game} ${board}`, known);
    return /** @type {Map<string, Omit<Place, "path">>} */ (known);
  }
}
