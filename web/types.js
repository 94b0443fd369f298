// The shapes that the modules share. Moves are in the protocol's native spelling.

/** @typedef {"reversi" | "connect6"} Kind */
/** @typedef {"black" | "white"} Colour */
/** @typedef {"inaccuracy" | "mistake" | "blunder"} Mark */

/**
 * A position, and the way to it.
 * @typedef {object} Line
 * @property {Kind} game
 * @property {number} size
 * @property {string} board The start, as `setboard` takes it.
 * @property {string[]} moves
 */

/**
 * A disc or stone in the tree of variations. Passes are left out.
 * @typedef {object} Node
 * @property {Node | null} parent
 * @property {Node[]} children The first is the main line.
 * @property {string} move Empty at the root.
 * @property {Colour | null} colour
 * @property {number} number Of its turn.
 * @property {string} comment
 * @property {number} [lead] Black's: in discs, or in Connect6 in percentage points above 50.
 * @property {Judgement} [judgement] On the last stone of a reviewed turn.
 * @property {Summary} [summary] On the last node of a reviewed line.
 */

/**
 * A node as `gettree` lists it, and as it is stored.
 * @typedef {Partial<Omit<Node, "parent" | "children" | "number">> & { parent?: number }} FlatNode
 */

/** @typedef {{ black?: string, white?: string, event?: string, date?: string }} Details */

/**
 * The reply of `gettree`.
 * @typedef {object} GameTree
 * @property {number} version
 * @property {Kind} game
 * @property {number} size
 * @property {string} board
 * @property {Details} details
 * @property {string} result
 * @property {string} record
 * @property {number} prescribed
 * @property {string[]} notes
 * @property {FlatNode[]} nodes
 */

/**
 * A turn in the reply of `review`.
 * @typedef {object} Judgement
 * @property {number} stones How many discs or stones have been played after it.
 * @property {string[]} played
 * @property {string[]} best Empty if the turn played was as good.
 * @property {string[]} pv
 * @property {string} loss
 * @property {Mark | null} mark
 * @property {boolean} notable
 * @property {boolean} turning_point
 * @property {number} lead
 * @property {string} text
 */

/** @typedef {Record<"loss" | "moves" | "best_moves" | "inaccuracies" | "mistakes" | "blunders", number>} Tally */
/** @typedef {{ black: Tally, white: Tally, conclusion: string }} Summary */
/** @typedef {{ lead: number, turns: Judgement[], summary: Summary }} Review */

/**
 * A line of `analyze`.
 * @typedef {object} Candidate
 * @property {string[]} turn
 * @property {string[]} pv
 * @property {string} score
 * @property {number} depth
 * @property {string} certainty
 */

/**
 * What the engine says of a position, short of a search.
 * @typedef {object} Position
 * @property {Line} line With a forced pass at its end played.
 * @property {string} cells
 * @property {Colour | null} turn
 * @property {string} result
 * @property {number} stonesLeft
 * @property {boolean} passed
 * @property {string[]} legal
 * @property {Record<Colour, string[]>} threats
 * @property {string[]} six
 * @property {string} opening
 * @property {{ turn: string[], score: string, certainty: string }[]} book
 */

/**
 * @typedef {object} Puzzle
 * @property {Line} line
 * @property {Judgement} judgement
 * @property {Details} details
 */

/** @typedef {{ name: "play", human: Colour, level: string, hint: boolean, due: boolean }} PlayState */
/** @typedef {{ name: "edit", cells: string, side: Colour, brush: string }} EditState */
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
 * @property {number} solved At the first try.
 */

/**
 * What playing, editing or practising changes about the page.
 * @typedef {object} Mode
 * @property {boolean} showsScores
 * @property {boolean} isWaiting Whether the user may not move now.
 * @property {boolean} [isFixed] Whether the user may not step through the game.
 * @property {() => import("./dom.js").Child[]} banner
 * @property {() => Partial<import("./board.js").Scene>} [scene]
 * @property {(cell: number) => void} [pick] In place of playing a move.
 * @property {() => void} [played] Called when a move has been added.
 * @property {() => void} [arrive] Called before each drawing.
 */

/**
 * A game with all the work done on it.
 * @typedef {object} Work
 * @property {string} id
 * @property {Node} root
 * @property {Node} node The one on the board.
 * @property {number} saved When it was stored last.
 * @property {boolean} edited
 * @property {string} origin The same for two studies that were opened from the same game.
 * @property {PlayState | EditState | PracticeState | null} mode
 */
/** @typedef {Omit<GameTree, "nodes"> & Work} Study */

export {};
