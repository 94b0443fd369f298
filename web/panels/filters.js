// The explorer's filters besides the player's name: their dialog, and the row that tells which are set.

/** @import { GameFilter } from "../base/types.js" */
/** @import { App } from "../effects/app.js" */
import { Dialog, dropdown, field, footer } from "../base/dialog.js";
import { button, capitalised, hint, html, setChildren } from "../base/dom.js";
import { namedOpenings } from "../engine/position.js";
import { lineTo } from "../state/study.js";

const COLOURS = { "": "Either", black: "Black", white: "White" };
/** @type {Record<string, string>} */
const RESULTS = { "": "Any", win: "Won", draw: "Drawn", loss: "Lost", black: "Black won", white: "White won" };

/** @param {App} app */
export function filterDialog(app) {
  const { explorerFilter: filter, study } = app.state;
  const input = (/** @type {keyof GameFilter} */ key, /** @type {string} */ placeholder) =>
    html("input", { value: filter[key], placeholder, autocomplete: "off", spellcheck: "false" });
  const controls = {
    colour: dropdown(Object.entries(COLOURS), filter.colour ?? ""),
    result: dropdown(Object.entries(RESULTS), filter.result ?? ""),
    opponent: input("opponent", "Anyone"),
    year: input("year", "1997, or 1990-1999"),
    opening: input("opening", "A name, or moves"),
  };
  const names = html("datalist", { id: "opening-names" });
  controls.opening.setAttribute("list", names.id);
  const apply = async () => {
    const chosen = Object.fromEntries(Object.entries(controls).map(([key, { value }]) => [key, value.trim()]));
    // The engine checks the values, and its error stays in the dialog.
    await app.explorer.turns(lineTo(study, []), chosen);
    app.set({ explorerFilter: { ...chosen, player: app.state.explorerFilter.player } });
  };
  new Dialog("Filter the games", (dialog) => {
    const offer = (/** @type {{ name: string }[]} */ openings) =>
      setChildren(
        names,
        openings.map(({ name }) => html("option", { value: name })),
      );
    namedOpenings(app.engine, study).then(offer, (error) => dialog.showError(error));
    const submit = dialog.submit("Apply", apply);
    dialog.element.addEventListener("keydown", ({ key, target }) => {
      if (key === "Enter" && target instanceof HTMLInputElement) submit.click();
    });
    return [
      hint("The colour and the result are those of the player whose name you type in the tab."),
      ...Object.entries(controls).map(([key, control]) => field(capitalised(key), control)),
      names,
      footer(submit),
    ];
  });
}

/**
 * @param {App} app
 * @param {GameFilter} filter
 */
export function filterRow(app, { player, colour, result, opponent, year, opening }) {
  const isMovers = (result === "win" || result === "loss") && !player && !colour && !opponent;
  const parts = [
    colour && `As ${capitalised(colour)}`,
    result && RESULTS[result] + (isMovers ? " by the side to move" : ""),
    opponent && `Against ${opponent}`,
    year,
    opening,
  ].filter(Boolean);
  const clear = button("Clear", () => app.set({ explorerFilter: { player } }), { class: "link" });
  return parts.length > 0 && html("div", { class: "heading filters" }, html("span", {}, parts.join(" · ")), clear);
}
