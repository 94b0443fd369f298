//! What the subcommands that read records share: their input, their output and their messages.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context as _;
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use crate::base::AtomicFile;
use crate::base::{GameKind, Move};
use crate::record::{Hint, Reader, Record, RecordError};

#[derive(Args)]
pub struct Input {
    /// A record or a collection in any format; - is stdin
    file: PathBuf,
    /// Take only game K of the file, counting from 1
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    index: Option<u32>,
    /// The game, for records that do not name it
    #[arg(long, value_name = "reversi|connect6", value_parser = parse_game)]
    game: Option<GameKind>,
    /// The board size, for records that do not give it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(4..=26))]
    size: Option<u8>,
}

fn parse_game(name: &str) -> Result<GameKind, &'static str> {
    GameKind::from_name(name).ok_or("expected reversi or connect6")
}

/// Games, each with its number in the file.
pub type Games = Box<dyn Iterator<Item = (usize, Result<Record, RecordError>)> + Send>;

impl Input {
    pub fn games(&self) -> anyhow::Result<Games> {
        let hint = Hint { kind: self.game, size: self.size.map(usize::from) };
        hint.kind.zip(hint.size).map_or(Ok(()), |(kind, size)| kind.check_size(size))?;
        let reader = Reader::open(&self.file, hint)?;
        Ok(match self.index.map(|index| index as usize) {
            Some(index) => Box::new(std::iter::once((index, reader.game(index)))),
            None => Box::new((1..).zip(reader)),
        })
    }

    /// The chosen game or the first, for output that holds only one.
    pub fn one_game(&self) -> anyhow::Result<(usize, Record)> {
        let mut games = self.games()?;
        let (number, record) = games.next().context("there is no game")?;
        let record = record?;
        if games.next().is_some() {
            warn(format_args!("{}: this is game 1 of several; --index picks another", self.name()));
        }
        Ok((number, record))
    }

    pub fn name(&self) -> String {
        if self.file == Path::new("-") { "stdin".to_owned() } else { self.file.display().to_string() }
    }

    pub fn can_be_read_twice(&self) -> bool {
        self.file != Path::new("-") && self.file.is_file()
    }
}

// Where to stop each game. This is not a doc comment, as clap would show it.
#[derive(Args, Clone, Copy)]
pub struct Cut {
    /// Stop each game after N discs or stones
    #[arg(long = "move", value_name = "N")]
    moves: Option<usize>,
    /// Stop each game when N cells are empty
    #[arg(long, value_name = "N", conflicts_with = "moves")]
    empties: Option<usize>,
}

impl Cut {
    /// A game that ends sooner stays whole.
    pub fn apply(self, record: Record) -> Record {
        let by_empties = self.empties.map(|empties| record.game.start().empties().saturating_sub(empties));
        let mut placed = record.game.history().iter().enumerate().filter(|(_, ply)| ply.played != Move::Pass);
        let Some((plies, _)) = self.moves.or(by_empties).and_then(|moves| placed.nth(moves)) else { return record };
        let mut game = record.game.clone();
        game.truncate(plies);
        record.with_game(&game)
    }
}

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
            Some(path) if path.exists() && !path.is_file() => fs::File::create(path).map(|file| stream(Box::new(file))),
            Some(path) => AtomicFile::create(path).map(Sink::File),
        };
        let sink = sink.with_context(|| format!("cannot write {name}"))?;
        Ok(Output {
            sink,
            name,
            replaces_a_file: path.is_some_and(Path::is_file),
            has_text: false,
            has_failures: false,
        })
    }

    pub fn write(&mut self, text: &str) -> anyhow::Result<()> {
        self.has_text = true;
        self.attempt(|sink| sink.write_all(text.as_bytes()))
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

pub fn warn(message: impl Display) {
    // One write keeps the line whole; with stderr closed there is nobody left to tell.
    io::stderr().write_all(format!("flipsix: {message}\n").as_bytes()).ok();
}

/// A bar on stderr, drawn only on a terminal. Without a `total` it counts.
pub fn progress_bar(total: Option<usize>, unit: &str) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total as u64), format!("{{wide_bar}} {{pos}}/{{len}} {unit}, {{elapsed}}")),
        None => (ProgressBar::no_length(), format!("{{spinner}} {{pos}} {unit}, {{elapsed}}")),
    };
    if !bar.is_hidden() {
        bar.enable_steady_tick(std::time::Duration::from_millis(250));
    }
    bar.with_style(ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar()))
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from).min(crate::search::Settings::MAX_THREADS)
}
