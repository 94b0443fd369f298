// A TypeScript user of the installed package. package.test.js compiles it, and does not run it.

import { Engine, canInterrupt, connect } from "flipsix";
import type { Analysis, Colour, Link, Move, Review, Solution } from "flipsix";

const engine = new Engine({ game: "connect6", size: 15, level: 3 });
const signal = AbortSignal.timeout(1000);
const cell: Colour | null = (await engine.position()).board[0][0];
const turn: Move[] = await engine.bestMove({ movetime: 100, signal });
await engine.play(turn);
await engine.setOptions(await engine.getOptions());
const analysis: Analysis = canInterrupt
  ? await engine.analyzeStream(({ lines }) => lines[0].score.toFixed(), { lines: 3, signal })
  : await engine.analyze({ lines: "all", depth: 4 });
const solution: Solution = await engine.solve();
const review: Review = await engine.review({ onProgress: ({ lead }) => lead.toFixed() });
await engine.loadRecord((await engine.exportRecord("sgf")).text, { number: 1 });
const link: Link = connect(console.log, undefined, { protocol: "nboard" });
console.log(cell, analysis, solution, review, link);

// @ts-expect-error There is no such game.
await engine.newGame("chess");
// @ts-expect-error The size is not an option of a running engine.
await engine.setOptions({ size: 10 });
// @ts-expect-error A stream has no limits.
await engine.analyzeStream(() => {}, { depth: 4 });
// @ts-expect-error An unfinished solve has no score.
solution.score.toFixed();
