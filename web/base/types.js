// The types that the modules share. Moves are in the protocol's native spelling.
// A `Study`, with its nodes and its mode, is saved in localStorage under these property names, so renaming one breaks
// users' stored work.

/** @typedef {"reversi" | "connect6"} GameKind */
/** @typedef {"black" | "white"} Colour */
/** @typedef {"inaccuracy" | "mistake" | "blunder"} Mark */

/**
 * A start position, and the moves played from it.
 * @typedef {object} Line
 * @property {GameKind} game
 * @property {number} size
 * @property {string} board The start position, as the command `setboard` takes it.
 * @property {string[]} moves
 */

/**
 * A disc or stone in the tree of variations. Passes are left out.
 * @typedef {object} TreeNode
 * @property {TreeNode | null} parent
 * @property {TreeNode[]} children The first child continues the main line, and the rest are variations.
 * @property {string} move Empty at the root.
 * @property {Colour | null} colour
 * @property {number} number The number of the turn that the move is part of; 0 at the root.
 * @property {string} comment
 * @property {number} [lead] Black's advantage: in Reversi in discs; in Connect6 the winning chance in percent, less 50.
 * @property {Judgement} [judgement] A review's verdict on the turn, kept on the turn's last disc or stone.
 * @property {Summary} [summary] A review's totals, kept on the last node of the reviewed line.
 */

/**
 * A node as the command `gettree` lists it and as localStorage holds it. `parent` is an index into the list of nodes.
 * @typedef {Partial<Omit<TreeNode, "parent" | "children" | "number">> & { parent?: number }} FlatNode
 */

/** @typedef {{ black?: string, white?: string, event?: string, date?: string }} GameDetails */

/**
 * The reply of `gettree`.
 * @typedef {object} GameTree
 * @property {number} version
 * @property {GameKind} game
 * @property {number} size
 * @property {string} board The start position, as the command `setboard` takes it.
 * @property {GameDetails} details
 * @property {string} result
 * @property {string} record The main line as SGF. It carries the header's other fields back to `settree` on saving.
 * @property {number} prescribed The number of opening discs or stones that the players did not choose.
 * @property {string[]} notes What the engine guessed or dropped when it read the record.
 * @property {FlatNode[]} nodes
 */

/**
 * The engine's verdict on one turn, from the reply to `review` or `review_turn`.
 * @typedef {object} Judgement
 * @property {number} stones The number of discs or stones played from the start up to the end of this turn.
 * @property {string[]} played
 * @property {string[]} best The best turn, or empty if the turn played was as good.
 * @property {string[]} pv
 * @property {string} loss
 * @property {Mark | null} mark
 * @property {boolean} notable Whether the turn has a mark, missed or allowed a forced win, or is the turning point.
 * @property {boolean} turning_point
 * @property {number} lead Black's lead after the turn.
 * @property {string} text
 */

/**
 * @typedef {Record<"loss" | "moves" | "best_moves" | "inaccuracies" | "mistakes" | "blunders", number>} PlayerTotals
 */
/** @typedef {{ black: PlayerTotals, white: PlayerTotals, conclusion: string }} Summary */
/** @typedef {{ lead: number, turns: Judgement[], summary: Summary }} Review */

/**
 * A turn and its score: one row of the reply to `book` or `analyze`.
 * @typedef {object} ScoredTurn
 * @property {string[]} turn
 * @property {string} score As the engine writes it.
 * @property {number} lead The mover's lead: in Reversi in discs; in Connect6 the winning chance in percent, less 50.
 * @property {string} certainty
 */

/**
 * One row of the reply to `analyze`: a scored turn with its principal variation and search depth.
 * @typedef {ScoredTurn & { pv: string[], depth: number }} Candidate
 */

/**
 * What the engine says of a position without searching it.
 * @typedef {object} Position
 * @property {Line} line The moves that lead here. If the side to move had no legal move, a `pass` has been appended.
 * @property {string} cells
 * @property {Colour | null} turn Null when the game is over.
 * @property {string} result
 * @property {number} stonesLeft The stones that the mover has yet to place in this turn; always 1 in Reversi.
 * @property {boolean} passed Whether `line` ends in a forced pass.
 * @property {string[]} legal
 * @property {Record<Colour, string[]>} threats
 * @property {string[]} six
 * @property {string} opening
 * @property {ScoredTurn[]} book
 */

/**
 * A position in which a player went wrong.
 * @typedef {object} Puzzle
 * @property {Line} line
 * @property {Judgement} judgement
 * @property {GameDetails} details
 */

/**
 * The state of a game against the engine. `due` is set when the engine owes a reply: it then moves even if the node
 * already has a continuation.
 * @typedef {{ name: "play", human: Colour, level: string, hint: boolean, due: boolean }} PlayState
 */

/**
 * The state of the position editor. `brush` is what a click puts on a cell: `X` (black), `O` (white) or `-` (empty).
 * @typedef {{ name: "edit", cells: string, side: Colour, brush: string }} EditState
 */

/**
 * @typedef {object} PracticeState
 * @property {"practice"} name
 * @property {Puzzle[]} puzzles The first is on the board.
 * @property {number[]} games The numbers of the collection's games that are still to be searched for mistakes.
 * @property {string} player
 * @property {"asked" | "judging" | "right" | "wrong" | "shown" | "searching" | "done"} stage
 * @property {string} verdict
 * @property {boolean} missed Whether this puzzle has had a wrong answer.
 * @property {number} asked
 * @property {number} solved The number of puzzles solved at the first try.
 */

/**
 * What a study holds besides the header of its game.
 * @typedef {object} StudyState
 * @property {string} id
 * @property {TreeNode} root
 * @property {TreeNode} node The node on the board.
 * @property {number} saved When the study was last stored, as `Date.now()` gives it.
 * @property {boolean} edited
 * @property {string} origin A hash of the opened game, by which this study is found if the game is opened again. It is
 *   empty for a game begun in the page.
 * @property {PlayState | EditState | PracticeState | null} mode
 */

/**
 * A game with the user's variations, comments and review.
 * @typedef {Omit<GameTree, "nodes"> & StudyState} Study
 */

export {};
