//! The output of a command that writes a record for each game of its input, perhaps over that input.

use std::fmt::Display;
use std::process::ExitCode;

use super::{Input, Output, OutputFlags};
use crate::record::{Contents, Format, Record};

pub struct Rewrite {
    pub output: Output,
    origin: Origin,
}

/// Where the games come from.
enum Origin {
    /// The file that is written.
    Target,
    OtherFile,
    /// A pipe may come from that file too. The first game that lost a part will tell.
    Pipe(Option<Box<Shortfall>>),
}

struct Shortfall {
    number: usize,
    whole: Record,
    reason: String,
}

impl Rewrite {
    pub fn open(input: &Input, flags: &OutputFlags, format: Format) -> anyhow::Result<Rewrite> {
        let origin = match input.identity() {
            None => Origin::Pipe(None),
            own if own == flags.identity() => Origin::Target,
            Some(_) => Origin::OtherFile,
        };
        let is_input = matches!(origin, Origin::Target);
        let target = flags.target(Contents::of_records(format)).map(|target| target.being_input(is_input));
        Ok(Rewrite { output: Output::open(target, is_input)?, origin })
    }

    pub fn is_file(&self) -> bool {
        self.output.is_file()
    }

    /// Refuses now what would be refused at the end, for a command whose work takes long.
    pub fn check_ahead(&self, input: &Input) -> anyhow::Result<()> {
        self.output.guard(|target| match target.is_guarded().then(|| input.count()) {
            Some(Ok(Some(count))) => target.check_count(count),
            _ => Ok(()),
        })
    }

    /// Says that less of game `number` is written than the `whole` that was read, which must not replace it.
    pub fn lose(&mut self, number: usize, whole: &Record, what: impl Display) -> anyhow::Result<()> {
        let reason = || format!("it is the input, whose game {number} would be cut ({what})");
        match &mut self.origin {
            Origin::Target => return self.output.guard(|target| target.refuse(reason())),
            Origin::Pipe(first @ None) => {
                *first = Some(Box::new(Shortfall { number, whole: whole.clone(), reason: reason() }));
            }
            _ => {}
        }
        Ok(())
    }

    /// Writes the text of one record.
    pub fn write(&mut self, text: &str) -> anyhow::Result<()> {
        self.output.records += 1;
        self.output.write(text)
    }

    pub fn finish(self) -> anyhow::Result<ExitCode> {
        if let Origin::Pipe(Some(first)) = self.origin {
            self.output.guard(|target| {
                if target.game(first.number) == Some(first.whole) { target.refuse(first.reason) } else { Ok(()) }
            })?;
        }
        self.output.finish()
    }
}
