// Chooses the opponent's turn in sparring, as a player did in the explorer's games.

/** @import { Colour, Line } from "../base/types.js" */
/** @import { App } from "./app.js" */
import { displayMoves } from "../base/coordinates.js";
import { counted } from "../base/notation.js";
import { notationOf } from "../state/select.js";

/**
 * One of the turns that the player has played with that colour in this position, each as likely as it was frequent.
 * There is no `turn` if their games do not come here. `source` tells the user which it is.
 * @param {App} app
 * @param {Line} line
 * @param {{ player: string, colour: Colour }} whose
 * @returns {Promise<{ turn?: string[], source: string }>}
 */
export async function imitate(app, line, whose) {
  const { moves } = await app.explorer.turns(line, whose);
  const total = moves.reduce((sum, { games }) => sum + games, 0);
  let draw = Math.random() * total;
  const chosen = moves.find(({ games }) => (draw -= games) < 0);
  if (!chosen) return { source: `The games of ${whose.player} have run out, so the engine plays.` };
  const { turn, games } = chosen;
  const played = displayMoves(turn, notationOf(app.state));
  return { turn, source: `${whose.player} played ${played} in ${games} of ${counted(total, "game")}.` };
}
