//! `flipsix convert`: records from any format to another, a game at a time.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{anyhow, bail};
use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use crate::batch::messages::warn;
use crate::batch::{Cut, Input};
use crate::record::{Format, Loss, Losses};

/// A game cannot be played through again without these.
const ESSENTIALS: [Loss; 3] = [Loss::Moves, Loss::Start, Loss::Board];

const EXAMPLES: &str = "Examples:
  flipsix convert WTH_2020.wtb -o 2020.pgn
  flipsix convert club.sgf --index 3 --to transcript
  flipsix convert games.ggf --empties 20 --to obf";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    input: Input,
    /// The format to write [default: the one that --output's extension names]
    #[arg(long, value_name = "FORMAT", ignore_case = true, required_unless_present = "output")]
    to: Option<Format>,
    /// Write to this file in place of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    cut: Cut,
}

impl ValueEnum for Format {
    fn value_variants<'a>() -> &'a [Format] {
        Format::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let help = match self {
            Format::Sgf => "Both games, with everything that a record holds",
            Format::Ggf => "Reversi, as on GGS and in NBoard",
            Format::Pgn => "Reversi, as on PlayOK",
            Format::Obf => "The last position alone",
            Format::Transcript => "The moves alone, a game a line",
            Format::Championship => "Connect6 on 19×19, as at the Chinese championships",
        };
        Some(PossibleValue::new(self.name()).alias(self.extension()).help(format!("{help} (.{})", self.extension())))
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let format = match (arguments.to, &arguments.output) {
        (Some(format), _) => format,
        (None, Some(path)) => Format::of_path(path).map_err(|cause| anyhow!("{}: {cause}, or --to", path.display()))?,
        (None, None) => bail!("--to must name a format"),
    };
    let (name, games) = (arguments.input.name(), arguments.input.games()?);
    let mut output = arguments.input.output_for_games(arguments.output.as_deref())?;
    let is_in_place = arguments.input.is_also(arguments.output.as_deref());
    let (mut text, mut losses) = (String::new(), Losses::default());
    for (number, record) in games {
        text.clear();
        match record.map(|record| format.write(&arguments.cut.apply(record), &mut text)) {
            Ok(Ok(lost)) if is_in_place && ESSENTIALS.iter().any(|&part| lost.contains(part)) => {
                bail!("{name}: --output names the input, whose game {number} would be lost as {}", format.name());
            }
            Ok(Ok(lost)) => {
                losses |= lost;
                output.write(&text)?;
            }
            Ok(Err(cause)) => output.fail(format_args!("{name}: game {number}: {cause}")),
            Err(error) => output.fail(error),
        }
    }
    let status = output.finish()?;
    if !losses.is_empty() {
        warn(format_args!("{name}: {losses}"));
    }
    Ok(status)
}
