//! `flipsix diagram --sheet`: a page of problems to print, with the answers on pages of their own.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow, ensure};
use clap::{Args, ValueEnum};

use super::problem::Problem;
use crate::analysis::forced_wins::{DEFAULT_PROBLEM_TURNS, PROBLEM_TURNS, WinFinder};
use crate::app::batch::messages::warn;
use crate::app::batch::{InputFlags, JobFlags, OutputFlags, Truncation, form};
use crate::app::flags::EngineFlags;
use crate::app::review::effort::check_full_strength;
use crate::engine::Engine;
use crate::game::Game;
use crate::render::svg::{self, DiagramStyle};
use crate::render::xml::escape;
use crate::search::StopToken;

/// Larger boards are printed two to a row, and not three.
const MAX_SMALL_SIZE: usize = 10;

#[derive(Args)]
pub struct SheetFlags {
    /// Make an HTML page to print, with a problem from each game or position, and then the answers
    #[arg(long, conflicts_with_all = ["numbers", "as_played", "to"], help_heading = "Problems")]
    pub sheet: bool,
    /// Take from each Connect6 game its first forced win, and not its last position
    #[arg(long, requires = "sheet", help_heading = "Problems")]
    wins: bool,
    /// The most turns that such a win may take
    #[arg(long, value_name = "N", requires = "wins", help_heading = "Problems")]
    #[arg(default_value_t = DEFAULT_PROBLEM_TURNS, value_parser = parse_turns)]
    turns: u32,
    /// Write the sheet's answers to this file, and not after the problems
    #[arg(long, value_name = "FILE", requires = "sheet", help_heading = "Problems")]
    answers: Option<PathBuf>,
    #[command(flatten)]
    jobs: JobFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

#[derive(Clone, ValueEnum)]
enum SheetForm {
    #[value(alias = "htm")]
    Html,
}

fn parse_turns(text: &str) -> Result<u32, String> {
    let turns = text.parse().ok().filter(|turns| PROBLEM_TURNS.contains(turns));
    turns.ok_or_else(|| format!("expected a whole number from {} to {}", PROBLEM_TURNS.start(), PROBLEM_TURNS.end()))
}

impl SheetFlags {
    pub fn run(&self, input: &InputFlags, cut: Truncation, title: &str, flags: &OutputFlags) -> Result<ExitCode> {
        check_full_strength(&self.engine)?;
        let open = |flags: &OutputFlags| {
            form::of_extension::<SheetForm>(flags.path()).and_then(|_| flags.open([input.file_id()]))
        };
        let answer_flags = self.answers.as_deref().map(|path| flags.with_path(path));
        let is_same_file = answer_flags.as_ref().is_some_and(|answers| answers.is_same_target(flags));
        ensure!(!is_same_file, "--answers must name another file than the one for the problems");
        let (mut output, answer_output) = (open(flags)?, answer_flags.as_ref().map(open).transpose()?);
        let work = |engine: &mut Engine, stop: &StopToken, number, record| {
            // Clear the transposition table, or an answer would depend on what this worker solved before.
            engine.clear();
            let (mut finder, record) = (WinFinder { engine, limits: self.engine.limits(), stop }, cut.apply(record));
            let problem = if self.wins {
                Problem::first_win(&mut finder, &record, self.turns, input.coordinates())
            } else {
                Problem::solve(&mut finder, &record, input.coordinates()).map(Some)
            };
            problem.map_err(|cause| anyhow!("{}: game {number}: {cause:#}", input.name()))
        };
        let (mut problems, mut games) = (Vec::new(), 0);
        self.jobs.run(input, &self.engine, &mut output, work, |_, problem| {
            games += 1;
            problems.extend(problem);
            Ok(())
        })?;
        if problems.len() < games {
            let (left_out, turns) = (games - problems.len(), self.turns);
            warn(format_args!("no forced win of 2 to {turns} turns was found in {left_out} of {games} games"));
        }
        let unproved = problems.iter().filter(|problem| !problem.is_proved()).count();
        if unproved > 0 {
            warn(format_args!("{unproved} of {} answers are not proved; --movetime gives more time", problems.len()));
        }
        ensure!(!problems.is_empty(), "there is no problem to print");
        let answers_title = format!("{title}: answers");
        let (questions, answers) = (section(title, &problems, question), section(&answers_title, &problems, answer));
        let Some(mut answer_output) = answer_output else {
            output.write(&page(title, &(questions + &answers)))?;
            return output.finish();
        };
        output.write(&page(title, &questions))?;
        answer_output.write(&page(&answers_title, &answers))?;
        answer_output.share_failures(&output);
        output.finish()?;
        answer_output.finish()
    }
}

fn page(title: &str, sections: &str) -> String {
    format!(include_str!("sheet.html"), title = escape(title), style = include_str!("sheet.css"), sections = sections)
}

fn section(title: &str, problems: &[Problem], figure: fn(usize, &Problem) -> String) -> String {
    let is_large = problems.iter().any(|problem| problem.position.size() > MAX_SMALL_SIZE);
    let figures: String = (1..).zip(problems).map(|(number, problem)| figure(number, problem)).collect();
    let class = if is_large { "large" } else { "small" };
    format!("<section>\n<h1>{}</h1>\n<div class=\"{class}\">\n{figures}</div>\n</section>\n", escape(title))
}

fn question(number: usize, problem: &Problem) -> String {
    let style = DiagramStyle { coordinates: problem.coordinates, ..DiagramStyle::default() };
    let board = svg::diagram(&Game::from_position(problem.position), &style);
    format!("<figure>{board}<figcaption><b>{number}.</b> {}</figcaption></figure>\n", problem.task())
}

fn answer(number: usize, problem: &Problem) -> String {
    let style = DiagramStyle {
        numbered: usize::MAX,
        as_played: true,
        coordinates: problem.coordinates,
        ..DiagramStyle::default()
    };
    let notes = problem.explanation().into_iter().chain((!problem.source.is_empty()).then(|| problem.source.clone()));
    let notes: String = notes.map(|note| format!("<p>{}</p>", escape(&note))).collect();
    let (board, answer) = (svg::diagram(&problem.solution, &style), problem.answer());
    format!("<figure>{board}<figcaption><b>{number}. {answer}</b>{notes}</figcaption></figure>\n")
}
