//! `flipsix review`: what each move of a game was worth, and where the game was decided.

pub mod effort;
mod html;
mod import_map;
mod json;
mod sgf;
mod text;

use std::process::ExitCode;

use anyhow::ensure;
use clap::{Args, ValueEnum};

use crate::analysis::{Effort, Review, Reviewer};
use crate::app::batch::form;
use crate::app::batch::messages::{progress_bar, warn};
use crate::app::batch::{InputFlags, NumberedGames, OutputFlags, RecordOutput, cores};
use crate::app::flags::EngineFlags;
use crate::base::GameKind;
use crate::notation::Coordinates;
use crate::record::{Format, Omissions, Record, RecordError};
use crate::search::StopToken;
use effort::EffortFlags;

const EXAMPLES: &str = "By default each game gets 10 seconds on all cores, and --exact is 20.

Examples:
  flipsix review game.sgf
  flipsix review club.pgn --index 3 --time 60 -o review.html";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    input: InputFlags,
    /// The form of the review [default: table, or the one that --output's extension names]
    #[arg(long, visible_alias = "format", value_name = "FORM", ignore_case = true)]
    to: Option<ReviewForm>,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    effort: EffortFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ReviewForm {
    /// A line for each move, then a summary
    Table,
    /// JSON Lines: an object for each move, then one for the game
    #[value(alias = "jsonl")]
    Json,
    /// The record with comments, marks and better lines
    Sgf,
    /// One page with a graph and a board to step through
    #[value(alias = "htm")]
    Html,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (input, flags) = (&arguments.input, &arguments.effort.engine);
    let form = match arguments.to.or(arguments.json.then_some(ReviewForm::Json)) {
        Some(form) => form,
        None => form::of_extension(arguments.output.path())?.unwrap_or(ReviewForm::Table),
    };
    let effort = arguments.effort.effort(Effort::default())?;
    // By default only a timed review uses all cores, so that a review limited by depth or nodes is repeatable.
    let threads = flags.threads.or(effort.is_timed().then(cores));
    let mut engine = EngineFlags { threads, ..flags.clone() }.engine()?;
    let reviewer = Reviewer { engine: &mut engine, effort, stop: &StopToken::default() };
    let mut runner = ReviewRunner { reviewer, arguments, unused_exact: arguments.effort.exact };
    let games: NumberedGames = if form == ReviewForm::Html {
        let (number, record) = input.one_game()?;
        Box::new(std::iter::once((number, Ok(record))))
    } else {
        input.games()?
    };
    let games = games.map(|(number, record)| (number, reviewable(input, number, record)));
    let print: fn(Review<'_>, Coordinates) -> anyhow::Result<String> = match form {
        ReviewForm::Table => |review, coordinates| Ok(text::table(&review.in_coordinates(coordinates))),
        ReviewForm::Json => |review, coordinates| json::lines(&review.in_coordinates(coordinates)),
        ReviewForm::Html => |review, coordinates| Ok(html::page(&review, coordinates)),
        ReviewForm::Sgf => return annotate(&mut runner, games),
    };
    let mut output = arguments.output.open([input.file_id()])?;
    let mut omissions = Omissions::default();
    for (number, record) in games {
        match record {
            Ok(record) => {
                omissions.add(&input.name(), number, Ok(&record));
                output.write_and_flush(&print(runner.review(&record, number)?, input.coordinates())?)?;
            }
            Err(error) => output.report_failure(error),
        }
    }
    omissions.variations().into_iter().for_each(warn);
    output.finish()
}

fn reviewable(input: &InputFlags, number: usize, record: Result<Record, RecordError>) -> anyhow::Result<Record> {
    let (record, name) = (record?, input.name());
    let has_moves = record.game.placed().next().is_some();
    ensure!(has_moves, "{name}: game {number} has no moves to review; `flipsix solve` takes positions");
    Ok(record)
}

/// Writes the games again as SGF, each with its review.
fn annotate(
    runner: &mut ReviewRunner<'_>,
    games: impl Iterator<Item = (usize, anyhow::Result<Record>)>,
) -> anyhow::Result<ExitCode> {
    let (input, eraser) = (&runner.arguments.input, sgf::ReviewEraser::new()?);
    let mut rewrite = RecordOutput::open(std::slice::from_ref(input), &runner.arguments.output, Format::Sgf)?;
    rewrite.check_game_count(input)?;
    for (number, record) in games {
        match record {
            Ok(whole) => {
                let record = eraser.erase(whole.clone())?;
                let (_, losses) = record.to_text(Format::Sgf)?;
                if !losses.is_empty() {
                    rewrite.note_loss(0, number, &whole, losses)?;
                    warn(format_args!("{}: game {number}: {losses}", input.name()));
                }
                rewrite.write(&sgf::annotated(&runner.review(&record, number)?)?)?;
                rewrite.output.flush()?;
            }
            Err(error) => rewrite.output.report_failure(error),
        }
    }
    rewrite.finish()
}

/// Reviews one game after another, with a progress bar for each.
struct ReviewRunner<'a> {
    reviewer: Reviewer<'a>,
    arguments: &'a Arguments,
    /// The value of `--exact`. It is taken at the first Connect6 game, so that the warning there is printed only once.
    unused_exact: Option<usize>,
}

impl ReviewRunner<'_> {
    fn review<'r>(&mut self, record: &'r Record, number: usize) -> anyhow::Result<Review<'r>> {
        if self.unused_exact.take_if(|_| record.game.kind() == GameKind::Connect6).is_some() {
            let name = self.arguments.input.name();
            warn(format_args!("{name}: game {number} is Connect6, where --exact does not apply"));
        }
        let (bar, prescribed) =
            (progress_bar(Some(record.game.placed().count()), "moves"), self.arguments.effort.prescribed(record));
        let turns = self.reviewer.game(&record.game, prescribed, &mut |turn| bar.inc(turn.played.len() as u64));
        bar.finish_and_clear();
        Ok(Review::new(record, number, turns?))
    }
}
