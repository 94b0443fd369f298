//! Openings from a file: a list of our own, or games and positions in any record format.

use std::collections::HashSet;
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};

use super::Opening;
use crate::app::child::excerpt;
use crate::base::GameKind;
use crate::base::text::Decoded;
use crate::game::Game;
use crate::notation::{format_board, parse_little_golem, parse_move, split_moves};
use crate::record::{Hint, Omissions, Reader};
use crate::system::files;
use crate::system::memory::{Meter, NoRoom};

/// A longer file is left to the record readers, which stream it.
const LIST_BYTES: usize = 16 << 20;
const MOST_OPENINGS: usize = 2_000_000;

#[derive(Default)]
pub struct Collection {
    pub openings: Vec<Opening>,
    /// Tells one file from another in a results file.
    pub checksum: crc32fast::Hasher,
    /// Whether any game has ended, which shows that these are not meant as openings.
    pub has_whole_games: bool,
    pub omissions: Omissions,
    meter: Meter,
}

impl Collection {
    pub fn read(path: &Path, start: &Game) -> anyhow::Result<Collection> {
        let (name, mut head) = (path.display().to_string(), Vec::new());
        let mut file = files::open(path).with_context(|| name.clone())?;
        file.by_ref().take(LIST_BYTES as u64 + 1).read_to_end(&mut head).with_context(|| name.clone())?;
        let mut list = Collection::default();
        let as_list = (head.len() <= LIST_BYTES).then(|| list.add_lines(&name, &head, start));
        let as_list = match as_list {
            Some(Ok(())) if list.openings.is_empty() => bail!("{name} holds no opening"),
            Some(Ok(())) => return Ok(list),
            Some(Err(error)) if error.is::<NoRoom>() || list.openings.len() == MOST_OPENINGS => return Err(error),
            // The error of a file that starts as a list is the list's.
            failed => failed.and_then(Result::err).filter(|_| !list.openings.is_empty()),
        };
        drop(list);
        let hint = Hint { kind: Some(start.kind()), size: Some(start.size()) };
        let reader = Reader::new(&name, Cursor::new(head).chain(file), hint);
        Collection::from_records(&name, reader, start).map_err(|error| as_list.unwrap_or(error))
    }

    /// One opening a line, with `#` comments.
    fn add_lines(&mut self, name: &str, bytes: &[u8], start: &Game) -> anyhow::Result<()> {
        let mut decoded = Vec::new();
        Decoded::new(bytes)?.read_to_end(&mut decoded)?;
        for (line, number) in String::from_utf8_lossy(&decoded).lines().zip(1..) {
            let line = line.split('#').next().unwrap_or_default().trim();
            if !line.is_empty() {
                self.add(&parse(line, start).with_context(|| format!("{name}:{number}"))?, number, start)?;
                self.checksum.update(line.as_bytes());
            }
        }
        Ok(())
    }

    fn from_records(name: &str, reader: Reader<'_>, start: &Game) -> anyhow::Result<Collection> {
        let mut collection = Collection::default();
        for (record, number) in reader.zip(1..) {
            let record = record?;
            let (game, kind, size) = (&record.game, record.game.kind(), record.game.size());
            ensure!(
                (kind, size) == (start.kind(), start.size()),
                "{name}: game {number} needs --game {kind} --size {size}, which this match does not have"
            );
            collection.add(game, number, start)?;
            collection.omissions.add(name, number, Ok(&record));
            collection.has_whole_games |= record.info.verdict.is_some() && !game.history().is_empty();
            collection.checksum.update(format!("{} {game}\n", format_board(game.start())).as_bytes());
        }
        Ok(collection)
    }

    fn add(&mut self, game: &Game, number: usize, start: &Game) -> anyhow::Result<()> {
        ensure!(self.openings.len() < MOST_OPENINGS, "there are more than the limit of {MOST_OPENINGS}");
        self.has_whole_games |= game.outcome().is_some() && !game.history().is_empty();
        let position = (game.start() != start.start()).then(|| Box::new(*game.start()));
        let opening = Opening { number, position, moves: game.moves().collect() };
        self.meter.add(size_of_val(&*opening.moves) + opening.position.as_deref().map_or(0, size_of_val))?;
        Ok(self.meter.push(&mut self.openings, opening)?)
    }

    /// Keeps the first `plies` moves of each, and one of those that are then the same.
    pub fn cut(&mut self, plies: usize) -> Result<(), NoRoom> {
        let (mut seen, mut kept) = (HashSet::new(), Vec::new());
        for mut opening in std::mem::take(&mut self.openings) {
            opening.moves = opening.moves.iter().copied().take(plies).collect();
            let board = opening.position.as_deref().map(format_board);
            seen.try_reserve(1)?;
            self.meter.add(size_of_val(&*opening.moves) + board.as_ref().map_or(0, String::len))?;
            if seen.insert((board, opening.moves.clone())) {
                self.meter.push(&mut kept, opening)?;
            }
        }
        self.openings = kept;
        Ok(())
    }
}

/// Reads `f5d6c3`, `5f 6d 3c`, `J9 K10 L11`, or Little Golem's `j10 k9l8`.
pub fn parse(line: &str, start: &Game) -> anyhow::Result<Game> {
    let mut game = start.clone();
    let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty()).flat_map(split_moves);
    let is_little_golem = words.clone().next().is_some_and(|first| opens_little_golem(first, start));
    for word in words {
        let spelling = if game.kind() == GameKind::Connect6 { word.to_ascii_uppercase() } else { word.to_owned() };
        let refusal = |why: &dyn std::fmt::Display| anyhow!("{} {why}", excerpt(word));
        let played = if is_little_golem {
            parse_little_golem(game.size(), word).ok_or_else(|| refusal(&"is no cell of this board on Little Golem"))?
        } else {
            parse_move(game.kind(), game.size(), &spelling).map_err(|error| refusal(&error))?
        };
        game.play(played).map_err(|error| refusal(&error))?;
    }
    Ok(game)
}

/// Whether this is the centre as Little Golem names it, by which the record readers know its games too.
fn opens_little_golem(word: &str, start: &Game) -> bool {
    let middle = start.size() as u8 / 2;
    let is_centre = start.size() % 2 == 1 && word == format!("{}{}", char::from(b'a' + middle), middle + 1);
    start.kind() == GameKind::Connect6 && is_centre
}
