// The types that the modules share. Moves are in the protocol's native spelling.
// The properties of a study, its nodes and its mode are stored in the browser under these names.

/** @typedef {"reversi" | "connect6"} GameKind */
/** @typedef {"black" | "white"} Colour */
/** @typedef {"inaccuracy" | "mistake" | "blunder"} Mark */

/**
 * A start position, and the moves played from it.
 * @typedef {object} Line
 * @property {GameKind} game
 * @property {number} size
 * @property {string} board The start, as `setboard` takes it.
 * @property {string[]} moves
 */

/**
 * A disc or stone in the tree of variations. Passes are left out.
 * @typedef {object} TreeNode
 * @property {TreeNode | null} parent
 * @property {TreeNode[]} children The first is the main line.
 * @property {string} move Empty at the root.
 * @property {Colour | null} colour
 * @property {number} number The number of the turn that the move is part of; 0 at the root.
 * @property {string} comment
 * @property {number} [lead] Black's lead: in discs, or in Connect6 in percentage points above 50.
 * @property {Judgement} [judgement] On the last stone of a reviewed turn.
 * @property {Summary} [summary] On the last node of a reviewed line.
 */

/**
 * A node as `gettree` lists it, and as it is stored.
 * @typedef {Partial<Omit<TreeNode, "parent" | "children" | "number">> & { parent?: number }} FlatNode
 */

/** @typedef {{ black?: string, white?: string, event?: string, date?: string }} GameDetails */

/**
 * The reply of `gettree`.
 * @typedef {object} GameTree
 * @property {number} version
 * @property {GameKind} game
 * @property {number} size
 * @property {string} board The start, as `setboard` takes it.
 * @property {GameDetails} details
 * @property {string} result
 * @property {string} record The rest of the record's header, which `settree` takes back.
 * @property {number} prescribed The number of opening discs or stones that the players did not choose.
 * @property {string[]} notes The reader's remarks on the record.
 * @property {FlatNode[]} nodes
 */

/**
 * A turn in the reply of `review`.
 * @typedef {object} Judgement
 * @property {number} stones The number of discs or stones played from the start up to the end of this turn.
 * @property {string[]} played
 * @property {string[]} best Empty if the turn played was as good.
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
 * A line of `book` or `analyze`.
 * @typedef {object} ScoredTurn
 * @property {string[]} turn
 * @property {string} score As the engine writes it.
 * @property {number} lead The mover's lead: in discs, or in Connect6 in percentage points above 50.
 * @property {string} certainty
 */

/**
 * A line of `analyze`.
 * @typedef {ScoredTurn & { pv: string[], depth: number }} Candidate
 */

/**
 * What the engine says of a position without searching it.
 * @typedef {object} Position
 * @property {Line} line Ends in `pass` if one was forced.
 * @property {string} cells
 * @property {Colour | null} turn Null when the game is over.
 * @property {string} result
 * @property {number} stonesLeft To be placed in this turn.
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
 * `due` makes the engine move on its turn even where the line already goes on.
 * @typedef {{ name: "play", human: Colour, level: string, hint: boolean, due: boolean }} PlayState
 */

/**
 * `brush` is what a click puts on a cell: `X`, `O` or `-`.
 * @typedef {{ name: "edit", cells: string, side: Colour, brush: string }} EditState
 */

/**
 * @typedef {object} PracticeState
 * @property {"practice"} name
 * @property {Puzzle[]} puzzles The first is on the board.
 * @property {number[]} games The games of the collection that are still to be reviewed.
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
 * @property {string} origin A hash of the game that the study was opened from; empty if it began in the page.
 * @property {PlayState | EditState | PracticeState | null} mode
 */

/**
 * A game with the user's variations, comments and review.
 * @typedef {Omit<GameTree, "nodes"> & StudyState} Study
 */

export {};
