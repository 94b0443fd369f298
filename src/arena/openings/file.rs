//! Openings from a file: a list of our own, or games and positions in any record format.

use std::collections::HashSet;
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};

use super::Opening;
use crate::base::GameKind;
use crate::base::text::Decoded;
use crate::child::excerpt;
use crate::game::Game;
use crate::notation::{format_board, parse_move, split_moves};
use crate::record::{Hint, Reader};
use crate::system::files;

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
    /// The first thing that a reader had to guess.
    pub note: Option<String>,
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
            // The error of a file that starts as a list is the list's.
            failed => failed.and_then(Result::err).filter(|_| !list.openings.is_empty()),
        };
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
            let note = record.notes().first().map(|note| format!("{name}: game {number}: {note}"));
            collection.note = collection.note.or(note);
            collection.has_whole_games |= record.info.verdict.is_some() && !game.history().is_empty();
            collection.checksum.update(format!("{} {game}\n", format_board(game.start())).as_bytes());
        }
        Ok(collection)
    }

    fn add(&mut self, game: &Game, number: usize, start: &Game) -> anyhow::Result<()> {
        ensure!(self.openings.len() < MOST_OPENINGS, "there are more than the limit of {MOST_OPENINGS}");
        self.has_whole_games |= game.outcome().is_some() && !game.history().is_empty();
        let position = (game.start() != start.start()).then(|| Box::new(*game.start()));
        self.openings.push(Opening { number, position, moves: game.moves().collect() });
        Ok(())
    }

    /// Keeps the first `plies` moves of each, and one of those that are then the same.
    pub fn cut(&mut self, plies: usize) {
        let mut seen = HashSet::new();
        self.openings.retain_mut(|opening| {
            opening.moves.truncate(plies);
            seen.insert((opening.position.as_deref().map(format_board), opening.moves.clone()))
        });
    }
}

/// Reads `f5d6c3`, `5f 6d 3c` or `J9 K10 L11`.
pub fn parse(line: &str, start: &Game) -> anyhow::Result<Game> {
    let mut game = start.clone();
    for word in line.split([' ', '\t', ',']).filter(|word| !word.is_empty()).flat_map(split_moves) {
        let spelling = if game.kind() == GameKind::Connect6 { word.to_ascii_uppercase() } else { word.to_owned() };
        let refusal = |why: &dyn std::fmt::Display| anyhow!("{} {why}", excerpt(word));
        let played = parse_move(game.kind(), game.size(), &spelling).map_err(|error| refusal(&error))?;
        game.play(played).map_err(|error| refusal(&error))?;
    }
    Ok(game)
}
