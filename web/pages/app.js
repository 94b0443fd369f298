// The study page's state, and the actions that change it.

/** @import { Candidate, GameTree, Position, Study, TreeNode } from "../base/types.js" */
/** @import { Engine } from "../engine/engine.js" */
/** @import { Mode } from "../modes/mode.js" */
import { Disconnected } from "../engine/engine.js";
import { Library } from "../engine/library.js";
import { describePosition, lineTo } from "../engine/position.js";
import { QUICK_REVIEW_MS, Reviewer } from "../engine/reviewer.js";
import { Searcher, isAtLeastAsDeep } from "../engine/searcher.js";
import { editMode } from "../modes/edit.js";
import { playMode } from "../modes/play.js";
import { practiceMode } from "../modes/practice.js";
import { loadSettings } from "../state/settings.js";
import { setStudyOfTab, storeStudy, studyOf } from "../state/store.js";
import { addChild, endOf, lineThrough, pathTo } from "../state/tree.js";
import { View } from "./view.js";

const STORE_DELAY_MS = 400;

export class App {
  searcher = new Searcher((error) => this.showError(error));
  reviewer = new Reviewer();
  library = new Library((message) => this.view.notify(message, true));
  settings = loadSettings();
  /**
   * Live scores, keyed by node so that a late reply is never drawn on another position.
   * @type {WeakMap<TreeNode, Candidate[]>}
   */
  #scores = new WeakMap();
  /** Resolves when every action queued so far has finished. @type {Promise<unknown>} */
  #actions = Promise.resolve();
  /** The nodes for which {@link App.runOnce} has been called. @type {WeakSet<TreeNode>} */
  #ranOnce = new WeakSet();
  #storeTimer = 0;

  /**
   * @param {Engine} engine The session for rules and records. It runs no long search, so it answers at once.
   * @param {Study} study
   * @param {Position} position The position at `study.node`.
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
   * Runs `action` after all earlier actions, so that quick input is neither lost nor applied to the wrong position.
   * @template T
   * @param {() => T | Promise<T>} action
   */
  enqueue(action) {
    const done = this.#actions.then(action);
    this.#actions = done.catch(() => {});
    return done;
  }

  /**
   * Queues `action` with {@link App.enqueue}, and shows its error, if any, to the user.
   * @param {() => unknown} action
   */
  dispatch(action) {
    return this.enqueue(action).catch((error) => this.showError(error));
  }

  /**
   * Runs `work` outside the queue of actions, at most once for each node.
   * @param {TreeNode} node
   * @param {() => Promise<void>} work
   */
  async runOnce(node, work) {
    if (this.#ranOnce.has(node)) return;
    this.#ranOnce.add(node);
    await work();
  }

  /**
   * Starts playing, editing or practising. With null, returns to plain study.
   * @param {Study["mode"]} mode
   */
  setMode(mode) {
    return this.dispatch(() => {
      this.reviewer.cancel();
      this.study.mode = mode;
      this.refresh();
    });
  }

  /**
   * Puts a stored study back on the board.
   * @param {Study} study
   */
  async resume(study) {
    await this.show(study.node, study);
    this.reviewIfNew();
  }

  /** @param {Error} error */
  showError(error) {
    if (error instanceof TypeError) console.error(error);
    const advice = error instanceof Disconnected ? " Your work is kept. Start flipsix study again." : "";
    this.view.notify(error.message + advice, true);
  }

  /**
   * Puts a node on the board.
   * @param {TreeNode} node
   * @param {Study} study
   */
  async show(node, study = this.study) {
    const position = await describePosition(this.engine, lineTo(study, node));
    if (study !== this.study) {
      this.store();
      this.reviewer.cancel();
    }
    study.node = node;
    [this.study, this.position] = [study, position];
    this.refresh();
  }

  /** Restarts the search for the position on the board, redraws the page, and schedules storing the study. */
  refresh() {
    this.searcher.cancel();
    this.mode?.beforeDraw?.();
    if (this.showsScores && this.position.turn && !this.searcher.isBusy && !document.hidden) this.#analyse();
    this.view.draw();
    this.storeSoon();
  }

  #analyse() {
    const { position, study } = this;
    const { node } = study;
    this.searcher.analyse(position, this.settings.seconds, (candidates) => {
      if (isAtLeastAsDeep(candidates, this.#scores.get(node) ?? [])) {
        this.#scores.set(node, candidates);
        if (!node.judgement) node.lead = candidates[0].lead * (position.turn === "black" ? 1 : -1);
      }
      this.view.drawScores();
    });
  }

  /**
   * Shows the node that `choose` returns. `choose` gets the node on the board once the queued actions are done.
   * @param {(node: TreeNode) => TreeNode | null | undefined} choose
   */
  goTo(choose) {
    return this.dispatch(async () => {
      const node = choose(this.study.node);
      const isOwn = node && pathTo(node)[0] === this.study.root;
      if (isOwn && node !== this.study.node && !this.mode?.locksNavigation) await this.show(node);
    });
  }

  /**
   * Plays moves from the board's position, as a variation if need be. If any is illegal, none is added.
   * @param {string[]} moves
   */
  async play(moves) {
    const { study } = this;
    const line = { ...this.position.line, moves: [...this.position.line.moves, ...moves] };
    const [tree] = await this.engine.askAt(line, ["gettree"]);
    let { node } = study;
    // The moves are read back from the engine, which normalises their spelling and knows their colours.
    const { nodes } = /** @type {GameTree} */ (JSON.parse(tree));
    for (const { move = "", colour = null } of nodes.slice(pathTo(node).length)) {
      const existing = node.children.find((child) => child.move === move);
      study.edited ||= !existing && study.mode?.name !== "practice";
      node = existing ?? addChild(study.game, node, move, colour);
    }
    this.mode?.onMovePlayed?.();
    await this.show(node);
  }

  /**
   * A click handler that plays `moves`, unless the board has left its present position by then.
   * @param {string[]} moves
   */
  playHandler(moves) {
    const { node } = this.study;
    return () =>
      this.dispatch(() => (node === this.study.node && !this.mode?.locksNavigation ? this.play(moves) : undefined));
  }

  /**
   * Opens a game, with the user's stored variations, comments and review if it was opened before.
   * @param {GameTree} tree
   * @param {(line: TreeNode[]) => TreeNode} [chooseNode] Picks the node to show from the main line.
   */
  async open(tree, chooseNode) {
    this.store();
    const study = studyOf(tree);
    await this.show(chooseNode?.(lineThrough(study.root)) ?? study.node, study);
    const notes = [...tree.notes, ...(study.edited ? ["This game has your earlier changes."] : [])];
    if (notes.length) this.view.notify(notes.join(" "));
    this.reviewIfNew();
  }

  /** Starts the automatic review of an opened game, if the settings ask for it and the game has none yet. */
  reviewIfNew() {
    const end = endOf(this.study.root);
    if (this.settings.review && this.study.origin && !this.mode && end.parent && !end.summary) this.review();
  }

  /**
   * Reviews the line on the board, in the background.
   * @param {number} movetime Milliseconds for each search.
   */
  review(movetime = QUICK_REVIEW_MS) {
    const { study } = this;
    this.reviewer
      .review(study, lineThrough(study.node), movetime, () => this.view.drawScores())
      .catch((error) => this.showError(error))
      .then(() => {
        this.view.draw();
        this.storeSoon();
      });
    this.view.drawScores();
  }

  storeSoon() {
    this.#storeTimer ||= window.setTimeout(() => this.store(), STORE_DELAY_MS);
  }

  store() {
    clearTimeout(this.#storeTimer);
    this.#storeTimer = 0;
    if (!storeStudy(this.study)) this.view.notify("The browser cannot keep this work. Save it to a file.", true);
    setStudyOfTab(this.study);
  }
}
