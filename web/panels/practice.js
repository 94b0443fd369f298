// The Practice dialog, and the screen of a puzzle.

/** @import { Notation } from "../base/coordinates.js" */
/** @import { Colour, Position, Practice, Puzzle } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
import { displayMoves, displayText } from "../base/coordinates.js";
import { Dialog, dropdown, field, footer } from "../base/dialog.js";
import { button, hint, html, setChildren } from "../base/dom.js";
import { COLOURS, colourName, counted } from "../base/notation.js";
import { practiceCommands, resumePractice, startPractice, storedPractice } from "../modes/practice.js";
import { otherWinsText, soughtBy } from "../state/puzzles.js";
import { notationOf } from "../state/select.js";

const SOURCES = { game: "This game", library: "All reviewed games", collection: "The open collection" };
/** What can be asked for. The value is the most turns of a forced win, and is empty for mistakes. */
const TASKS = [
  ["", "A better move"],
  ...[3, 6, 10].map((turns) => [String(turns), `A win within ${turns} turns`]),
  ["99", "A win of any length"],
];

/** The dialog's words, which depend on what is asked for. */
const WORDS = {
  mistakes: {
    hint: "Find a better move where a review has found a mistake.",
    labels: ["Mistakes in", "Made by", SOURCES.library, "Find mistakes"],
  },
  wins: {
    hint: "Find the first forced win of each Connect6 game. Any turn that the engine can prove to win is right.",
    labels: ["Wins in", "For", "All Connect6 games", "Find wins"],
  },
};

/** @param {Practice} practice */
function progressText({ solved, asked, puzzles, games, stage }) {
  const answered = asked + Number(["right", "shown"].includes(stage));
  const parts = [
    answered && `${solved} of ${answered} solved at the first try`,
    puzzles.length && (puzzles.length > 1 ? `${puzzles.length - 1} to go` : !games.length && "The last one"),
    games.length && counted(games.length, "more game"),
  ];
  return parts.filter(Boolean).join(" · ");
}

/**
 * What a puzzle asks of `side`, and its answer.
 * @param {Puzzle} puzzle
 * @param {string} side
 * @param {Notation} notation
 */
function textsOf(puzzle, side, notation) {
  if ("judgement" in puzzle) {
    const { played, text } = puzzle.judgement;
    const asked = `${side} played ${displayMoves(played, notation)} here. Find a better move.`;
    return { asked, shown: displayText(text, notation) };
  }
  const { wins, more, played, kept } = puzzle.problem;
  const [{ turn, turns, pv }, ...others] = wins;
  const outcome = kept ? "which wins" : kept === null ? "after which no win was found" : "which gave the win away";
  const sentences = [
    `${displayMoves(turn, notation)} wins in ${turns} turns: ${displayMoves(pv, notation)}.`,
    played.length && `The game went ${displayMoves(played, notation)}, ${outcome}.`,
    otherWinsText({ wins: others, more }, notation),
  ];
  return { asked: `${side} to play and win in ${turns} turns.`, shown: sentences.filter(Boolean).join(" ") };
}

/**
 * @param {App} app
 * @param {Practice} practice
 * @param {Position} position
 */
export function practiceScreen(app, practice, { turn }) {
  const {
    puzzles: [puzzle],
    stage,
    verdict,
  } = practice;
  const commands = practiceCommands(app, practice);
  const { asked = "", shown = "" } = puzzle ? textsOf(puzzle, colourName(turn ?? "black"), notationOf(app.state)) : {};
  const texts = {
    asked,
    judging: "Checking…",
    right: verdict,
    wrong: verdict,
    shown,
    searching: `Looking for ${soughtBy(practice)}s…`,
    done: practice.asked ? "That was the last one." : `No ${soughtBy(practice)} was found.`,
  };
  const isOpen = ["asked", "judging", "wrong"].includes(stage);
  const status = [
    html("p", { class: `answer ${stage}`, role: "status" }, texts[stage]),
    html(
      "div",
      { class: "buttons terms" },
      hint(progressText(practice)),
      puzzle && button("Stop", commands.stop, { class: "link" }),
    ),
  ];
  const emphasis = (/** @type {boolean} */ isPrimary) => ({ class: isPrimary ? "primary" : "" });
  const actions = puzzle
    ? [
        isOpen ? button("Show the answer", commands.showAnswer) : button("Study it", commands.studyIt),
        button(isOpen ? "Skip" : "Next", commands.next, emphasis(!isOpen)),
        stage === "wrong" ? button("Try again", commands.tryAgain, emphasis(true)) : null,
      ]
    : [button(stage === "done" ? "Done" : "Stop", commands.stop, emphasis(stage === "done"))];
  return { status, actions };
}

/**
 * A button that goes on with an unfinished practice. It appears once the library has told of one.
 * @param {App} app
 * @param {Dialog} dialog
 */
function resumeRow(app, dialog) {
  const row = html("div", { class: "buttons resume", hidden: true });
  storedPractice(app).then(
    (practice) => {
      if (!practice) return;
      const resume = dialog.submit("Resume", () => app.enqueue(() => resumePractice(app, practice)));
      setChildren(row, [hint(progressText(practice)), resume]);
      row.hidden = false;
    },
    (error) => dialog.showError(error),
  );
  return row;
}

/** @param {App} app */
export function practiceDialog(app) {
  const { study, settings } = app.state;
  const source = dropdown(Object.entries(SOURCES), "game");
  const task = dropdown(TASKS, "");
  const colour = dropdown([], "");
  const name = html("input", { value: settings.practised, placeholder: "Anyone" });
  const nameField = field("", name);
  const offer = () => {
    const isOne = source.value === "game";
    const own = isOne && study.opponent?.human;
    const sides = COLOURS.map((side) => {
      const label = [colourName(side), isOne && study.details[side]].filter(Boolean).join(": ");
      return html("option", { value: side }, label);
    });
    setChildren(colour, [!own && html("option", { value: "" }, "Both"), ...sides]);
    colour.value = own || "";
    nameField.hidden = isOne;
  };
  source.addEventListener("change", offer);
  offer();
  new Dialog("Practice", (dialog) => {
    const start = () => {
      const player = nameField.hidden ? "" : name.value.trim();
      if (!nameField.hidden) app.dispatch({ type: "configure", settings: { practised: player } });
      const whose = { player, colour: /** @type {Colour | ""} */ (colour.value), longestWin: Number(task.value) };
      return startPractice(app, source.value, whose, () => dialog.element.open);
    };
    const [about, sourceField, submit] = [hint(""), field("", source), dialog.submit("", start)];
    const reword = () => {
      const words = task.value ? WORDS.wins : WORDS.mistakes;
      const labelled = [sourceField.children[0], nameField.children[0], source.options[1], submit];
      about.textContent = words.hint;
      labelled.forEach((element, at) => (element.textContent = words.labels[at]));
    };
    task.addEventListener("change", reword);
    reword();
    const fields = [field("Ask for", task), sourceField, field("Colour", colour), nameField];
    return [about, resumeRow(app, dialog), ...fields, footer(submit)];
  });
}
