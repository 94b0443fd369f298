// Holds the state, and tells its listeners of each change.

/** @import { State } from "./state.js" */
/** @import { Action } from "./update.js" */
import { update } from "./update.js";

/**
 * Wraps `react` so that it is called only when one of the values that `select` gives has changed.
 * @template S
 * @param {(state: S) => unknown[]} select
 * @param {(state: S) => void} react
 * @returns {(state: S) => void}
 */
export function whenChanged(select, react) {
  /** @type {unknown[] | undefined} */
  let last;
  return (state) => {
    const [before, values] = [last, select(state)];
    last = values;
    if (before?.length !== values.length || values.some((value, at) => value !== before[at])) react(state);
  };
}

export class Store {
  #state;
  /** @type {Set<(state: State) => void>} */
  #listeners = new Set();
  /** The states that the listeners have yet to see. A listener may dispatch, and none may miss a state. */
  #unseen = /** @type {State[]} */ ([]);

  /** @param {State} state */
  constructor(state) {
    this.#state = state;
  }

  get state() {
    return this.#state;
  }

  /** @param {Action} action */
  dispatch(action) {
    const state = update(this.#state, action, Date.now());
    if (state === this.#state) return;
    this.#state = state;
    if (this.#unseen.push(state) > 1) return;
    try {
      for (const each of this.#unseen) for (const listener of [...this.#listeners]) listener(each);
    } finally {
      this.#unseen = [];
    }
  }

  /**
   * Calls `listener` now, and with every later state.
   * @param {(state: State) => void} listener
   */
  subscribe(listener) {
    this.#listeners.add(listener);
    listener(this.#state);
  }

  /**
   * Calls `react` now, and whenever one of the values that `select` gives has changed.
   * @param {(state: State) => unknown[]} select
   * @param {(state: State) => void} react
   */
  watch(select, react) {
    this.subscribe(whenChanged(select, react));
  }

  /**
   * Resolves once the state passes `test`.
   * @param {(state: State) => unknown} test
   * @returns {Promise<void>}
   */
  until(test) {
    return new Promise((resolve) => {
      const listener = () => test(this.#state) && this.#listeners.delete(listener) && resolve();
      this.subscribe(listener);
    });
  }
}
