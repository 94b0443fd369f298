// What the page's commands and effects work with: the state, the engine's sessions and the library.

/** @import { Position } from "../base/types.js" */
/** @import { Action } from "../state/update.js" */
/** @import { State } from "../state/state.js" */
import { Queue } from "../base/queue.js";
import { Collection } from "../engine/collection.js";
import { Disconnected, Engine } from "../engine/engine.js";
import { Explorer } from "../engine/explorer.js";
import { Places } from "../engine/places.js";
import { Reviewer } from "../engine/reviewer.js";
import { Searcher } from "../engine/searcher.js";
import { Offline } from "../library/contract.js";
import { Outbox } from "../library/outbox.js";
import { openStore } from "../library/store.js";
import { Sync } from "../library/sync.js";
import { isReplyDue, positionOf } from "../state/select.js";
import { Store } from "../state/store.js";

/** The studies that follow the library: the one on the board, and the repertoires. @param {State} state */
function heldStudies({ study, repertoires }) {
  return Object.values({ ...repertoires, [study.id]: study });
}

export class App {
  /** The session for rules and records. It runs no long search, so it answers at once. */
  engine = new Engine();
  places = new Places(this.engine);
  searcher = new Searcher((error) => this.set({ engineError: error.message }));
  reviewer = new Reviewer();
  library = openStore({ onChange: (name) => this.#onChange(name), onStatus: (isOnline) => this.#onStatus(isOnline) });
  collection = new Collection(this.library, (error) => this.fail(error));
  explorer = new Explorer(this.library, (error) => this.fail(error));
  outbox = new Outbox();
  sync = new Sync(this.library, {
    onMerged: (study) => this.dispatch({ type: "merged", study }),
    onWritten: (error) => this.#onWritten(error),
  });
  #commands = new Queue();

  /** @param {State} state */
  constructor(state) {
    this.store = new Store(state);
    this.store.watch(
      ({ study, repertoires }) => [study, repertoires],
      (state) => heldStudies(state).forEach((study) => this.sync.keep(study)),
    );
  }

  get state() {
    return this.store.state;
  }

  /** @param {Action} action */
  dispatch(action) {
    this.store.dispatch(action);
  }

  /** @param {Extract<Action, { type: "set" }>["to"]} to */
  set(to) {
    this.dispatch({ type: "set", to });
  }

  /**
   * Runs `command` after all earlier ones, so that quick input is neither lost nor applied to the wrong position.
   * @template T
   * @param {() => T | Promise<T>} command
   */
  enqueue(command) {
    return this.#commands.add(command);
  }

  /**
   * Queues `command`, and shows its error, if any, to the user.
   * @param {() => unknown} command
   */
  run(command) {
    return this.enqueue(command).catch((error) => this.notify(error));
  }

  /**
   * The position on the board, once the engine has described it.
   * @returns {Promise<Position>}
   */
  async position() {
    await this.store.until((state) => positionOf(state) || state.engineError);
    const position = positionOf(this.state);
    if (!position) throw new Disconnected(this.state.engineError);
    return position;
  }

  /** @param {string | Error} message */
  notify(message) {
    if (message instanceof TypeError) console.error(message);
    this.set({ notice: message instanceof Error ? { text: message.message, isError: true } : { text: message } });
  }

  /**
   * Reports the failure of work in the background. What lacked the engine or the library starts again when it is back.
   * @param {Error} error
   */
  fail(error) {
    if (error instanceof Disconnected) this.set({ engineError: error.message });
    else if (!(error instanceof Offline)) this.notify(error);
  }

  /** Takes in what has changed in the library without notice. */
  refresh() {
    return Promise.all(heldStudies(this.state).map(({ id }) => this.sync.refresh(id)));
  }

  /** Gives back the memory of the searches, unless one is still wanted. */
  rest() {
    if (!isReplyDue(this.state)) this.searcher.close();
    this.reviewer.closeIfIdle();
  }

  /** @param {string} name */
  #onChange(name) {
    const study = heldStudies(this.state).find(({ id }) => name === `games/${id}`);
    if (study) this.sync.refresh(study.id).catch((error) => this.fail(error));
    if (name.startsWith("explorer/")) this.explorer.reset().then(() => this.dispatch({ type: "filesChanged" }));
  }

  /** @param {boolean} isOnline */
  #onStatus(isOnline) {
    if (isOnline === this.state.isOnline) return;
    this.set({ isOnline });
    if (!isOnline) return;
    this.dispatch({ type: "retry" });
    this.outbox
      .deliver(this.library)
      .then(() => this.refresh())
      .catch((error) => this.fail(error));
    this.sync.flush();
  }

  /** @param {Error} [error] */
  #onWritten(error) {
    const unsaved = error ? this.sync.unsaved : [];
    const [isHeld, isUnsaved] = [this.outbox.hold(unsaved), unsaved.length > 0];
    const saveError = error instanceof Offline && isHeld ? "" : (error?.message ?? "");
    if (saveError !== this.state.saveError || isUnsaved !== this.state.isUnsaved) this.set({ saveError, isUnsaved });
  }
}
