//! Edax's `-solve`: a row for each position of a file, checked against the scores stored with it.

use std::time::Duration;

use super::edax_common::settings::EdaxSettings;
use super::edax_common::table::{self, HEADER, RULE, SearchTable};
use super::edax_common::{diagram, notation};
use super::handler::Handler;
use super::time_format;
use crate::base::{Colour, Move};
use crate::game::Position;
use crate::protocol::call::Call;
use crate::protocol::failure::Failure;
use crate::protocol::parse::{self, Request};
use crate::search::{Certainty, Limits, Line, Report, TimeBudget};
use crate::system::process;

/// A handler whose input lines are problems rather than commands, with the totals for the summary. It is not a
/// `Dialect`: only `-solve` and the console's `solve` start it.
#[derive(Debug, Default)]
pub struct Problems {
    /// The file's name, for warnings and the summary.
    name: String,
    settings: EdaxSettings,
    /// How many lines have been read.
    lines: usize,
    solved: usize,
    nodes: u64,
    time: Duration,
    /// The process's CPU time at the start.
    cpu_before: Option<Duration>,
    wrong_moves: ErrorTotals,
    wrong_scores: ErrorTotals,
    /// Whether any score was not exact.
    has_estimates: bool,
}

/// How many results differ from the stored ones, and by how many discs in all.
#[derive(Debug, Default)]
struct ErrorTotals {
    count: usize,
    discs: u64,
}

impl ErrorTotals {
    fn add(&mut self, discs: i32) {
        self.count += usize::from(discs != 0);
        self.discs += u64::from(discs.unsigned_abs());
    }
}

impl Problems {
    pub fn new(name: &str, settings: EdaxSettings) -> Problems {
        Problems { name: name.to_owned(), settings, cpu_before: process::cpu_time(), ..Problems::default() }
    }

    /// Solves the problem on the next line of the file. A bad line gets a warning and no problem number.
    pub fn read_line(&mut self, call: &mut Call<'_, '_>, line: &str) {
        let problem = line.split('%').next().unwrap_or_default().trim();
        match if problem.is_empty() { Ok(()) } else { self.solve(call, problem) } {
            Ok(()) => self.lines += 1,
            Err(failure) => self.refuse(call, &failure),
        }
    }

    fn solve(&mut self, call: &mut Call<'_, '_>, problem: &str) -> Result<(), Failure> {
        let (position, stored) = notation::parse_board(problem)?;
        let table = SearchTable { is_for_problem: true, ..SearchTable::new(&self.settings, position) };
        let verbosity = table.settings.verbosity;
        self.solved += 1;
        if verbosity >= 2 {
            let board = diagram::position(&position);
            call.output.line(&format!("\n*** problem # {} ***\n\n{board}\n{HEADER}\n{RULE}", self.solved));
        }
        let report = search(call, &table)?;
        let best = &report.lines[0];
        (self.nodes, self.time) = (self.nodes + report.nodes, self.time + report.elapsed);
        self.has_estimates |= best.certainty != Certainty::Exact;
        let (row, remark) = (table.row(best, &report), self.check_result(&position, best, &stored_scores(stored)));
        match verbosity {
            0 if remark.is_empty() || best.certainty != Certainty::Exact => {}
            0 => call.output.line(&(row + &remark)),
            1 => call.output.line(&format!("{:3}|{row}{remark}", self.solved)),
            _ => call.output.line(&format!("{row}\n{remark}\n{RULE}")),
        }
        Ok(())
    }

    /// Compares the result with the `stored` scores, and counts any error. Gives Edax's remark on it, or nothing.
    fn check_result(&mut self, position: &Position, found: &Line, stored: &[(Move, i32)]) -> String {
        let Some(best) = stored.iter().map(|&(_, score)| score).max() else { return String::new() };
        let played = stored.iter().find(|(played, _)| Some(played) == found.moves.first());
        let (lost, missed) = (played.map_or(0, |&(_, score)| best - score), table::discs(found.score) - best);
        self.wrong_moves.add(lost);
        self.wrong_scores.add(missed);
        if lost > 0 {
            let right =
                stored.iter().filter(|&&(_, score)| score == best).map(|(played, _)| std::slice::from_ref(played));
            let names: Vec<_> =
                right.flat_map(|played| notation::line_names(played, position.side(), Colour::Black)).collect();
            format!(" Erroneous move: {} expected, with score {best:+}, error = {lost:+}", names.join(" "))
        } else if missed != 0 {
            format!(" Erroneous score: {best:+} expected")
        } else {
            String::new()
        }
    }
}

impl Handler for Problems {
    fn start(&mut self, call: &mut Call<'_, '_>) {
        if self.settings.verbosity == 1 {
            call.output.line(&format!(" # |{HEADER}\n---+{RULE}"));
        }
    }

    fn accepts_any_encoding(&self) -> bool {
        true
    }

    fn parse<'a>(&self, line: &'a str) -> Option<Request<'a>> {
        Some(parse::plain(line))
    }

    fn answer(&mut self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        self.read_line(call, call.request.line);
        Ok(())
    }

    fn refuse(&mut self, call: &mut Call<'_, '_>, failure: &Failure) {
        self.lines += 1;
        call.output.warn(&format!("{}:{}: {failure}", self.name, self.lines));
    }

    fn finish(&mut self, call: &mut Call<'_, '_>) {
        let Problems { name, solved, nodes, wrong_moves, wrong_scores, .. } = &*self;
        let verbosity = self.settings.verbosity;
        if verbosity == 1 {
            call.output.line(&format!("---+{RULE}"));
        }
        let cpu =
            process::cpu_time().zip(self.cpu_before).map_or(self.time, |(now, before)| now.saturating_sub(before));
        let [time, cpu] = [self.time, cpu].map(time_format::format);
        let speed = *nodes as f64 / self.time.as_secs_f64().max(1e-6);
        call.output.line(&format!("{name}: {nodes} nodes in {time:>9} (cpu = {cpu:>9}) ({speed:8.0} nodes/s)."));
        if wrong_moves.count + wrong_scores.count > 0 && (verbosity > 0 || !self.has_estimates) {
            let [score_error, move_error] =
                [wrong_scores, wrong_moves].map(|errors| errors.discs as f64 / *solved as f64);
            call.output.line(&format!(
                "{solved} positions; {} erroneous move; {} erroneous score; \
                 mean absolute score error = {score_error:.3}; mean absolute move error = {move_error:.3}",
                wrong_moves.count, wrong_scores.count
            ));
        }
    }
}

/// Reads the scores that follow a problem, such as `; G8:+18; H1:+12;`.
fn stored_scores(text: &str) -> Vec<(Move, i32)> {
    let scored = |part: &str| {
        let (name, score) = part.split_once(':')?;
        Some((notation::parse_move(name.trim()).ok()?, score.trim().parse::<i8>().ok()?.into()))
    };
    text.split(';').filter_map(scored).collect()
}

/// Searches one problem from an empty transposition table, so that its result does not depend on earlier problems.
fn search(call: &mut Call<'_, '_>, table: &SearchTable) -> Result<Report, Failure> {
    let position = &table.position;
    if position.outcome().is_some() {
        return Ok(table::final_report(position));
    }
    call.session.engine_mut().clear();
    table.search(call, |session, hooks| {
        let limits = session.options().limits();
        let limits = Limits { time: limits.time.or(table.settings.game_time.map(TimeBudget::fixed)), ..limits };
        session.search(position, table::goal(position, limits), limits, hooks)
    })
}
