//! `flipsix convert`: joins and filters records, and writes them in any format, a game at a time.

use std::process::ExitCode;

use anyhow::{anyhow, bail, ensure};
use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};

use crate::analysis::{GameFilter, GameSet};
use crate::app::batch::messages::warn;
use crate::app::batch::{FilterFlags, InputFiles, InputFlags, OutputFlags, RecordOutput, Truncation};
use crate::record::{Format, Losses, Record, Writer};
use crate::system::memory::MemoryMeter;

const EXAMPLES: &str = "Examples:
  flipsix convert WTH_2020.wtb -o 2020.pgn
  flipsix convert club.sgf --index 3 --to transcript
  flipsix convert games.ggf --empties 20 --to obf
  flipsix convert club/*.sgf old.pgn --unique -o all.sgf
  flipsix convert WTH_*.wtb --player 'Brian Rose' --colour white --opening Tiger -o rose.pgn";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    #[command(flatten)]
    inputs: InputFiles,
    /// The format to write [default: the one that --output's extension names]
    #[arg(long, value_name = "FORMAT", ignore_case = true, required_unless_present = "output")]
    to: Option<Format>,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    truncation: Truncation,
    /// Of games that have the same moves in any orientation, keep only the first
    #[arg(long)]
    unique: bool,
    #[command(flatten)]
    filter: FilterFlags,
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
    let (inputs, mut filter) = (arguments.inputs.each(), arguments.filter.filter()?);
    let mut conversion = Conversion::new(arguments, &inputs, format)?;
    // A name may turn out to be a later player's whole name, and then fits nobody else. So the games that fit it
    // wait until all are read.
    let (mut waiting, mut meter) = (Vec::new(), MemoryMeter::default());
    for (input, flags) in inputs.iter().enumerate() {
        for (number, record) in flags.games()? {
            match record {
                Ok(record) => {
                    filter.narrow(record.player_names());
                    if filter.has_names() && filter.matches(&record) {
                        meter.add(record.memory_bytes())?;
                        meter.push(&mut waiting, (input, number, record))?;
                    } else {
                        conversion.take(&filter, input, number, &record)?;
                    }
                }
                Err(error) => conversion.rewrite.output.report_failure(error),
            }
        }
    }
    waiting.iter().try_for_each(|(input, number, record)| conversion.take(&filter, *input, *number, record))?;
    conversion.finish()
}

struct Conversion<'a> {
    arguments: &'a Arguments,
    inputs: &'a [InputFlags],
    rewrite: RecordOutput,
    writer: Writer,
    seen: GameSet,
    losses: Losses,
    /// How many good games were read.
    total: usize,
    /// How many of them passed the filter.
    passed: usize,
    /// How many of those were dropped as duplicates.
    duplicates: usize,
}

impl<'a> Conversion<'a> {
    fn new(arguments: &'a Arguments, inputs: &'a [InputFlags], format: Format) -> anyhow::Result<Conversion<'a>> {
        let rewrite = RecordOutput::open(inputs, &arguments.output, format)?;
        // On a stream, omit a transcript's header lines, such as `# connect6 15`, so that a script reads only moves.
        let writer = if rewrite.is_file() { Writer::new(format) } else { Writer::new(format).without_labels() };
        let writer = writer.with_coordinates(inputs.first().map(InputFlags::coordinates).unwrap_or_default());
        let (seen, losses) = Default::default();
        Ok(Conversion { arguments, inputs, rewrite, writer, seen, losses, total: 0, passed: 0, duplicates: 0 })
    }

    /// Writes or drops game `number` of the input with index `input`.
    fn take(&mut self, filter: &GameFilter, input: usize, number: usize, whole: &Record) -> anyhow::Result<()> {
        self.total += 1;
        if !filter.matches(whole) {
            return self.rewrite.note_loss(input, number, whole, "it does not pass the filters");
        }
        self.passed += 1;
        let truncated = self.arguments.truncation.truncated(whole);
        let (record, mut text) = (truncated.as_ref().unwrap_or(whole), String::new());
        if self.arguments.unique && !self.seen.insert(&record.game) {
            self.duplicates += 1;
            return self.rewrite.note_loss(input, number, whole, "it is a duplicate");
        }
        match self.writer.write(record, &mut text) {
            Ok(lost) => {
                if truncated.is_some() {
                    self.rewrite.note_loss(input, number, whole, "not kept: its later moves")?;
                } else if !lost.is_empty() {
                    self.rewrite.note_loss(input, number, whole, lost)?;
                }
                self.losses |= lost;
                self.rewrite.write(&text)
            }
            Err(error) => {
                let name = self.inputs[input].name();
                self.rewrite.output.report_failure(format_args!("{name}: game {number}: {}", error.cause()));
                Ok(())
            }
        }
    }

    fn finish(self) -> anyhow::Result<ExitCode> {
        let Conversion { arguments, total, passed, duplicates, losses, .. } = self;
        ensure!(passed > 0 || total == 0, "none of the {total} games passes the filters");
        let status = self.rewrite.finish()?;
        if arguments.unique {
            warn(format_args!("kept {} of {total} games; duplicates: {duplicates}", passed - duplicates));
        } else if arguments.filter.given().next().is_some() {
            warn(format_args!("kept {passed} of {total} games"));
        }
        match self.inputs {
            _ if losses.is_empty() => {}
            [only] => warn(format_args!("{}: {losses}", only.name())),
            _ => warn(losses),
        }
        Ok(status)
    }
}
