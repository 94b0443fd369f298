//! A report as one page that needs no other file and no script.

use super::line_tables;
use super::statistics::{BoardStats, Mistake, PlayerReport};
use super::tables::{self, StatsTable};
use crate::app::server::assets;
use crate::base::Move;
use crate::game::Game;
use crate::render::svg::{self, DiagramStyle};
use crate::render::xml::escape;

const PLAYED_COLOUR: &str = "#ff4136";
const BEST_COLOUR: &str = "#2f8cff";
/// The indent of each level of an opening tree.
const INDENT_PIXELS: usize = 10;
/// The most letters of a run of moves that always stays on one line.
const MAX_UNBROKEN: usize = 10;

pub fn page(report: &PlayerReport<'_>) -> String {
    format!(
        include_str!("page.html"),
        theme = assets::text("pages/theme.css"),
        style = include_str!("page.css"),
        player = escape(&report.player),
        filters = tables::filters(report).as_deref().map(note).unwrap_or_default(),
        sections = report.boards.iter().map(section).collect::<String>(),
    )
}

fn note(text: &str) -> String {
    format!("<p class=\"note\">{}</p>", escape(text))
}

fn section(stats: &BoardStats<'_>) -> String {
    let (title, legend) = (tables::title(stats), tables::legend(stats.kind));
    let tables: String = tables::tables(stats).iter().chain(&line_tables::tables(stats)).map(table).collect();
    let recurring = mistakes("Recurring mistakes", &stats.recurring(), "No mistake recurs.");
    let costliest = mistakes("Costliest single mistakes", &stats.costliest(), "There are none.");
    format!(
        "<section>\n<h2>{title}</h2>\n<p class=\"note\">{legend}</p>\n\
         <div class=\"tables\">\n{tables}</div>\n{recurring}{costliest}</section>\n"
    )
}

/// A word of a row's name. A line may break within a long run of moves, after a number, but not in a range such as
/// `21-40`, which U+2060 WORD JOINER holds together.
fn with_breaks(word: &str) -> String {
    let mut text = String::new();
    for (letter, next) in word.chars().zip(word.chars().skip(1).chain([' '])) {
        text += &escape(&letter.to_string());
        if letter == '-' {
            text += "&#8288;";
        } else if word.len() > MAX_UNBROKEN && letter.is_ascii_digit() && next.is_ascii_lowercase() {
            text += "<wbr>";
        }
    }
    text
}

fn table(table: &StatsTable) -> String {
    let headers: String = table.headers[1..].iter().map(|text| format!("<th scope=\"col\">{text}</th>")).collect();
    let name = |row: &[String]| row[0].split_whitespace().map(with_breaks).collect::<Vec<_>>().join(" ");
    let row = |row: &Vec<String>| {
        let indent = match row[0].len() - row[0].trim_start().len() {
            0 => String::new(),
            depth => format!(" style=\"padding-left:{}px\"", depth * INDENT_PIXELS),
        };
        format!("<tr><th scope=\"row\"{indent}>{}</th><td>{}</td></tr>\n", name(row), row[1..].join("</td><td>"))
    };
    format!(
        "<div class=\"card\" tabindex=\"0\"><table>\n<caption>{}</caption>\n\
         <thead><tr><td></td>{headers}</tr></thead>\n<tbody>\n{}</tbody></table>{}</div>\n",
        table.title,
        table.rows.iter().map(row).collect::<String>(),
        if table.note.is_empty() { String::new() } else { note(&table.note) }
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
    let style = DiagramStyle {
        rings: [rings(&turn.played, PLAYED_COLOUR), rings(turn.best_moves(), BEST_COLOUR)].concat(),
        coordinates: turn.coordinates,
        ..DiagramStyle::default()
    };
    // Draw the bare position: with a history, the diagram would mark the last move in the same red as the mistake.
    let board = svg::diagram(&Game::from_position(turn.before), &style);
    let details: String = tables::details(mistake).iter().map(|line| note(line)).collect();
    let (mark, headline) = (mistake.mark.name(), tables::headline(mistake));
    format!(
        "<figure class=\"card\">{board}\
         <figcaption><p><b class=\"{mark}\">{mark}</b> {headline}</p>{details}</figcaption></figure>\n"
    )
}
