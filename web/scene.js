// What the study page draws on its board.

/** @import { App } from "./app.js" */
/** @import { Scene } from "./board.js" */
/** @import { Candidate, Kind } from "./types.js" */
import { leadOf, scoreText, signed } from "./notation.js";
import { turnAfter, turnOf } from "./tree.js";

/** On larger boards a label has no room for a decimal. */
const WIDEST_WITH_DECIMALS = 12;

/**
 * How a move compares with the best one.
 * @param {{ game: Kind, size: number }} board
 * @param {Candidate} candidate
 * @param {Candidate} best
 */
export function toneOf({ game, size }, { score, certainty }, best) {
  if (certainty === "exact" && /^(win|loss)/.test(score)) return score.startsWith("win") ? "won" : "lost";
  const loss = leadOf(game, best.score) - leadOf(game, score);
  const steps = loss / (game === "reversi" ? Math.max(2, size / 4) : 10);
  return loss === 0 ? "best" : steps < 1 ? "good" : steps < 3 ? "fair" : "poor";
}

/**
 * @param {{ game: Kind, size: number }} board
 * @param {Candidate} candidate
 */
function labelText({ game, size }, candidate) {
  if (game === "reversi" && size > WIDEST_WITH_DECIMALS) return signed(Number(candidate.score), 0);
  return scoreText(game, candidate).replace("win in ", "W").replace("loss in ", "L").replace("draw", "=");
}

/**
 * @param {App} app
 * @returns {Scene}
 */
export function sceneOf({ study, position, candidates, showsScores, mode }) {
  const { game, size, node } = study;
  /** @type {Map<string, { move: string, text: string, tone: string }>} */
  const labels = new Map(
    game === "reversi" ? position.legal.map((move) => [move, { move, text: "", tone: "legal" }]) : [],
  );
  // A cell that is in several Connect6 turns gets the label of the best.
  for (const candidate of candidates.toReversed()) {
    const tone = `${toneOf(study, candidate, candidates[0])} ${candidate.certainty}`;
    for (const move of candidate.turn) labels.set(move, { move, text: labelText(study, candidate), tone });
  }
  const next = turnAfter(node);
  const { mark = null, best = [] } = (next.number > node.number && next.judgement) || {};
  // The live search soon sees further than the review did, and has the last word.
  const better = mark && (!candidates.length || best.every((move) => candidates[0].turn.includes(move))) ? best : [];
  const played = node.children.map(({ move }, place) => ({ move, kind: place ? "variation" : "next" }));
  const threats = /** @type {const} */ (["black", "white"]).flatMap((owner) =>
    position.threats[owner].map((move) => ({ move, owner })),
  );
  return {
    game,
    size,
    cells: position.cells,
    turn: position.turn,
    legal: position.legal,
    last: turnOf(node),
    badges: mode
      ? []
      : [
          { move: node.move, mark: node.judgement?.mark },
          { move: next.move, mark },
        ],
    labels: [...labels.values()],
    rings: mode ? [] : [...played, ...better.map((move) => ({ move, kind: "better" }))],
    threats: showsScores ? threats : [],
    book: showsScores ? position.book.flatMap(({ turn }) => turn) : [],
    six: position.six,
    ...mode?.scene?.(),
  };
}
