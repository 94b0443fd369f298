// The engine plays both games against itself.

import { Engine } from "flipsix";

const SIGNS = { black: "X", white: "O" };

const engine = new Engine({ movetime: 20 });
for (const game of /** @type {const} */ (["reversi", "connect6"])) {
  await engine.newGame(game);
  while ((await engine.position()).result === "ongoing") await engine.genmove();
  const { board, black, white, result } = await engine.position();
  for (const row of board) console.log(row.map((cell) => (cell ? SIGNS[cell] : ".")).join(" "));
  console.log(`${game}: ${result === "draw" ? "a draw" : `${result} wins`}, with ${black} black and ${white} white\n`);
}
engine.close();
