//! A report as one page that needs no other file and no script.

use super::season::{Mistake, Report, Season};
use super::tables::{self, Table};
use crate::base::Move;
use crate::game::Game;
use crate::render::svg::{self, Style};
use crate::render::xml::escape;

const PLAYED: &str = "#ff4136";
const BEST: &str = "#2f8cff";

pub fn page(report: &Report<'_>) -> String {
    format!(
        include_str!("page.html"),
        theme = include_str!("../../../web/theme.css"),
        style = include_str!("page.css"),
        player = escape(&report.player),
        seasons = report.seasons.iter().map(season).collect::<String>(),
    )
}

fn season(season: &Season<'_>) -> String {
    let (title, legend) = (tables::title(season), tables::legend(season.kind));
    let tables: String = tables::tables(season).iter().map(table).collect();
    let recurring = mistakes("Recurring mistakes", &season.recurring(), "No mistake recurs.");
    let costliest = mistakes("Costliest single mistakes", &season.costliest(), "There are none.");
    format!(
        "<section>\n<h2>{title}</h2>\n<p class=\"note\">{legend}</p>\n<div class=\"tables\">\n{tables}</div>\n{recurring}{costliest}</section>\n"
    )
}

fn table(table: &Table) -> String {
    let heads: String = table.heads[1..].iter().map(|head| format!("<th scope=\"col\">{head}</th>")).collect();
    // A word joiner keeps `21-40` on one line.
    let name = |row: &[String]| escape(&row[0]).replace('-', "-&#8288;");
    let row = |row: &Vec<String>| {
        format!("<tr><th scope=\"row\">{}</th><td>{}</td></tr>\n", name(row), row[1..].join("</td><td>"))
    };
    format!(
        "<div class=\"card\" tabindex=\"0\"><table>\n<caption>{}</caption>\n<thead><tr><td></td>{heads}</tr></thead>\n<tbody>\n{}</tbody></table></div>\n",
        table.title,
        table.rows.iter().map(row).collect::<String>()
    )
}

fn mistakes(title: &str, mistakes: &[Mistake<'_>], if_none: &str) -> String {
    let note = if mistakes.is_empty() { if_none } else { "Red marks the move played, and blue the best one." };
    let cards: String = mistakes.iter().map(card).collect();
    format!("<h3>{title}</h3>\n<p class=\"note\">{note}</p>\n<div class=\"positions\">\n{cards}</div>\n")
}

fn card(mistake: &Mistake<'_>) -> String {
    let turn = mistake.turn;
    let rings =
        |moves: &[Move], colour| moves.iter().filter_map(|played| Some((played.point()?, colour))).collect::<Vec<_>>();
    let style =
        Style { rings: [rings(&turn.played, PLAYED), rings(turn.best_moves(), BEST)].concat(), ..Style::default() };
    // Without the moves that led here, the diagram marks no last move in the same red.
    let board = svg::diagram(&Game::from_position(turn.before), &style);
    let details: String =
        tables::details(mistake).iter().map(|line| format!("<p class=\"note\">{}</p>", escape(line))).collect();
    let (mark, headline) = (mistake.mark.name(), tables::headline(mistake));
    format!(
        "<figure class=\"card\">{board}<figcaption><p><b class=\"{mark}\">{mark}</b> {headline}</p>{details}</figcaption></figure>\n"
    )
}
