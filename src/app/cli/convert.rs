//! `flipsix convert`: records from any format to another, a game at a time.

use std::process::ExitCode;

use anyhow::{anyhow, bail};
use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use crate::app::batch::messages::warn;
use crate::app::batch::{InputFlags, OutputFlags, RecordOutput, Truncation};
use crate::record::{Format, Losses, Writer};

const EXAMPLES: &str = "Examples:
  flipsix convert WTH_2020.wtb -o 2020.pgn
  flipsix convert club.sgf --index 3 --to transcript
  flipsix convert games.ggf --empties 20 --to obf";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    input: InputFlags,
    /// The format to write [default: the one that --output's extension names]
    #[arg(long, value_name = "FORMAT", ignore_case = true, required_unless_present = "output")]
    to: Option<Format>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    truncation: Truncation,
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
    let format = match (arguments.to, arguments.output.path()) {
        (Some(format), _) => format,
        (None, Some(path)) => Format::of_path(path).map_err(|cause| anyhow!("{}: {cause}, or --to", path.display()))?,
        (None, None) => bail!("--to must name a format"),
    };
    let (name, games) = (arguments.input.name(), arguments.input.games()?);
    let mut rewrite = RecordOutput::open(&arguments.input, &arguments.output, format)?;
    // On a stream, omit a transcript's header lines, such as `# connect6 15`, so that a script reads only moves.
    let mut writer = if rewrite.is_file() { Writer::new(format) } else { Writer::new(format).without_labels() };
    let (mut text, mut losses) = (String::new(), Losses::default());
    for (number, record) in games {
        let whole = match record {
            Ok(record) => record,
            Err(error) => {
                rewrite.output.report_failure(error);
                continue;
            }
        };
        let truncated = arguments.truncation.truncated(&whole);
        text.clear();
        match writer.write(truncated.as_ref().unwrap_or(&whole), &mut text) {
            Ok(lost) => {
                if truncated.is_some() {
                    rewrite.note_loss(number, &whole, "not kept: its later moves")?;
                } else if !lost.is_empty() {
                    rewrite.note_loss(number, &whole, lost)?;
                }
                losses |= lost;
                rewrite.write(&text)?;
            }
            Err(error) => rewrite.output.report_failure(format_args!("{name}: game {number}: {}", error.cause())),
        }
    }
    let status = rewrite.finish()?;
    if !losses.is_empty() {
        warn(format_args!("{name}: {losses}"));
    }
    Ok(status)
}
