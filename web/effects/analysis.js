// Asks the engine about the position on the board whenever that changes: its facts, its scores, or its reply in a game.

/** @import { Candidate, Opponent, Position } from "../base/types.js" */
/** @import { App } from "./app.js" */
import { otherColour } from "../base/notation.js";
import { describePosition, gameOf, stonesAfter } from "../engine/position.js";
import { isAtLeastAsDeep } from "../engine/searcher.js";
import { isReplyDue, keyOf, positionOf, wantsScores } from "../state/select.js";
import { gamePath, lineTo, resultOf } from "../state/study.js";
import { imitate } from "./sparring.js";

/** The least delay before the engine's reply is shown, so that the user sees their own move, or their pass, first. */
const MIN_REPLY_MS = { move: 350, pass: 1200 };
const CACHED_POSITIONS = 2000;

/**
 * @template T
 * @param {Map<string, T>} cache
 * @param {string} key
 * @param {T} value
 */
function remember(cache, key, value) {
  cache.set(key, value);
  for (const oldest of cache.keys()) {
    if (cache.size <= CACHED_POSITIONS) break;
    cache.delete(oldest);
  }
  return value;
}

/**
 * Positions that were seen before need no engine, so a game can be stepped through while the server is down.
 * @param {App} app
 */
export function describePositions(app) {
  /** @type {Map<string, Position & { key: string }>} */
  const cache = new Map();
  app.store.watch(
    (state) => [keyOf(state), state.attempt],
    async (state) => {
      const key = keyOf(state);
      try {
        const describe = () => describePosition(app.engine, lineTo(state.study, state.path));
        const position = cache.get(key) ?? remember(cache, key, { ...(await describe()), key });
        if (key === keyOf(app.state)) app.set({ position, preview: null });
      } catch (error) {
        if (key === keyOf(app.state)) app.set({ engineError: /** @type {Error} */ (error).message });
      }
    },
  );
}

/**
 * Gives the last node of the main line its result, if the game ends there.
 * @param {App} app
 */
export function findResults(app) {
  app.store.watch(
    ({ study, attempt }) => [study.id, gamePath(study).join(), attempt],
    ({ study }) => {
      if (resultOf(study) || !study.id) return;
      const path = gamePath(study);
      gameOf(app.engine, lineTo(study, path))
        .then(({ result }) => result && app.dispatch({ type: "ended", study: study.id, path, result }))
        .catch((error) => app.fail(error));
    },
  );
}

/**
 * @param {App} app
 * @param {Position & { key: string }} position
 * @param {Opponent} opponent
 */
async function reply(app, position, { human, level, imitates }) {
  const earliest = Date.now() + MIN_REPLY_MS[position.passed ? "pass" : "move"];
  const { id } = app.state.study;
  const isWanted = () => app.state.study.id === id && positionOf(app.state) === position && isReplyDue(app.state);
  const known = imitates ? await imitate(app, position.line, { player: imitates, colour: otherColour(human) }) : null;
  const play = async (/** @type {string[]} */ turn) => {
    const stones = await stonesAfter(app.engine, position.line, turn);
    if (isWanted()) app.dispatch({ type: "play", stones, source: known?.source });
  };
  const playSoon = (/** @type {string[]} */ turn) =>
    setTimeout(() => app.enqueue(() => play(turn)).catch((error) => app.fail(error)), earliest - Date.now());
  if (known?.turn) playSoon(known.turn);
  else if (isWanted()) app.searcher.chooseMove(position, level, playSoon);
}

/** @param {App} app */
export function search(app) {
  /** The deepest scores of each position. @type {Map<string, Candidate[]>} */
  const cache = new Map();
  const jobOf = (/** @type {App["state"]} */ state) =>
    isReplyDue(state) ? "reply" : wantsScores(state) && state.isVisible && "analyse";
  app.store.watch(
    (state) => [positionOf(state), jobOf(state), state.study.id, state.settings.seconds, state.attempt],
    (state) => {
      const [position, job] = [positionOf(state), jobOf(state)];
      app.searcher.cancel();
      if (!position || !job) return;
      if (job === "reply")
        return void reply(app, position, state.study.opponent ?? state.settings).catch((error) => app.fail(error));
      const { key } = position;
      const report = (/** @type {Candidate[]} */ found, /** @type {boolean} */ isBusy) => {
        const known = cache.get(key) ?? [];
        const candidates = found.length && isAtLeastAsDeep(found, known) ? remember(cache, key, found) : known;
        app.dispatch({ type: "analysed", key, candidates, isBusy });
      };
      report([], true);
      app.searcher.analyse(position, state.settings.seconds, report);
    },
  );
}
