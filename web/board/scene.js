// What the study page draws on its board.

/** @import { Candidate, GameKind } from "../base/types.js" */
/** @import { App } from "../pages/app.js" */
/** @import { Scene } from "./board.js" */
import { scoreText, signed } from "../base/notation.js";
import { turnAfter, turnOf } from "../state/tree.js";

/** The largest Reversi board whose score labels have room for a decimal place. */
const WIDEST_WITH_DECIMALS = 12;

/**
 * The CSS class that colours a move's score: `won` or `lost` if proved, else `best`, `good`, `fair` or `poor` by its
 * distance from the best score.
 * @param {{ game: GameKind, size: number }} board
 * @param {Candidate} candidate
 * @param {Candidate} best
 */
export function gradeOf({ game, size }, { score, lead, certainty }, best) {
  if (certainty === "exact" && /^(win|loss)/.test(score)) return score.startsWith("win") ? "won" : "lost";
  const loss = best.lead - lead;
  const steps = loss / (game === "reversi" ? Math.max(2, size / 4) : 10);
  return loss === 0 ? "best" : steps < 1 ? "good" : steps < 3 ? "fair" : "poor";
}

/**
 * @param {{ game: GameKind, size: number }} board
 * @param {Candidate} candidate
 */
function labelText({ game, size }, candidate) {
  if (game === "reversi" && size > WIDEST_WITH_DECIMALS) return signed(candidate.lead, 0);
  return scoreText(game, candidate).replace("win in ", "W").replace("loss in ", "L").replace("draw", "=");
}

/**
 * @param {App} app
 * @returns {Scene}
 */
export function sceneOf({ study, position, candidates, showsScores, mode }) {
  const { game, size, node } = study;
  /** @type {Map<string, { move: string, text: string, grade: string }>} */
  const labels = new Map(
    game === "reversi" ? position.legal.map((move) => [move, { move, text: "", grade: "legal" }]) : [],
  );
  // A cell can be part of several Connect6 turns. Going from worst to best leaves it with the best turn's label.
  for (const candidate of candidates.toReversed()) {
    const grade = `${gradeOf(study, candidate, candidates[0])} ${candidate.certainty}`;
    for (const move of candidate.turn) labels.set(move, { move, text: labelText(study, candidate), grade });
  }
  const next = turnAfter(node);
  const { mark = null, best = [] } = (next.number > node.number && next.judgement) || {};
  // Circle the review's better move, unless the live search, which soon goes deeper, prefers another.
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
