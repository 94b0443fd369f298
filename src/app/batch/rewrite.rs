//! The output of a command like `convert`, which writes a record for each input game and may replace the input file.

use std::fmt::Display;
use std::process::ExitCode;

use super::input::InputFlags;
use super::output::{Output, OutputFlags};
use crate::record::{FileKind, Format, Record};

/// An [`Output`] of records that refuses to replace its own input with games that have lost moves or comments.
pub struct RecordOutput {
    pub output: Output,
    /// One for each input.
    sources: Vec<InputSource>,
}

/// Where the games come from.
enum InputSource {
    /// The same file that the output will replace.
    OutputFile,
    OtherFile,
    /// A pipe, which may be fed from the output file, as in `cat a.sgf | flipsix convert - -o a.sgf`. To detect that,
    /// the first game that is written incompletely is kept here, and compared at the end with the game of the same
    /// number in the output file.
    Pipe(Option<Box<LossyGame>>),
}

/// An input game that was written only in part.
struct LossyGame {
    number: usize,
    whole: Record,
    reason: String,
}

impl RecordOutput {
    pub fn open(inputs: &[InputFlags], flags: &OutputFlags, format: Format) -> anyhow::Result<RecordOutput> {
        let output_id = flags.file_id();
        let source = |input: &InputFlags| match input.file_id() {
            None => InputSource::Pipe(None),
            own if own == output_id => InputSource::OutputFile,
            Some(_) => InputSource::OtherFile,
        };
        let sources: Vec<InputSource> = inputs.iter().map(source).collect();
        let is_input = sources.iter().any(|source| matches!(source, InputSource::OutputFile));
        let target = flags.target(FileKind::of_records(format)).map(|target| target.also_input(is_input));
        Ok(RecordOutput { output: Output::open(target, is_input)?, sources })
    }

    pub fn is_file(&self) -> bool {
        self.output.is_file()
    }

    /// Fails if the existing output file holds more games than the input. Call it first, to fail before any long work.
    pub fn check_game_count(&self, input: &InputFlags) -> anyhow::Result<()> {
        self.output.check_target(|target| match target.is_protected().then(|| input.count()) {
            Some(Ok(Some(count))) => target.check_count(count),
            _ => Ok(()),
        })
    }

    /// Notes that game `number` of the input with index `input`, read as `whole`, is written without `what`. Fails if
    /// the output would replace that input, since that would destroy the only full copy.
    pub fn note_loss(&mut self, input: usize, number: usize, whole: &Record, what: impl Display) -> anyhow::Result<()> {
        let reason = || format!("it is the input, whose game {number} would be cut ({what})");
        match &mut self.sources[input] {
            InputSource::OutputFile => return self.output.check_target(|target| target.refuse(reason())),
            InputSource::Pipe(first @ None) => {
                *first = Some(Box::new(LossyGame { number, whole: whole.clone(), reason: reason() }));
            }
            _ => {}
        }
        Ok(())
    }

    /// Writes the text of one record.
    pub fn write(&mut self, text: &str) -> anyhow::Result<()> {
        self.output.record_count += 1;
        self.output.write(text)
    }

    pub fn finish(self) -> anyhow::Result<ExitCode> {
        for source in self.sources {
            let InputSource::Pipe(Some(first)) = source else { continue };
            self.output.check_target(|target| {
                if target.game(first.number) == Some(first.whole) { target.refuse(first.reason) } else { Ok(()) }
            })?;
        }
        self.output.finish()
    }
}
