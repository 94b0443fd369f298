//! The input file of a subcommand, and the flags that say how to read its games.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context as _;
use clap::Args;

use super::file_id::FileId;
use super::messages::{NotePrinter, warn};
use crate::app::flags::CoordinatesFlag;
use crate::base::GameKind;
use crate::notation::Coordinates;
use crate::record::{Hint, Reader, Record, RecordError};

// clap leaves the group of a struct with a flattened field empty, and an `Option<InputFlags>` would then never be set.
#[derive(Args)]
#[group(args = ["file", "index", "game", "size"])]
pub struct InputFlags {
    /// A record or a collection in any format; - is stdin
    file: PathBuf,
    #[command(flatten)]
    reading: ReadingFlags,
}

#[derive(Args)]
pub struct InputFiles {
    /// Records or collections in any format; - is stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    reading: ReadingFlags,
}

impl InputFiles {
    pub fn each(&self) -> Vec<InputFlags> {
        self.files.iter().map(|file| InputFlags { file: file.clone(), reading: self.reading }).collect()
    }
}

#[derive(Args, Clone, Copy)]
struct ReadingFlags {
    /// Take only game K of the file, counting from 1
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..))]
    index: Option<u32>,
    /// The game, for records that do not name it
    #[arg(long, value_name = "reversi|connect6", value_parser = GameKind::parse)]
    game: Option<GameKind>,
    /// The board size, for records that do not give it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(4..=26))]
    size: Option<u8>,
    #[command(flatten)]
    coordinates: CoordinatesFlag,
}

/// Games, each with its number in the file.
pub type NumberedGames = Box<dyn Iterator<Item = (usize, Result<Record, RecordError>)> + Send>;

impl InputFlags {
    /// The selected games. Whatever the reader had to guess about a game is printed on stderr.
    pub fn games(&self) -> anyhow::Result<NumberedGames> {
        Ok(self.with_notes_printed(self.select(self.reader()?)))
    }

    /// As [`Self::games`], from the `bytes` of a file that has already been read.
    pub fn games_in(&self, bytes: Arc<[u8]>) -> anyhow::Result<NumberedGames> {
        Ok(self.with_notes_printed(self.select(Reader::new(&self.name(), Cursor::new(bytes), self.hint()?))))
    }

    /// As [`Self::games`], but a position from a pipe is yielded as soon as its line arrives, since the sender may wait
    /// for the result before it sends the next.
    pub fn streamed_games(&self) -> anyhow::Result<NumberedGames> {
        let reader = self.reader()?;
        Ok(self.with_notes_printed(self.select(if self.file_id().is_none() { reader.live() } else { reader })))
    }

    /// The games for an extra pass, such as to count them. `None` for stdin or a pipe, which can be read only once.
    pub fn first_pass(&self) -> anyhow::Result<Option<NumberedGames>> {
        self.can_be_read_twice().then(|| Ok(self.select(self.reader()?))).transpose()
    }

    pub fn path(&self) -> &Path {
        &self.file
    }

    pub fn index(&self) -> Option<u32> {
        self.reading.index
    }

    /// How Connect6 cells are named, in a transcript that is read and in the command's output.
    pub fn coordinates(&self) -> Coordinates {
        self.reading.coordinates.get()
    }

    pub fn hint(&self) -> anyhow::Result<Hint> {
        let hint =
            Hint { kind: self.reading.game, size: self.reading.size.map(usize::from), coordinates: self.coordinates() };
        hint.kind.zip(hint.size).map_or(Ok(()), |(kind, size)| kind.check_size(size))?;
        Ok(hint)
    }

    fn reader(&self) -> anyhow::Result<Reader<'static>> {
        Ok(Reader::open(&self.file, self.hint()?)?)
    }

    fn select(&self, reader: Reader<'static>) -> NumberedGames {
        match self.reading.index.map(|index| index as usize) {
            Some(index) => Box::new(std::iter::once((index, reader.game(index)))),
            None => Box::new((1..).zip(reader)),
        }
    }

    fn with_notes_printed(&self, games: NumberedGames) -> NumberedGames {
        let (name, mut notes) = (self.name(), NotePrinter::default());
        Box::new(
            games.inspect(move |(number, record)| record.iter().for_each(|record| notes.print(&name, *number, record))),
        )
    }

    /// The game that `--index` picks, or else the first, with its number. This is for output that holds only one game.
    pub fn one_game(&self) -> anyhow::Result<(usize, Record)> {
        let mut games = self.games()?;
        let (number, record) = games.next().context("there is no game")?;
        let record = record?;
        if games.next().is_some() {
            warn(format_args!("{}: this is game 1 of several; --index picks another", self.name()));
        }
        Ok((number, record))
    }

    /// The name of the input in messages.
    pub fn name(&self) -> String {
        if self.file == Path::new("-") { "stdin".to_owned() } else { self.file.display().to_string() }
    }

    /// How many games there are, if that can be known beforehand.
    pub(super) fn count(&self) -> anyhow::Result<Option<usize>> {
        Ok(if self.reading.index.is_some() { Some(1) } else { self.first_pass()?.map(Iterator::count) })
    }

    /// `None` unless the input is a regular file.
    pub fn file_id(&self) -> Option<FileId> {
        FileId::of_input(&self.file)
    }

    fn can_be_read_twice(&self) -> bool {
        self.file != Path::new("-") && self.file.is_file()
    }
}
