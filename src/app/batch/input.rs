//! The flags that pick a file's games, and the position in each.

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use clap::Args;

use crate::app::batch::Identity;
use crate::app::batch::messages::{Notes, warn};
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
    #[arg(long, value_name = "reversi|connect6", value_parser = GameKind::parse)]
    game: Option<GameKind>,
    /// The board size, for records that do not give it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(4..=26))]
    size: Option<u8>,
}

/// Games, each with its number in the file.
pub type Games = Box<dyn Iterator<Item = (usize, Result<Record, RecordError>)> + Send>;

impl Input {
    /// What had to be guessed about them is said on stderr.
    pub fn games(&self) -> anyhow::Result<Games> {
        Ok(self.noted(self.read(self.reader()?)))
    }

    /// As [`Input::games`], for a command that answers each. Whoever writes to a pipe may wait for that.
    pub fn live_games(&self) -> anyhow::Result<Games> {
        let reader = self.reader()?;
        Ok(self.noted(self.read(if self.identity().is_none() { reader.live() } else { reader })))
    }

    /// The games for a first pass, if the file allows a second.
    pub fn preview(&self) -> anyhow::Result<Option<Games>> {
        self.can_be_read_twice().then(|| Ok(self.read(self.reader()?))).transpose()
    }

    fn reader(&self) -> anyhow::Result<Reader<'static>> {
        let hint = Hint { kind: self.game, size: self.size.map(usize::from) };
        hint.kind.zip(hint.size).map_or(Ok(()), |(kind, size)| kind.check_size(size))?;
        Ok(Reader::open(&self.file, hint)?)
    }

    fn read(&self, reader: Reader<'static>) -> Games {
        match self.index.map(|index| index as usize) {
            Some(index) => Box::new(std::iter::once((index, reader.game(index)))),
            None => Box::new((1..).zip(reader)),
        }
    }

    fn noted(&self, games: Games) -> Games {
        let (name, mut notes) = (self.name(), Notes::default());
        Box::new(
            games.inspect(move |(number, record)| record.iter().for_each(|record| notes.say(&name, *number, record))),
        )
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

    /// How many games there are, if that can be known beforehand.
    pub(super) fn count(&self) -> anyhow::Result<Option<usize>> {
        Ok(if self.index.is_some() { Some(1) } else { self.preview()?.map(Iterator::count) })
    }

    /// `None` for a pipe.
    pub fn identity(&self) -> Option<Identity> {
        Identity::of_input(&self.file)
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
    /// How many discs or stones are to stay.
    fn length(self, record: &Record) -> Option<usize> {
        self.moves.or(self.empties.map(|empties| record.game.start().empties().saturating_sub(empties)))
    }

    pub fn is_beyond(self, record: &Record) -> bool {
        self.length(record).is_some_and(|length| length > record.game.placed().count())
    }

    /// The start of the game, unless that is all of it.
    pub fn shortened(self, record: &Record) -> Option<Record> {
        let mut placed = record.game.history().iter().enumerate().filter(|(_, ply)| ply.played != Move::Pass);
        let (plies, _) = placed.nth(self.length(record)?)?;
        let mut game = record.game.clone();
        game.truncate(plies);
        Some(record.with_game(&game))
    }

    /// A game that ends sooner stays whole.
    pub fn apply(self, record: Record) -> Record {
        self.shortened(&record).unwrap_or(record)
    }
}
