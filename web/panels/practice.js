// The Practice dialog, and the screen of a puzzle.

/** @import { Colour, Position, Practice } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
import { Dialog, dropdown, field, footer } from "../base/dialog.js";
import { button, hint, html, setChildren } from "../base/dom.js";
import { COLOURS, colourName, counted, displayMoves } from "../base/notation.js";
import { practiceCommands, resumePractice, startPractice, storedPractice } from "../modes/practice.js";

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
  const played = displayMoves(puzzle?.judgement.played ?? []);
  const texts = {
    asked: `${turn && colourName(turn)} played ${played} here. Find a better move.`,
    judging: "Checking…",
    right: verdict,
    wrong: verdict,
    shown: puzzle?.judgement.text,
    searching: "Looking for mistakes…",
    done: practice.asked ? "That was the last one." : "No mistake was found.",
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
  const sources = { game: "This game", library: "All reviewed games", collection: "The open collection" };
  const source = dropdown(Object.entries(sources), "game");
  const colour = dropdown([], "");
  const name = html("input", { value: settings.practised, placeholder: "Anyone" });
  const nameField = field("Made by", name);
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
      const whose = { player, colour: /** @type {Colour | ""} */ (colour.value) };
      return startPractice(app, source.value, whose, () => dialog.element.open);
    };
    return [
      hint("Find a better move where a review has found a mistake."),
      resumeRow(app, dialog),
      field("Mistakes in", source),
      field("Colour", colour),
      nameField,
      footer(dialog.submit("Find mistakes", start)),
    ];
  });
}
