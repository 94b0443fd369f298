//! `flipsix review`: what each move of a game was worth, and where the game was decided.

mod graph;
mod html;
mod text;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, ValueEnum};

use crate::batch::messages::{progress_bar, warn};
use crate::batch::seconds::parse_seconds;
use crate::batch::{Games, Input, Output, cores};
use crate::flags::EngineFlags;
use crate::insight::{Effort, Review, Reviewer, prescribed_moves};
use crate::search::{Limits, StopToken};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

const EXAMPLES: &str = "Examples:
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
    /// Seconds for each game [default: 10, unless --movetime, --depth or --nodes limits each search]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, conflicts_with = "movetime")]
    time: Option<Duration>,
    /// Solve Reversi positions with up to N empty cells, however long that takes
    #[arg(long, value_name = "N", default_value_t = 20)]
    exact: usize,
    #[command(flatten)]
    engine: EngineFlags,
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

impl Arguments {
    fn form(&self) -> Form {
        let by_extension = self.output.as_deref().and_then(Path::extension).and_then(|extension| extension.to_str());
        let by_extension = by_extension.and_then(|extension| Form::from_str(extension, true).ok());
        self.to.or(self.json.then_some(Form::Json)).or(by_extension).unwrap_or(Form::Table)
    }

    fn effort(&self) -> Effort {
        let mut limits = self.engine.limits();
        limits.time = limits.time.filter(|_| self.engine.movetime.is_some());
        let game_time = self.time.or((limits == Limits::default()).then_some(DEFAULT_TIME));
        Effort { limits, game_time, exact_empties: self.exact }
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (form, effort) = (arguments.form(), arguments.effort());
    if form != Form::Sgf {
        arguments.input.protect_from(arguments.output.as_deref())?;
    }
    // More threads would make a review by depth or nodes differ from run to run.
    let is_timed = effort.game_time.is_some() || effort.limits.time.is_some();
    let threads = arguments.engine.threads.or(is_timed.then(cores));
    let mut engine = EngineFlags { threads, ..arguments.engine.clone() }.engine()?;
    let games: Games = if form == Form::Html {
        let (number, record) = arguments.input.one_game()?;
        Box::new(std::iter::once((number, Ok(record))))
    } else {
        arguments.input.games()?
    };
    let (name, mut output) = (arguments.input.name(), Output::open(arguments.output.as_deref())?);
    for (number, record) in games {
        match record {
            Ok(record) if record.game.placed().next().is_none() => {
                output.fail(format_args!(
                    "{name}: game {number} has no moves to review; `flipsix solve` takes positions"
                ));
            }
            Ok(record) => {
                let mut reviewer = Reviewer { engine: &mut engine, effort, stop: &StopToken::default() };
                let bar = progress_bar(Some(record.game.history().len()), "moves");
                let turns = reviewer
                    .game(&record.game, prescribed_moves(&record), &mut |turn| bar.inc(turn.plies.len() as u64))?;
                bar.finish_and_clear();
                let review = Review::new(&record, number, turns);
                output.send(&match form {
                    Form::Table => text::table(&review),
                    Form::Json => text::json_lines(&review),
                    Form::Sgf => text::sgf(&review),
                    Form::Html => html::page(&review),
                })?;
                if form == Form::Sgf && !record.dropped.is_empty() {
                    warn(format_args!("{name}: game {number}: {}", record.dropped));
                }
            }
            Err(error) => output.fail(error),
        }
    }
    output.finish()
}
