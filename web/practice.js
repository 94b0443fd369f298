// "Find the better move", in the positions where the user went wrong.

/** @import { App } from "./app.js" */
/** @import { Dialog } from "./dialog.js" */
/** @import { Mode, PracticeState } from "./types.js" */
import { field, menu } from "./dialog.js";
import { button, capitalised, html } from "./dom.js";
import { pairing, spellAll } from "./notation.js";
import { gameOf } from "./position.js";
import { collectedStudy, gamesOf, puzzlesOf, reviewedPuzzles } from "./puzzles.js";
import { saveSettings } from "./settings.js";
import { forget, newStudy, revive, storedStudies } from "./store.js";
import { endOf, pathTo, turnOf } from "./tree.js";

/**
 * @param {App} app
 * @param {Dialog} dialog
 */
export function mistakesSection(app, dialog) {
  const source = menu(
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
      found.puzzles = storedStudies().flatMap((stored) => puzzlesOf(revive(stored), player));
    else found.games = await gamesOf(app, player);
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
    await app.attempt(() => present(app, state));
  };
  return [
    html("h3", {}, "Find the better move"),
    field("Mistakes in", source),
    field("Made by", name),
    names,
    html("div", { class: "buttons end" }, dialog.submit("Find mistakes", start)),
  ];
}

/**
 * Puts the first puzzle on the board, or looks for more.
 * @param {App} app
 * @param {PracticeState} state
 */
async function present(app, state) {
  const [puzzle] = state.puzzles;
  const tree = await gameOf(app.engine, puzzle?.line ?? app.position.line);
  Object.assign(state, { stage: puzzle ? "asked" : state.games.length ? "searching" : "done", verdict: "" });
  const earlier = app.study;
  const study = { ...newStudy(tree), details: puzzle?.details ?? {}, mode: state };
  await app.show(endOf(study.root), study);
  if (earlier.mode?.name === "practice") forget(earlier.id);
}

/**
 * @param {App} app
 * @param {PracticeState} state
 */
async function search(app, state) {
  const { study } = app;
  const puzzles = await reviewedPuzzles(app, await collectedStudy(app, state.games[0]), state.player);
  await app.act(
    () => app.study === study && study.mode && present(app, { ...state, puzzles, games: state.games.slice(1) }),
  );
}

/**
 * @param {App} app
 * @param {PracticeState} state
 */
async function judge(app, state) {
  const { study, position } = app;
  const { best, played } = state.puzzles[0].judgement;
  const answer = turnOf(study.node);
  const isAnswer = (/** @type {string[]} */ turn) => turn.every((move) => answer.includes(move));
  const found = isAnswer(best) || isAnswer(played) ? null : await app.reviewer.judge(position.line);
  if (app.study !== study || state.stage !== "judging") return;
  const isRight = found ? !found.notable : isAnswer(best);
  const verdicts = isRight
    ? [`${spellAll(answer)} is good too. The best is ${spellAll(best)}.`, `Yes, ${spellAll(answer)} is best.`]
    : [`${spellAll(answer)} loses ${found?.loss || "the win"}.`, "That is the move of the game."];
  Object.assign(state, { stage: isRight ? "right" : "wrong", verdict: verdicts[Number(!found)] });
  state.solved += Number(isRight && !state.missed);
  state.missed ||= !isRight;
  app.refresh();
}

/**
 * @param {App} app
 * @param {PracticeState} state
 * @returns {Mode}
 */
export function practiceMode(app, state) {
  const { study, position } = app;
  const [puzzle] = state.puzzles;
  const question = pathTo(study.node)[puzzle?.line.moves.length ?? 0];
  const colour = question.children[0]?.colour ?? position.turn;
  const back = (/** @type {Partial<PracticeState>} */ changes) => () =>
    app.act(() => {
      question.children = [];
      Object.assign(state, changes);
      return app.show(question);
    });
  const next = () => {
    const rest = { ...state, puzzles: state.puzzles.slice(1), asked: state.asked + 1, missed: false };
    return app.act(() => app.study === study && present(app, rest));
  };
  const background = (/** @type {typeof judge} */ work) =>
    app.once(study.node, () => work(app, state)).catch((error) => app.fail(error));
  const isOpen = state.stage === "asked" || state.stage === "wrong";
  const played = spellAll(puzzle?.judgement.played ?? []);
  const texts = {
    asked: `${capitalised(colour ?? "")} played ${played} here. Find a better move.`,
    judging: "Checking…",
    right: state.verdict,
    wrong: state.verdict,
    shown: puzzle?.judgement.text,
    searching: `Looking for mistakes, with ${state.games.length} games to go…`,
    done: "That was the last one.",
  };
  const left = state.puzzles.length;

  return {
    showsScores: false,
    isFixed: true,
    isWaiting: state.stage !== "asked",
    scene() {
      if (!puzzle || study.node !== question) return state.stage === "asked" ? {} : { labels: [], legal: [] };
      const { played, best, mark } = puzzle.judgement;
      const better = state.stage === "shown" ? best.map((move) => ({ move, kind: "better" })) : [];
      return {
        rings: [...played.map((move) => ({ move, kind: "next" })), ...better],
        badges: [{ move: played[0], mark }],
      };
    },
    arrive() {
      const isAnswered = study.node !== question && (position.turn !== colour || study.game === "reversi");
      if (state.stage === "asked" && isAnswered) state.stage = "judging";
      if (state.stage === "judging") background(judge);
      if (state.stage === "searching") background(search);
    },
    banner: () => [
      html("h2", {}, "Find the better move"),
      html("p", { class: `answer ${state.stage}`, role: "status" }, texts[state.stage]),
      html(
        "p",
        { class: "hint" },
        [pairing(study.details), `${state.solved} solved at the first try`, left && `${left} to go`]
          .filter(Boolean)
          .join(" · "),
      ),
      html(
        "div",
        { class: "buttons" },
        state.stage === "wrong" && button("Try again", back({ stage: "asked" }), { class: "primary" }),
        isOpen && button("Show the answer", back({ stage: "shown", missed: true })),
        puzzle && button(isOpen ? "Skip" : "Next", next, { class: isOpen ? "" : "primary" }),
        button(puzzle ? "Study it" : "Stop", () => app.enter(null)),
      ),
    ],
  };
}
