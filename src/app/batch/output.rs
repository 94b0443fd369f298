//! Where the results go, and the exit status that they add up to.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context as _;
use clap::Args;

use crate::app::batch::Identity;
use crate::app::batch::messages::warn;
use crate::record::{Contents, Target};
use crate::system::files::{self, AtomicFile};

#[derive(Args, Default)]
pub struct OutputFlags {
    /// Write to this file in place of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace that file even if it holds more games than are written, or data of another kind
    #[arg(long)]
    force: bool,
}

impl OutputFlags {
    /// `None` is stdout.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != Path::new("-"))
    }

    pub fn identity(&self) -> Option<Identity> {
        self.path().map_or_else(Identity::of_stdout, Identity::of)
    }

    pub(super) fn target(&self, contents: Contents) -> Option<Target> {
        self.path().map(|path| Target::new(path, contents).force(self.force))
    }

    /// Opens it for what is no record, such as a review or a diagram, that is made from these `inputs`.
    pub fn open(&self, inputs: impl IntoIterator<Item = Option<Identity>>) -> anyhow::Result<Output> {
        let is_input = self.identity().is_some_and(|own| inputs.into_iter().flatten().any(|input| input == own));
        let output = Output::open(self.target(Contents::Other), is_input)?;
        if is_input {
            output.guard(|target| target.refuse("it is the input, which would be lost"))?;
        }
        Ok(output)
    }
}

/// Stdout, or a file that changes only once all has gone well.
pub struct Output {
    sink: Sink,
    name: String,
    /// How many records have been written.
    pub(super) records: usize,
    has_text: bool,
    has_failures: bool,
}

enum Sink {
    Stream(BufWriter<Box<dyn Write>>),
    File(AtomicFile, Target),
}

impl Sink {
    fn stream(stream: impl Write + 'static) -> Sink {
        Sink::Stream(BufWriter::with_capacity(64 << 10, Box::new(stream)))
    }

    fn open(target: Target) -> io::Result<Sink> {
        match files::open_stream(target.path(), true)? {
            Some(stream) => Ok(Sink::stream(stream)),
            None => Ok(Sink::File(target.draft()?, target)),
        }
    }
}

impl Output {
    fn stdout() -> Output {
        Output {
            sink: Sink::stream(io::stdout()),
            name: "stdout".into(),
            records: 0,
            has_text: false,
            has_failures: false,
        }
    }

    /// A stream that `is_input` is refused, since it would be read while it is written.
    pub(super) fn open(target: Option<Target>, is_input: bool) -> anyhow::Result<Output> {
        let mut output = Output::stdout();
        if let Some(target) = target {
            output.name = target.path().display().to_string();
            output.sink = Sink::open(target).with_context(|| format!("cannot write {}", output.name))?;
        }
        anyhow::ensure!(!is_input || output.is_file(), "cannot write {}: it goes into the input itself", output.name);
        Ok(output)
    }

    pub(super) fn is_file(&self) -> bool {
        matches!(self.sink, Sink::File(..))
    }

    /// Runs a check on the file that is to be replaced, if the output is one.
    pub(super) fn guard(&self, check: impl FnOnce(&Target) -> io::Result<()>) -> anyhow::Result<()> {
        let Sink::File(_, target) = &self.sink else { return Ok(()) };
        check(target).with_context(|| format!("cannot write {}", self.name))
    }

    pub fn write(&mut self, text: &str) -> anyhow::Result<()> {
        self.write_bytes(text.as_bytes())
    }

    pub fn write_bytes(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        self.has_text = true;
        self.attempt(|sink| sink.write_all(bytes))
    }

    /// Writes `text`, and lets the reader have it at once.
    pub fn send(&mut self, text: &str) -> anyhow::Result<()> {
        self.write(text)?;
        self.flush()
    }

    pub fn flush(&mut self) -> anyhow::Result<()> {
        self.attempt(|sink| sink.flush())
    }

    fn attempt(&mut self, action: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        let result = match &mut self.sink {
            Sink::Stream(stream) => action(stream),
            Sink::File(file, _) => action(file),
        };
        result.with_context(|| format!("cannot write {}", self.name))
    }

    /// Reports a game that could not be processed. The run goes on, and ends with status 1.
    pub fn fail(&mut self, message: impl Display) {
        self.has_failures = true;
        warn(message);
    }

    pub fn finish(mut self) -> anyhow::Result<ExitCode> {
        self.flush()?;
        match self.sink {
            Sink::File(_, target) if self.has_failures && files::is_replaced(target.path()) => {
                warn(format_args!("{} was left as it was, because of those errors", self.name));
            }
            Sink::File(draft, target) if self.has_text => {
                target.commit(draft, self.records).with_context(|| format!("cannot write {}", self.name))?
            }
            _ => {}
        }
        Ok(if self.has_failures { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
