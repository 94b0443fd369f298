import { Engine } from "flipsix";

const engine = new Engine({ movetime: 20 });
for (const game of ["reversi", "connect6"]) {
  await engine.ask(`newgame ${game}`);
  while ((await engine.ask("status")).includes("result=ongoing")) await engine.ask("genmove");
  console.log(await engine.ask("showboard"));
  console.log(await engine.ask("status"));
}
engine.close();
