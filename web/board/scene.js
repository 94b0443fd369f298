// What the study page draws on its board.

/** @import { Candidate, GameKind, Position, Practice } from "../base/types.js" */
/** @import { State } from "../state/state.js" */
/** @import { Scene } from "./board.js" */
import { COLOURS, scoreText, signed } from "../base/notation.js";
import { canMove, candidatesOf, keyOf, notationOf, preparedTurns, shownLine } from "../state/select.js";
import { nextOf, turnAfter, turnOf } from "../state/tree.js";

/** The largest Reversi board whose score labels have room for a decimal place. */
const WIDEST_WITH_DECIMALS = 12;

/**
 * The CSS class that colours a move's score: `won` or `lost` for a proved result in Connect6, else `best`, `good`,
 * `fair` or `poor` by its distance from the best score. A move that still wins is never `poor`, which is red.
 * @param {{ game: GameKind, size: number }} board
 * @param {Candidate} candidate
 * @param {Candidate} best
 */
export function gradeOf({ game, size }, { score, lead, certainty }, best) {
  if (certainty === "exact" && /^(win|loss)/.test(score)) return score.startsWith("win") ? "won" : "lost";
  const loss = best.lead - lead;
  const steps = loss / (game === "reversi" ? Math.max(2, size / 4) : 10);
  return loss === 0 ? "best" : steps < 1 ? "good" : steps < 3 || lead > 0 ? "fair" : "poor";
}

/**
 * @param {{ game: GameKind, size: number }} board
 * @param {Candidate} candidate
 */
function labelText({ game, size }, candidate) {
  if (game === "reversi" && size > WIDEST_WITH_DECIMALS) return signed(candidate.lead, 0);
  return scoreText(game, candidate).replace("win in ", "W").replace("loss in ", "L").replace("draw", "=");
}

/** @type {(moves: string[], kind: string) => { move: string, kind: string }[]} */
const ringsOn = (moves, kind) => moves.map((move) => ({ move, kind }));

/**
 * A dot on each legal Reversi move, and a score on each of `candidates`.
 * @param {State} state
 * @param {Position} position
 * @param {Candidate[]} candidates
 */
function labelsOf(state, { legal }, candidates) {
  const { study } = state;
  const dots = study.game === "reversi" && canMove(state) ? legal : [];
  const labels = new Map(dots.map((move) => [move, { move, text: "", grade: "legal", proved: false }]));
  // A cell can be part of several Connect6 turns. Going from worst to best leaves it with the best turn's label.
  for (const candidate of candidates.toReversed()) {
    const [text, grade] = [labelText(study, candidate), gradeOf(study, candidate, candidates[0])];
    for (const move of candidate.turn) labels.set(move, { move, text, grade, proved: candidate.certainty === "exact" });
  }
  return [...labels.values()];
}

/**
 * @param {State} state
 * @param {Position} position
 * @returns {Partial<Scene>}
 */
function studyScene(state, position) {
  const { line, at, judgements } = shownLine(state);
  const [node, next, candidates] = [line[at], turnAfter(line, at), candidatesOf(state)];
  if (state.preview?.key === keyOf(state)) {
    return { labels: [], ghosts: state.preview.stones.map((stone, index) => ({ ...stone, text: String(index + 1) })) };
  }
  const { mark = null, best = [] } = (line[next].number > node.number && judgements[next]) || {};
  // Circle the review's better move, unless the live search, which soon goes deeper, prefers another.
  const better = mark && (!candidates.length || best.every((move) => candidates[0].turn.includes(move))) ? best : [];
  const played = node.children.map((child) => ({
    move: child.move,
    kind: child === nextOf(node) ? "next" : "variation",
  }));
  const prepared = state.study.repertoire ? [] : preparedTurns(state).flatMap(({ moves }) => moves);
  const threats = COLOURS.flatMap((owner) => position.threats[owner].map((move) => ({ move, owner })));
  return {
    labels: labelsOf(state, position, candidates),
    badges: [
      { move: node.move, mark: judgements[at]?.mark },
      { move: line[next].move, mark },
    ],
    rings: [...ringsOn([...new Set(prepared)], "prepared"), ...played, ...ringsOn(better, "better")],
    marks: node.marks,
    ...(state.settings.scores && { threats, book: position.book.flatMap(({ turn }) => turn) }),
  };
}

/**
 * @param {State} state
 * @param {Practice} practice
 * @returns {Partial<Scene>}
 */
function practiceScene(state, { puzzles: [puzzle], stage }) {
  if (!puzzle) return {};
  const { line, at } = shownLine(state);
  const asked = puzzle.line.moves.length;
  if (at > asked) {
    const isReplied = stage === "wrong" && line[at].colour !== line[asked + 1].colour;
    return { rings: isReplied ? ringsOn(turnOf(line, at), "reply") : [] };
  }
  if ("problem" in puzzle) return { rings: stage === "shown" ? ringsOn(puzzle.problem.wins[0].turn, "better") : [] };
  const { played, best, mark } = puzzle.judgement;
  const better = stage === "shown" ? ringsOn(best, "better") : [];
  return { rings: [...ringsOn(played, "next"), ...better], badges: [{ move: played[0], mark }] };
}

/**
 * @param {State} state
 * @param {Position} position The position on the board.
 * @returns {Scene}
 */
export function sceneOf(state, position) {
  const { mode, orientation, zoom } = state;
  const board = { ...notationOf(state), orientation, zoom };
  if (mode?.name === "edit") return { ...board, cells: mode.setup.cells };
  const { line, at } = shownLine(state);
  const { cells, turn, legal, six } = position;
  const scene = { ...board, cells, turn, six, legal: canMove(state) ? legal : [], last: turnOf(line, at) };
  if (!mode) return { ...scene, ...studyScene(state, position) };
  const shown = mode.name === "drill" && mode.isMissed ? mode.expected : candidatesOf(state)[0]?.turn;
  const extra = mode.name === "practice" ? practiceScene(state, mode) : { hints: shown };
  return { ...scene, labels: labelsOf(state, position, []), ...extra };
}
