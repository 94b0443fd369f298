// Spaced repetition: when each of the user's turns in a repertoire is to be asked again.

/** @import { Card, Repertoire } from "../base/types.js" */

const HOUR_MS = 3_600_000;
/** The wait after an answer, by the card's new level. A miss gives level 0. */
const WAITS_MS = [0, 4, ...[1, 3, 7, 16, 35, 90, 180].map((days) => 24 * days)].map((hours) => hours * HOUR_MS);
/** A turn that is known when it is first asked skips the wait that follows a miss. */
const FIRST_LEVEL = 2;

/**
 * @param {Card | undefined} card Undefined for a turn that has never been asked.
 * @param {number} time
 */
export function isDue(card, time) {
  return !card || card.due <= time;
}

/**
 * The card after an answer. A right answer ahead of time changes nothing, since lines share their first turns, and
 * these would otherwise rise through every level in one drill.
 * @param {Card | undefined} card
 * @param {boolean} isRight
 * @param {number} time
 * @returns {Card}
 */
export function answered(card, isRight, time) {
  if (card && isRight && !isDue(card, time)) return card;
  const level = !isRight ? 0 : card ? Math.min(card.level + 1, WAITS_MS.length - 1) : FIRST_LEVEL;
  // A merge keeps the later answer, so this one must count as later even if another device's clock was ahead.
  return { level, due: time + WAITS_MS[level], asked: Math.max(time, (card?.asked ?? 0) + 1) };
}

/**
 * Sorts cards: those that were missed, then the longest overdue, then new ones, then those that are not due.
 * @param {Card | undefined} card
 * @param {number} time
 */
export function urgency(card, time) {
  return card ? (card.level ? card.due : 0) : time;
}

/**
 * Keeps the later answer to each turn. So Undo, which is a merge too, never takes an answer back.
 * @param {Repertoire} ours
 * @param {Repertoire} theirs
 * @returns {Repertoire}
 */
export function mergeSchedules(ours, theirs) {
  const later = Object.entries(ours.cards).filter(([id, { asked }]) => asked > (theirs.cards[id]?.asked ?? -1));
  return later.length ? { ...theirs, cards: { ...theirs.cards, ...Object.fromEntries(later) } } : theirs;
}
