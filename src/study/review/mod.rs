//! `flipsix review`: what each move of a game was worth, and where the game was decided.

mod html;
mod json;
mod text;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, ValueEnum};

use super::effort::EffortFlags;
use super::form;
use crate::base::GameKind;
use crate::batch::messages::{progress_bar, warn};
use crate::batch::{Games, Input, Output, cores};
use crate::flags::EngineFlags;
use crate::insight::{Review, Reviewer, Turn};
use crate::record::Record;
use crate::search::StopToken;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_EXACT: usize = 20;

const EXAMPLES: &str = "By default each game gets 10 seconds on all cores, and --exact is 20.

Examples:
  flipsix review game.sgf
  flipsix review club.pgn --index 3 --time 60 -o review.html";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The form of the review [default: table, or the one that --output's extension names]
    #[arg(long, visible_alias = "format", value_name = "FORM", ignore_case = true)]
    to: Option<Form>,
    /// The same as --to json
    #[arg(long, conflicts_with = "to")]
    json: bool,
    /// Write to this file in place of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    effort: EffortFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Form {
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
    let (input, target, flags) = (&arguments.input, arguments.output.as_deref(), &arguments.effort.engine);
    let form = match arguments.to.or(arguments.json.then_some(Form::Json)) {
        Some(form) => form,
        None => form::of_extension(target)?.unwrap_or(Form::Table),
    };
    let effort = arguments.effort.effort(DEFAULT_TIME, DEFAULT_EXACT)?;
    if form != Form::Sgf {
        input.protect_from(target)?;
    }
    // More threads would make a review by depth or nodes differ from run to run.
    let threads = flags.threads.or(effort.is_timed().then(cores));
    let mut engine = EngineFlags { threads, ..flags.clone() }.engine()?;
    let mut reviewer = Reviewer { engine: &mut engine, effort, stop: &StopToken::default() };
    let games: Games = if form == Form::Html {
        let (number, record) = input.one_game()?;
        Box::new(std::iter::once((number, Ok(record))))
    } else {
        input.games()?
    };
    let mut output = if form == Form::Sgf { input.output_for_games(target) } else { Output::open(target) }?;
    let mut unused_exact = arguments.effort.exact;
    for (number, record) in games {
        let name = format!("{}: game {number}", input.name());
        match record {
            Ok(record) if record.game.placed().next().is_none() => {
                output.fail(format_args!("{name} has no moves to review; `flipsix solve` takes positions"));
            }
            Ok(record) => {
                if unused_exact.take_if(|_| record.game.kind() == GameKind::Connect6).is_some() {
                    warn(format_args!("{name} is Connect6, where --exact does not apply"));
                }
                let review = Review::new(&record, number, judge(&mut reviewer, &record, &arguments.effort)?);
                output.send(&match form {
                    Form::Table => text::table(&review),
                    Form::Json => json::lines(&review)?,
                    Form::Sgf => text::sgf(&review),
                    Form::Html => html::page(&review),
                })?;
                if form == Form::Sgf && !record.dropped.is_empty() {
                    warn(format_args!("{name}: {}", record.dropped));
                }
            }
            Err(error) => output.fail(error),
        }
    }
    output.finish()
}

fn judge(reviewer: &mut Reviewer<'_>, record: &Record, flags: &EffortFlags) -> anyhow::Result<Vec<Turn>> {
    let bar = progress_bar(Some(record.game.placed().count()), "moves");
    let turns = reviewer.game(&record.game, flags.prescribed(record), &mut |turn| bar.inc(turn.played.len() as u64));
    bar.finish_and_clear();
    Ok(turns?)
}
