//! `flipsix diagram`: a position as SVG.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use crate::batch::{Cut, Input, Output};
use crate::render::svg::{self, Style};

const EXAMPLES: &str = "Examples:
  flipsix diagram game.sgf --move 30 --numbers 4 -o position.svg
  echo f5d6c3 | flipsix diagram -";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    cut: Cut,
    /// Number the last N moves, all of them, or none
    #[arg(long, value_name = "N|all|none", default_value = "all", value_parser = parse_numbers)]
    numbers: usize,
    /// Show each Reversi disc in the colour that played it, as on a score sheet
    #[arg(long)]
    as_played: bool,
    /// The line under the board; "" for none [default: the players and the state of the game]
    #[arg(long, value_name = "TEXT")]
    caption: Option<String>,
    /// Write to this file in place of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

fn parse_numbers(text: &str) -> Result<usize, &'static str> {
    match text {
        "all" => Ok(usize::MAX),
        "none" => Ok(0),
        _ => text.parse().map_err(|_| "expected a number, all or none"),
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    arguments.input.protect_from(arguments.output.as_deref())?;
    let record = arguments.cut.apply(arguments.input.one_game()?.1);
    let caption = arguments.caption.as_ref().map_or_else(
        || record.info.players().into_iter().chain([record.state()]).collect(),
        |text| text.lines().map(str::to_owned).collect(),
    );
    let style = Style { numbered: arguments.numbers, as_played: arguments.as_played, caption };
    let mut output = Output::open(arguments.output.as_deref())?;
    output.write(&svg::diagram(&record.game, &style))?;
    output.finish()
}
