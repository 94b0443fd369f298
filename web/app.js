// The study page's state, and all that changes it.

/** @import { Engine } from "./engine.js" */
/** @import { Candidate, GameTree, Mode, Node, Position, Study } from "./types.js" */
import { Thinker, isAsDeep } from "./analysis.js";
import { editMode } from "./edit.js";
import { Disconnected } from "./engine.js";
import { Library } from "./library.js";
import { leadOf } from "./notation.js";
import { playMode } from "./play.js";
import { describe, lineTo } from "./position.js";
import { practiceMode } from "./practice.js";
import { QUICK_REVIEW, Reviewer } from "./reviewer.js";
import { loadSettings } from "./settings.js";
import { recall, remember, store, storedStudies, studyOf } from "./store.js";
import { addChild, endOf, lineThrough, pathTo } from "./tree.js";
import { View } from "./view.js";

const TAB_KEY = "flipsix.tab";
const STORE_DELAY = 400;

/** The study that this tab had on its board before a reload. */
export function studyOfTab() {
  const { id, path } = recall("sessionStorage", TAB_KEY) ?? {};
  return path === location.pathname ? storedStudies().find((stored) => stored.id === id) : undefined;
}

export class App {
  thinker = new Thinker((error) => this.fail(error));
  reviewer = new Reviewer();
  library = new Library((message) => this.view.notify(message, true));
  settings = loadSettings();
  /** Scores belong to a node, so those of another position can never be drawn. @type {WeakMap<Node, Candidate[]>} */
  #scores = new WeakMap();
  /** @type {Promise<unknown>} */
  #actions = Promise.resolve();
  /** @type {WeakSet<Node>} */
  #started = new WeakSet();
  #storing = 0;

  /**
   * @param {Engine} engine The session for rules and records. It runs no long search, so it answers at once.
   * @param {Study} study
   * @param {Position} position Of the study's node.
   */
  constructor(engine, study, position) {
    this.engine = engine;
    this.study = study;
    this.position = position;
    this.view = new View(this);
  }

  /** @returns {Mode | null} */
  get mode() {
    const state = this.study.mode;
    if (state?.name === "play") return playMode(this, state);
    if (state?.name === "edit") return editMode(this, state);
    return state && practiceMode(this, state);
  }

  get showsScores() {
    return this.mode ? this.mode.showsScores : this.settings.scores;
  }

  get candidates() {
    return (this.showsScores && this.#scores.get(this.study.node)) || [];
  }

  /**
   * Runs an action after those before it, so that quick input is neither lost nor applied to the wrong position.
   * @template T
   * @param {() => T | Promise<T>} action
   */
  attempt(action) {
    const done = this.#actions.then(action);
    this.#actions = done.catch(() => {});
    return done;
  }

  /**
   * As {@link App.attempt}, and tells the user of a failure.
   * @param {() => unknown} action
   */
  act(action) {
    return this.attempt(action).catch((error) => this.fail(error));
  }

  /**
   * Starts work for a node in the background, unless that has been done.
   * @param {Node} node
   * @param {() => Promise<void>} work
   */
  async once(node, work) {
    if (this.#started.has(node)) return;
    this.#started.add(node);
    await work();
  }

  /**
   * Changes to a mode, or with null back to study.
   * @param {Study["mode"]} mode
   */
  enter(mode) {
    return this.act(() => {
      this.reviewer.cancel();
      this.study.mode = mode;
      this.refresh();
    });
  }

  /** @param {Study} study */
  async resume(study) {
    await this.show(study.node, study);
    this.reviewIfNew();
  }

  /** @param {Error} error */
  fail(error) {
    if (error instanceof TypeError) console.error(error);
    const advice = error instanceof Disconnected ? " Your work is kept. Start flipsix study again." : "";
    this.view.notify(error.message + advice, true);
  }

  /**
   * Puts a node on the board.
   * @param {Node} node
   * @param {Study} study
   */
  async show(node, study = this.study) {
    const position = await describe(this.engine, lineTo(study, node));
    if (study !== this.study) {
      this.store();
      this.reviewer.cancel();
    }
    study.node = node;
    [this.study, this.position] = [study, position];
    this.refresh();
  }

  /** Draws and stores the state, and starts the search that it calls for. */
  refresh() {
    this.thinker.cancel();
    this.mode?.arrive?.();
    if (this.showsScores && this.position.turn && !this.thinker.isBusy && !document.hidden) this.#analyse();
    this.view.draw();
    this.storeSoon();
  }

  #analyse() {
    const { position, study } = this;
    const { node } = study;
    this.thinker.analyse(position, this.settings.seconds, (candidates) => {
      if (isAsDeep(candidates, this.#scores.get(node) ?? [])) {
        this.#scores.set(node, candidates);
        const lead = leadOf(study.game, candidates[0].score) * (position.turn === "black" ? 1 : -1);
        if (!node.judgement) node.lead = lead;
      }
      this.view.drawScores();
    });
  }

  /**
   * Goes to the node that `choose` picks once the earlier actions are done.
   * @param {(node: Node) => Node | null | undefined} choose
   */
  go(choose) {
    return this.act(async () => {
      const node = choose(this.study.node);
      const isOwn = node && pathTo(node)[0] === this.study.root;
      if (isOwn && node !== this.study.node && !this.mode?.isFixed) await this.show(node);
    });
  }

  /**
   * Plays moves from the board's position, as a variation if need be. A move that is illegal adds nothing.
   * @param {string[]} moves
   */
  async play(moves) {
    const { study } = this;
    const line = { ...this.position.line, moves: [...this.position.line.moves, ...moves] };
    const [tree] = await this.engine.about(line, ["gettree"]);
    let { node } = study;
    // The engine's own list has each move's spelling and colour.
    for (const { move = "", colour = null } of /** @type {GameTree} */ (JSON.parse(tree)).nodes.slice(
      pathTo(node).length,
    )) {
      const known = node.children.find((child) => child.move === move);
      study.edited ||= !known && study.mode?.name !== "practice";
      node = known ?? addChild(study.game, node, move, colour);
    }
    this.mode?.played?.();
    await this.show(node);
  }

  /**
   * Plays moves that were offered for the position on the board, unless it has changed since.
   * @param {string[]} moves
   */
  offer(moves) {
    const { node } = this.study;
    return () => this.act(() => (node === this.study.node && !this.mode?.isFixed ? this.play(moves) : undefined));
  }

  /**
   * Opens a game, with the work done on it before if there is any.
   * @param {GameTree} tree
   * @param {(line: Node[]) => Node} [place] Picks the node to show from the main line.
   */
  async open(tree, place) {
    this.store();
    const study = studyOf(tree);
    await this.show(place?.(lineThrough(study.root)) ?? study.node, study);
    const notes = [...tree.notes, ...(study.edited ? ["This game has your earlier changes."] : [])];
    if (notes.length) this.view.notify(notes.join(" "));
    this.reviewIfNew();
  }

  reviewIfNew() {
    const end = endOf(this.study.root);
    if (this.settings.review && this.study.origin && !this.mode && end.parent && !end.summary) this.review();
  }

  /**
   * Reviews the line on the board, in the background.
   * @param {number} movetime
   */
  review(movetime = QUICK_REVIEW) {
    const { study } = this;
    this.reviewer
      .review(study, lineThrough(study.node), movetime, () => this.view.drawScores())
      .catch((error) => this.fail(error))
      .then(() => {
        this.view.draw();
        this.storeSoon();
      });
    this.view.drawScores();
  }

  storeSoon() {
    this.#storing ||= window.setTimeout(() => this.store(), STORE_DELAY);
  }

  store() {
    clearTimeout(this.#storing);
    this.#storing = 0;
    if (!store(this.study)) this.view.notify("The browser cannot keep this work. Save it to a file.", true);
    remember("sessionStorage", TAB_KEY, { id: this.study.id, path: location.pathname });
  }
}
