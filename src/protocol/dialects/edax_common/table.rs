//! The table in which Edax prints search results. The widths must match Edax's, since scripts cut the rows at fixed
//! columns.

use std::time::Duration;

use super::notation;
use super::settings::EdaxSettings;
use crate::base::Colour;
use crate::engine::{Goal, SearchError};
use crate::game::Position;
use crate::protocol::call::Call;
use crate::protocol::dialects::time_format;
use crate::protocol::failure::Failure;
use crate::protocol::level;
use crate::protocol::output::Output;
use crate::search::{Certainty, Limits, Line, Report, Score, TimeBudget};
use crate::session::{SearchHooks, Session};

pub const HEADER: &str = " depth|score|       time   |  nodes (N)  |   N/s    | principal variation";
pub const RULE: &str = "------+-----+--------------+-------------+----------+---------------------";
/// The width in characters of a row's figures, up to its principal variation.
const FIGURES_WIDTH: usize = 53;
const DEFAULT_WIDTH: usize = 80;

/// A score rounded to whole discs.
pub fn discs(score: Score) -> i32 {
    (f64::from(score.centidiscs()) / 100.0).round() as i32
}

/// The result of a finished game, as if a search had found it. Its one line has no moves.
pub fn final_report(position: &Position) -> Report {
    let score = Score::Centidiscs(100 * position.disc_lead(position.side()).unwrap_or(0));
    let depth = position.empties() as u32;
    let line = Line { moves: Vec::new(), turn_length: 0, score, certainty: Certainty::Exact, depth };
    Report { lines: vec![line], ..Report::default() }
}

/// `Goal::Solve` if no time or depth limit can cut the search short. Otherwise `Goal::Analyze(1)`, which deepens
/// iteratively and so has a good move whenever it is cut short.
pub fn goal(position: &Position, limits: Limits) -> Goal {
    let reaches_end = limits.depth.is_none_or(|depth| depth as usize >= position.empties());
    if reaches_end && limits.time.is_none() { Goal::Solve } else { Goal::Analyze(1) }
}

/// Searches one position, and formats the results as rows of the table.
pub struct SearchTable {
    pub position: Position,
    pub settings: EdaxSettings,
    /// Whether the rows are for `-solve`, where each follows a problem's number. An exact result's PV is then printed
    /// in full, unless a width was set.
    pub is_for_problem: bool,
}

impl SearchTable {
    pub fn new(settings: &EdaxSettings, position: Position) -> SearchTable {
        SearchTable { position, settings: settings.clone(), is_for_problem: false }
    }

    /// Runs a search, with a row for each iteration if the verbosity is 2 or more.
    pub fn search(
        &self,
        call: &mut Call<'_, '_>,
        search: impl FnOnce(&mut Session, SearchHooks<'_>) -> Result<Report, SearchError>,
    ) -> Result<Report, Failure> {
        // Each iteration is printed only when the next arrives, since the caller prints the last with the totals.
        let mut held: Option<Report> = None;
        let show = |output: &mut Output<'_>, report: &Report| {
            let is_shown =
                self.settings.verbosity >= 2 && report.best().is_some_and(|best| best.depth >= self.settings.noise);
            if is_shown && let Some(earlier) = held.replace(report.clone()) {
                self.print(output, &earlier);
            }
        };
        let target = self.settings.level.target(&self.position, call.session.options().depth);
        Ok(call.search(target, &call.interrupts.stop, show, search)?)
    }

    /// A MultiPV search for the best `count` moves. If `game_time` is the only time limit, it takes 1/20 of that.
    pub fn analyze(&self, call: &mut Call<'_, '_>, count: usize) -> Result<Report, Failure> {
        let share = self.settings.game_time.map(|time| TimeBudget::fixed(time / 20));
        self.search(call, |session, hooks| {
            let limits = session.options().limits();
            let limits = Limits { time: limits.time.or(share), ..limits };
            session.search(&self.position, Goal::Analyze(count), limits, hooks)
        })
    }

    pub fn print(&self, output: &mut Output<'_>, report: &Report) {
        report.lines.iter().for_each(|line| output.line(&self.row(line, report)));
    }

    pub fn row(&self, line: &Line, report: &Report) -> String {
        let (nodes, time) = (report.nodes, report.elapsed);
        let speed =
            if time.as_millis() > 0 { format!("{:.0}", nodes as f64 / time.as_secs_f64()) } else { String::new() };
        let (score, is_from_book) = (discs(line.score), time == Duration::ZERO && nodes == 0 && !line.moves.is_empty());
        let figures = if is_from_book {
            format!("book    {score:+}")
        } else {
            format!("{} {score:+03} {:>15} {nodes:13} {speed:>10}", self.depth(line), time_format::format(time))
        };
        let indent = if self.is_for_problem { "  1|".len() } else { 0 };
        let count = self.settings.width.unwrap_or(DEFAULT_WIDTH).saturating_sub(FIGURES_WIDTH + indent) / 3;
        let is_whole = self.is_for_problem && self.settings.width.is_none() && line.certainty == Certainty::Exact;
        let moves: Vec<_> = notation::line_names(&line.moves, self.position.side(), Colour::White)
            .take(if is_whole { usize::MAX } else { count })
            .collect();
        format!("{figures:<0$} {1:2$}", FIGURES_WIDTH - 1, moves.join(" "), (3 * count).saturating_sub(1))
    }

    fn depth(&self, line: &Line) -> String {
        match shown_percent(&self.position, line) {
            Some(percent) => format!("{:2}@{percent:2}% ", line.depth),
            None => format!("{:5}  ", line.depth),
        }
    }
}

/// The confidence to print after a depth, as in `24@98%`. There is none for an exact result nor, as in Edax, for a
/// midgame search up to `FULL_WIDTH`. An inexact search to the end always has one, since scripts take a bare depth
/// equal to the number of empty cells for a proof.
pub fn shown_percent(position: &Position, line: &Line) -> Option<u8> {
    let is_shallow = line.depth <= level::FULL_WIDTH && (line.depth as usize) < position.empties();
    Some(level::percent(line.certainty)).filter(|&percent| percent < 100 && !is_shallow)
}
