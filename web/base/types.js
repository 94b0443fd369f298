// The types that the modules share. Moves are in the protocol's native spelling.
// A `Study` and a `Practice` are stored under these property names, so renaming one needs a new version of the format.

/** @typedef {"reversi" | "connect6"} GameKind */
/** @typedef {"black" | "white"} Colour */
/** @typedef {"inaccuracy" | "mistake" | "blunder"} Mark */

/** The discs or stones from the start to a node of the tree, with no passes. @typedef {string[]} Path */

/**
 * A start position, and the moves played from it.
 * @typedef {object} Line
 * @property {GameKind} game
 * @property {number} size
 * @property {string} board The start position, as the command `setboard` takes it.
 * @property {string[]} moves
 */

/**
 * A mark or an arrow that the user has drawn on the board.
 * @typedef {{ shape: "circle" | "square" | "triangle" | "cross" | "arrow", at: string, to?: string }} Annotation
 */

/**
 * Black's lead: in Reversi in discs; in Connect6 the winning chance in percent, less 50.
 * @typedef {{ lead: number, proved?: boolean }} Score
 */

/**
 * A disc or stone in the tree of variations. Passes are left out. A node is never changed, but replaced.
 * @typedef {object} TreeNode
 * @property {TreeNode[]} children The first continues the line, unless the game ends here. The rest are variations.
 * @property {string} move Empty at the root.
 * @property {Colour | null} colour
 * @property {number} number The number of the turn that the move is part of; 0 at the root.
 * @property {string} comment
 * @property {Annotation[]} marks
 * @property {Score} [score]
 * @property {string} [result] The result of the game if it ends here, in words.
 * @property {Colour} [resigned] The side that resigned here, in a game against the engine.
 */

/**
 * A node as the command `gettree` lists it and as the library holds it. `parent` is an index into the list of nodes.
 * @typedef {Partial<Omit<TreeNode, "children" | "number">> & { parent?: number }} FlatNode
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
 * @property {boolean} [proved]
 * @property {string} text
 */

/**
 * @typedef {Record<"loss" | "moves" | "best_moves" | "inaccuracies" | "mistakes" | "blunders", number>} PlayerTotals
 */
/** @typedef {{ black: PlayerTotals, white: PlayerTotals, conclusion: string }} Summary */
/** The reply of `review`. @typedef {Score & { turns: Judgement[], summary?: Summary }} Review */
/** A review, and the line that it is of. @typedef {Review & { path: Path }} LineReview */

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

// The replies of `games`, `explore` and `databases`.
/** @typedef {GameDetails & { number: number, result?: string, moves: number, error?: string }} GameListing */
/** @typedef {{ name: string, total: number, found: number, games: GameListing[] }} GamePage */
/** @typedef {{ games: number, wins: number, draws: number, losses: number, margin: number | null }} ResultTotals */
/** @typedef {ResultTotals & { turn: string[], players: [string, number][] }} ExplorerMove */
/**
 * @typedef {ResultTotals & { total: number, moves: ExplorerMove[], latest: GameListing[] } &
 *   { results_for: "player" | "mover", players: [string, number][] }} Exploration
 */
/** The keys of `explore`. An empty value is no condition. */
/** @typedef {Partial<Record<"player" | "colour" | "result" | "opponent" | "year" | "opening", string>>} GameFilter */
/** One file of the explorer. `document` is its name in the library, unless it came from the command line. */
/** @typedef {{ name: string, games: number, document?: string }} ExplorerFile */

/** A file, with its bytes in Base64. @typedef {{ name: string, data: string }} Upload */

/**
 * @typedef {object} Opponent
 * @property {Colour} human
 * @property {string} level
 * @property {string} [imitates] In sparring, the player of the explorer's games whose turns are played while they last.
 */

/**
 * How well the user knows one of their turns. The times are as `Date.now()` gives them.
 * @typedef {object} Card
 * @property {number} level 0 after a miss. The wait grows with it.
 * @property {number} due
 * @property {number} asked
 */

/**
 * What makes a study a repertoire: the user's colour, and a card for each turn that was drilled, by the turn's id.
 * @typedef {{ colour: Colour, cards: Record<string, Card> }} Repertoire
 */

/**
 * A game with the user's variations, comments and reviews. It is never changed, but replaced.
 * @typedef {object} Study
 * @property {string} id Its name in the library. Empty for a puzzle's board, which is not kept.
 * @property {GameKind} game
 * @property {number} size
 * @property {string} board
 * @property {number} prescribed
 * @property {string} record
 * @property {GameDetails} details
 * @property {TreeNode} root
 * @property {LineReview[]} reviews The latest first.
 * @property {Path} place Where it was left.
 * @property {Opponent | null} opponent Set in a game against the engine.
 * @property {Repertoire} [repertoire]
 * @property {GameTree | null} original The game as its file had it. Null for one begun in the page.
 * @property {number} opened When it was last opened, as `Date.now()` gives it.
 * @property {number} changed When the user last changed it, or 0. Each change raises it.
 */

/**
 * A forced win in a game of Connect6: the reply to `problem`.
 * @typedef {object} Problem
 * @property {number} stones The number of stones played before it.
 * @property {string[]} played The game's own turn. Empty if the game stops here.
 * @property {boolean | null} kept Whether that turn wins, if this is proved either way.
 * @property {{ turn: string[], turns: number, pv: string[] }[]} wins The first turns that were found to win, the
 *   shortest win first. Others may win too.
 * @property {boolean} more Whether more were found than are listed.
 */

/**
 * A position in which a player went wrong, with the review's `judgement`, or had a forced win. `study` is the id of its
 * game.
 * @typedef {{ study: string, line: Line, details: GameDetails } &
 *   ({ judgement: Judgement } | { problem: Problem })} Puzzle
 */

/**
 * A game against the engine. `isDue` is set when the engine owes a reply: it then moves even if the node already has a
 * continuation. In sparring, `source` tells where the last reply came from.
 * @typedef {{ name: "play", hint: boolean, isDue: boolean, source?: string }} Play
 */

/** A position in the editor. @typedef {{ cells: string, side: Colour, stonesLeft: number }} Setup */

/**
 * The position editor.
 * @typedef {object} Edit
 * @property {"edit"} name
 * @property {Setup} setup
 * @property {string} brush What a click puts on a cell: `X` (black), `O` (white) or `-` (empty).
 * @property {Setup[]} past
 * @property {Setup[]} future
 * @property {Play | Practice | Drill | null} previous The mode to which Cancel returns.
 */

/**
 * @typedef {object} Practice
 * @property {"practice"} name
 * @property {Puzzle[]} puzzles The first is on the board.
 * @property {(string | number)[]} games Those still to be searched for mistakes: ids, or numbers in the collection.
 * @property {string} collection The name of that collection.
 * @property {string} player Only this player's mistakes are asked, if it is not empty.
 * @property {Colour | ""} colour Only this side's mistakes are asked, if it is not empty.
 * @property {number} [longestWin] If it is set, forced wins of up to this many turns are asked, and not mistakes.
 * @property {string} from The id of the game that was on the board before.
 * @property {"asked" | "judging" | "right" | "wrong" | "shown" | "searching" | "done"} stage
 * @property {string} verdict
 * @property {boolean} missed Whether this puzzle has had a wrong answer.
 * @property {number} asked
 * @property {number} solved The number of puzzles solved at the first try.
 */

/**
 * A turn of a line that is drilled. Positions are named by their keys.
 * @typedef {object} DrillStep
 * @property {string} id
 * @property {boolean} isOwn
 * @property {string[]} moves In the canonical form of the position.
 * @property {string} to The position after it.
 * @property {string[]} others The positions after the repertoire's other turns here.
 * @property {string} comment
 */

/**
 * @typedef {object} Drill
 * @property {"drill"} name
 * @property {Colour} colour
 * @property {Line} start Where each line starts.
 * @property {DrillStep[][]} lines The first is on the board.
 * @property {number} step The index of that line's next turn.
 * @property {Path} path The board's moves before that turn.
 * @property {string[]} expected That turn, as it is on the board.
 * @property {"next" | "asked" | "reply" | "wrong" | "finished" | "done"} stage `next` waits for the position.
 * @property {string} verdict
 * @property {boolean} isMissed Whether this turn has been missed.
 * @property {boolean} isFlawed Whether any turn of this line has been missed.
 * @property {number} played The number of lines played to their end.
 * @property {number} clean The number of those without a miss.
 * @property {string} from The id of the game that was on the board before.
 */

/** @typedef {Play | Edit | Practice | Drill} Mode */

export {};
