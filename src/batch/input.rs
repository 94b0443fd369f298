//! The flags that pick a file's games, and the position in each.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use clap::Args;

use crate::base::{GameKind, Move};
use crate::batch::messages::warn;
use crate::batch::{Output, identity::Identity};
use crate::record::{self, Hint, Reader, Record, RecordError};
use crate::system::files;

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
        /// A list of positions without sides would otherwise fill the screen.
        const MOST_NOTES: usize = 20;
        let (name, mut count) = (self.name(), 0);
        Box::new(games.inspect(move |(number, record)| {
            for note in record.iter().flat_map(Record::notes) {
                count += 1;
                if count <= MOST_NOTES {
                    warn(format_args!("{name}: game {number}: {note}"));
                } else if count == MOST_NOTES + 1 {
                    warn(format_args!("{name}: there are more such notes from game {number} on"));
                }
            }
        }))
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

    /// Refuses to let `output`, which is no record, take the place of the games.
    pub fn protect_from(&self, output: Option<&Path>) -> anyhow::Result<()> {
        ensure!(!self.is_also(output), "{}: --output names the input, whose games would be lost", self.name());
        Ok(())
    }

    /// Opens `output` for a record of each of [`Input::games`], unless that would drop games from the input.
    pub fn output_for_games(&self, output: Option<&Path>) -> anyhow::Result<Output> {
        let is_input = self.is_also(output);
        // A pipe does not tell where its games came from.
        let may_be_input = is_input || self.identity().is_none();
        if let Some(path) = output.filter(|&path| {
            may_be_input && self.index.is_some() && files::is_replaced(path) && record::is_collection(path)
        }) {
            bail!("{}: it holds other games, which --index would drop; name another --output", path.display());
        }
        let opened = Output::open(output)?;
        ensure!(!is_input || opened.replaces_a_file(), "{}: the output goes into the input itself", self.name());
        Ok(opened)
    }

    /// Whether `output`, or else stdout, is the input file by any name.
    pub fn is_also(&self, output: Option<&Path>) -> bool {
        let output = output.filter(|&path| path != Path::new("-")).map_or_else(Identity::of_stdout, Identity::of);
        output.is_some() && output == self.identity()
    }

    fn identity(&self) -> Option<Identity> {
        if self.file == Path::new("-") { Identity::of_stdin() } else { Identity::of(&self.file) }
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

    /// A game that ends sooner stays whole.
    pub fn apply(self, record: Record) -> Record {
        let mut placed = record.game.history().iter().enumerate().filter(|(_, ply)| ply.played != Move::Pass);
        let Some((plies, _)) = self.length(&record).and_then(|length| placed.nth(length)) else { return record };
        let mut game = record.game.clone();
        game.truncate(plies);
        record.with_game(&game)
    }
}
