// Decides whether an answer in practice is right, and says why.

/** @import { Notation } from "../base/coordinates.js" */
/** @import { Judgement, Position, Problem } from "../base/types.js" */
/** @import { Reviewer } from "../engine/reviewer.js" */
import { displayMoves, displayText } from "../base/coordinates.js";
import { counted } from "../base/notation.js";
import { otherWinsText } from "../state/puzzles.js";

/**
 * The turn that the user played, and the position after it.
 * @typedef {{ turn: string[], position: Position, notation: Notation }} Answer
 */
/**
 * `reply` is the opponent's answer to a turn that is not right.
 * @typedef {{ isRight: boolean, text: string, reply: string[] }} Verdict
 */

/** @type {(text: string) => Verdict} */
const right = (text) => ({ isRight: true, text, reply: [] });

/** @type {(answer: Answer, turn: string[]) => boolean} */
const isTurn = (answer, turn) => turn.every((move) => answer.turn.includes(move));

/** @type {(answer: Answer, turns: number) => string} */
const winText = ({ turn, notation }, turns) =>
  `Yes, ${displayMoves(turn, notation)} wins in ${counted(turns, "turn")}.`;

/**
 * Judges an answer to a mistake. Gives null if the engine was interrupted.
 * @param {Reviewer} reviewer
 * @param {Judgement} judgement The review's, of the move of the game.
 * @param {Answer} answer
 * @returns {Promise<Verdict | null>}
 */
export async function judgeCorrection(reviewer, judgement, answer) {
  const { position, notation } = answer;
  const [played, best] = [answer.turn, judgement.best].map((turn) => displayMoves(turn, notation));
  if (isTurn(answer, judgement.best)) return right(`Yes, ${played} is best.`);
  const found = await reviewer.judge(position.line);
  if (!found) return null;
  const isPlayed = isTurn(answer, judgement.played);
  if (!found.notable && !isPlayed) return right(`${played} is good too. The best is ${best}.`);
  // A review's search is short, and may take another forced win for a miss.
  if (notation.game === "connect6" && !found.proved && found.reason.includes("misses a forced win")) {
    const proof = await reviewer.prove(position.line);
    if (!proof) return null;
    if (proof.losesIn) return right(winText(answer, proof.losesIn + 1));
  }
  const sentences = [
    isPlayed ? `No, ${played} is the move of the game.` : `No, not ${played}.`,
    displayText(found.reason, notation) || (judgement.loss && `It loses ${judgement.loss}.`),
  ];
  return { isRight: false, text: sentences.filter(Boolean).join(" "), reply: found.reply };
}

/**
 * Judges an answer to a forced win. The problem's list may lack a winning turn, so the engine tries to prove any other.
 * Gives null if it was interrupted.
 * @param {Reviewer} reviewer
 * @param {Problem} problem
 * @param {Answer} answer
 * @returns {Promise<Verdict | null>}
 */
export async function judgeWin(reviewer, problem, answer) {
  const { position, notation } = answer;
  const listed = problem.wins.find(({ turn }) => isTurn(answer, turn));
  const others = { ...problem, wins: problem.wins.filter((win) => win !== listed) };
  const wins = (/** @type {number} */ turns) =>
    right(`${winText(answer, turns)} ${otherWinsText(others, notation)}`.trim());
  if (listed) return wins(listed.turns);
  const proof = await reviewer.prove(position.line);
  if (!proof) return null;
  if (proof.losesIn) return wins(proof.losesIn + 1);
  const played = displayMoves(answer.turn, notation);
  const text = proof.winsIn
    ? `No, ${played} loses in ${counted(proof.winsIn, "turn")}.`
    : `The engine finds no forced win after ${played}.`;
  return { isRight: false, text, reply: proof.reply };
}
