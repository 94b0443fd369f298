//! Where the results go, and the exit status that they add up to.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context as _;

use crate::batch::messages::warn;
use crate::system::files::{self, AtomicFile};

/// Stdout, or a file that changes only once all has gone well.
pub struct Output {
    sink: Sink,
    name: String,
    replaces_a_file: bool,
    has_text: bool,
    has_failures: bool,
}

enum Sink {
    Stream(BufWriter<Box<dyn Write>>),
    File(AtomicFile),
}

impl Output {
    pub fn open(path: Option<&Path>) -> anyhow::Result<Output> {
        let path = path.filter(|&path| path != Path::new("-"));
        let name = path.map_or("stdout".to_owned(), |path| path.display().to_string());
        let stream = |stream: Box<dyn Write>| Sink::Stream(BufWriter::with_capacity(64 << 10, stream));
        let sink = match path {
            None => Ok(stream(Box::new(io::stdout()))),
            Some(path) => files::open_stream(path, true).and_then(|opened| match opened {
                Some(file) => Ok(stream(Box::new(file))),
                None => AtomicFile::create(path).map(Sink::File),
            }),
        };
        let sink = sink.with_context(|| format!("cannot write {name}"))?;
        Ok(Output {
            sink,
            name,
            replaces_a_file: path.is_some_and(files::is_replaced),
            has_text: false,
            has_failures: false,
        })
    }

    pub fn replaces_a_file(&self) -> bool {
        self.replaces_a_file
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
        self.attempt(|sink| sink.flush())
    }

    fn attempt(&mut self, action: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
        let result = match &mut self.sink {
            Sink::Stream(stream) => action(stream),
            Sink::File(file) => action(file),
        };
        result.with_context(|| format!("cannot write {}", self.name))
    }

    /// Reports a game that could not be processed. The run goes on, and ends with status 1.
    pub fn fail(&mut self, message: impl Display) {
        self.has_failures = true;
        warn(message);
    }

    pub fn finish(mut self) -> anyhow::Result<ExitCode> {
        self.attempt(|sink| sink.flush())?;
        match self.sink {
            Sink::File(_) if self.has_failures && self.replaces_a_file => {
                warn(format_args!("{} was left as it was, because of those errors", self.name));
            }
            Sink::File(file) if self.has_text => {
                file.commit().with_context(|| format!("cannot write {}", self.name))?
            }
            _ => {}
        }
        Ok(if self.has_failures { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}
