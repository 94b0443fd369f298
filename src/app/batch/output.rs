//! A subcommand's output, to stdout or a file, and its exit status, which is 1 if any game failed.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context as _;
use clap::Args;
use same_file::Handle;

use super::file_id::FileId;
use super::messages::warn;
use crate::record::{FileKind, OutputFile};
use crate::system::files::{self, AtomicFile};

#[derive(Args, Default)]
pub struct OutputFlags {
    /// Write to this file in place of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the --output file even if it holds more games than are written, or data of another kind
    #[arg(long)]
    force: bool,
}

impl OutputFlags {
    /// The output file, or `None` for stdout.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != Path::new("-"))
    }

    /// The same flags for a second file.
    pub fn with_path(&self, path: &Path) -> OutputFlags {
        OutputFlags { output: Some(path.to_owned()), force: self.force }
    }

    /// Whether both write to one place, which need not exist yet.
    pub fn is_same_target(&self, other: &OutputFlags) -> bool {
        let place = |flags: &OutputFlags| {
            let path = std::path::absolute(flags.path()?).ok()?;
            path.parent().and_then(|folder| Some(folder.canonicalize().ok()?.join(path.file_name()?))).or(Some(path))
        };
        place(self) == place(other) || self.file_id().is_some_and(|own| Some(own) == other.file_id())
    }

    pub fn file_id(&self) -> Option<FileId> {
        self.path().map_or_else(|| FileId::of_stream(Handle::stdout()), FileId::of)
    }

    pub(super) fn target(&self, contents: FileKind) -> Option<OutputFile> {
        self.path().map(|path| OutputFile::new(path, contents).force(self.force))
    }

    /// Opens the output for something other than game records, such as a review or a diagram. It refuses to replace
    /// any of the `inputs`.
    pub fn open(&self, inputs: impl IntoIterator<Item = Option<FileId>>) -> anyhow::Result<Output> {
        let is_input = self.file_id().is_some_and(|own| inputs.into_iter().flatten().any(|input| input == own));
        let output = Output::open(self.target(FileKind::Other), is_input)?;
        if is_input {
            output.check_target(|target| target.refuse("it is the input, which would be lost"))?;
        }
        Ok(output)
    }
}

/// A stream such as stdout, or a file that [`Output::finish`] replaces atomically if no game has failed.
pub struct Output {
    sink: Sink,
    name: String,
    /// How many records have been written.
    pub(super) record_count: usize,
    is_written: bool,
    has_failures: bool,
}

enum Sink {
    Stream(BufWriter<Box<dyn Write>>),
    File(AtomicFile, OutputFile),
}

impl Sink {
    fn stream(stream: impl Write + 'static) -> Sink {
        Sink::Stream(BufWriter::with_capacity(64 << 10, Box::new(stream)))
    }

    fn open(target: OutputFile) -> io::Result<Sink> {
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
            record_count: 0,
            is_written: false,
            has_failures: false,
        }
    }

    /// Opens `target`, or else stdout. `is_input` says that the output is the same file as the input. That is allowed
    /// for a file that is replaced at the end, but not for a stream, which would write to the file while it is being
    /// read.
    pub(super) fn open(target: Option<OutputFile>, is_input: bool) -> anyhow::Result<Output> {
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

    /// Runs `check` on the file that is to be replaced. Does nothing for a stream.
    pub(super) fn check_target(&self, check: impl FnOnce(&OutputFile) -> io::Result<()>) -> anyhow::Result<()> {
        let Sink::File(_, target) = &self.sink else { return Ok(()) };
        check(target).with_context(|| format!("cannot write {}", self.name))
    }

    pub fn write(&mut self, text: &str) -> anyhow::Result<()> {
        self.write_bytes(text.as_bytes())
    }

    pub fn write_bytes(&mut self, bytes: &[u8]) -> anyhow::Result<()> {
        self.is_written = true;
        self.with_writer(|sink| sink.write_all(bytes))
    }

    /// Writes `text` and flushes it.
    pub fn write_and_flush(&mut self, text: &str) -> anyhow::Result<()> {
        self.write(text)?;
        self.flush()
    }

    pub fn flush(&mut self) -> anyhow::Result<()> {
        self.with_writer(|sink| sink.flush())
    }

    fn with_writer(&mut self, action: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        let result = match &mut self.sink {
            Sink::Stream(stream) => action(stream),
            Sink::File(file, _) => action(file),
        };
        result.with_context(|| format!("cannot write {}", self.name))
    }

    /// Reports a game that could not be processed. The run goes on, and ends with status 1.
    pub fn report_failure(&mut self, message: impl Display) {
        self.has_failures = true;
        warn(message);
    }

    /// Makes this output end as `other` does after a failed game, so that two files that belong together stay a pair.
    pub fn share_failures(&mut self, other: &Output) {
        self.has_failures |= other.has_failures;
    }

    /// Commits the output and gives the exit status. After a failed game, an existing file is left as it was.
    pub fn finish(mut self) -> anyhow::Result<ExitCode> {
        self.flush()?;
        match self.sink {
            Sink::File(_, target) if self.has_failures && files::is_replaced(target.path()) => {
                warn(format_args!("{} was left as it was, because of those errors", self.name));
            }
            Sink::File(draft, target) if self.is_written => {
                target.commit(draft, self.record_count).with_context(|| format!("cannot write {}", self.name))?
            }
            _ => {}
        }
        Ok(if self.has_failures { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
