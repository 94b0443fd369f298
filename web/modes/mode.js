/** @import { Child } from "../base/dom.js" */
/** @import { Scene } from "../board/board.js" */

/**
 * A mode of the study page (playing, editing or practising): the ways in which it overrides the page's usual behaviour.
 * @typedef {object} Mode
 * @property {boolean} showsScores
 * @property {boolean} locksMoves Whether the user may not move now.
 * @property {boolean} [locksNavigation] Whether the user may not step through the game.
 * @property {() => Child[]} banner The mode's status and buttons.
 * @property {() => Partial<Scene>} [scene] Overrides parts of what the board draws.
 * @property {(cell: number) => void} [onCellPick] Handles a click on a cell, in place of playing a move there.
 * @property {() => void} [onMovePlayed] Called when moves have been added to the tree.
 * @property {() => void} [beforeDraw] Called by each `App.refresh`. It may start a search.
 */

export {};
