// The part of the Practice dialog that chooses whose mistakes to practise.

/** @import { Dialog } from "../base/dialog.js" */
/** @import { PracticeState } from "../base/types.js" */
/** @import { App } from "../pages/app.js" */
import { dropdown, field } from "../base/dialog.js";
import { html } from "../base/dom.js";
import { showPuzzle } from "../modes/practice.js";
import { gameNumbersOf, puzzlesOf, reviewedPuzzles } from "../modes/puzzles.js";
import { saveSettings } from "../state/settings.js";
import { restoreStudy, storedStudies } from "../state/store.js";

/**
 * @param {App} app
 * @param {Dialog} dialog
 */
export function mistakesSection(app, dialog) {
  const source = dropdown(
    [
      ["game", "This game"],
      ["earlier", "All reviewed games"],
      ["collection", "The open collection"],
    ],
    "game",
  );
  const { black = "", white = "" } = app.study.details;
  const names = html(
    "datalist",
    { id: "names" },
    ...[black, white].filter(Boolean).map((value) => html("option", { value })),
  );
  const name = html("input", { value: app.settings.player, list: "names", placeholder: "Both sides" });
  const start = async () => {
    const player = (app.settings.player = name.value.trim());
    saveSettings(app.settings);
    app.store();
    const found = { puzzles: /** @type {PracticeState["puzzles"]} */ ([]), games: /** @type {number[]} */ ([]) };
    if (source.value === "game") found.puzzles = await reviewedPuzzles(app, app.study, player);
    else if (source.value === "earlier")
      found.puzzles = storedStudies().flatMap((stored) => puzzlesOf(restoreStudy(stored), player));
    else found.games = await gameNumbersOf(app, player);
    const whose = player ? ` of ${player}` : "";
    if (source.value === "collection" && !found.games.length)
      throw new Error(`No game${whose} is in an open collection.`);
    if (!found.puzzles.length && !found.games.length) throw new Error(`No mistake${whose} was found there.`);
    /** @type {PracticeState} */
    const state = {
      name: "practice",
      ...found,
      player,
      stage: "asked",
      verdict: "",
      missed: false,
      asked: 0,
      solved: 0,
    };
    await app.enqueue(() => showPuzzle(app, state));
  };
  return [
    html("h3", {}, "Find the better move"),
    field("Mistakes in", source),
    field("Made by", name),
    names,
    html("div", { class: "buttons end" }, dialog.submit("Find mistakes", start)),
  ];
}
