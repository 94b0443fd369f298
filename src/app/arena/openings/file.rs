//! Openings from a file: a list with one opening a line, or games and positions in any record format.

use std::collections::HashSet;
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};

use super::listed::ListedOpening;
use crate::app::child::excerpt;
use crate::base::GameKind;
use crate::base::text::Utf8Reader;
use crate::game::Game;
use crate::notation::{format_board, parse_from_bottom, parse_move, split_moves};
use crate::record::{Hint, Omissions, Reader};
use crate::system::files;
use crate::system::memory::{MemoryMeter, NoMemory};

/// The largest file that is tried as a list with one opening a line. A larger file is read only as game records.
const MAX_LIST_BYTES: usize = 16 << 20;
const MAX_OPENINGS: usize = 2_000_000;

#[derive(Default)]
pub struct OpeningFile {
    pub openings: Vec<ListedOpening>,
    /// CRC-32 of the openings, by which a results file identifies them.
    pub checksum: crc32fast::Hasher,
    /// Whether any game in the file is finished. If so, the games must be truncated to serve as openings.
    pub has_whole_games: bool,
    pub omissions: Omissions,
    meter: MemoryMeter,
}

impl OpeningFile {
    /// Reads the file as a list with one opening a line, or failing that as game records.
    pub fn read(path: &Path, start: &Game) -> anyhow::Result<OpeningFile> {
        let (name, mut head) = (path.display().to_string(), Vec::new());
        let mut file = files::open(path).with_context(|| name.clone())?;
        file.by_ref().take(MAX_LIST_BYTES as u64 + 1).read_to_end(&mut head).with_context(|| name.clone())?;
        let mut list = OpeningFile::default();
        let as_list = (head.len() <= MAX_LIST_BYTES).then(|| list.add_lines(&name, &head, start));
        let list_error = match as_list {
            Some(Ok(())) if list.openings.is_empty() => bail!("{name} holds no opening"),
            Some(Ok(())) => return Ok(list),
            Some(Err(error)) if error.is::<NoMemory>() || list.openings.len() == MAX_OPENINGS => return Err(error),
            // If the file began as a valid list, keep the error, to report if reading it as records fails too.
            failed => failed.and_then(Result::err).filter(|_| !list.openings.is_empty()),
        };
        drop(list);
        let hint = Hint { kind: Some(start.kind()), size: Some(start.size()), ..Hint::default() };
        let reader = Reader::new(&name, Cursor::new(head).chain(file), hint);
        OpeningFile::from_records(&name, reader, start).map_err(|error| list_error.unwrap_or(error))
    }

    /// Adds a list with one opening a line and `#` comments.
    fn add_lines(&mut self, name: &str, bytes: &[u8], start: &Game) -> anyhow::Result<()> {
        let mut decoded = Vec::new();
        Utf8Reader::new(bytes)?.read_to_end(&mut decoded)?;
        for (line, number) in String::from_utf8_lossy(&decoded).lines().zip(1..) {
            let line = line.split('#').next().unwrap_or_default().trim();
            if !line.is_empty() {
                self.add(&parse(line, start).with_context(|| format!("{name}:{number}"))?, number, start)?;
                self.checksum.update(line.as_bytes());
            }
        }
        Ok(())
    }

    fn from_records(name: &str, reader: Reader<'_>, start: &Game) -> anyhow::Result<OpeningFile> {
        let mut file = OpeningFile::default();
        for (record, number) in reader.zip(1..) {
            let record = record?;
            let (game, kind, size) = (&record.game, record.game.kind(), record.game.size());
            ensure!(
                (kind, size) == (start.kind(), start.size()),
                "{name}: game {number} needs --game {kind} --size {size}, which this match does not have"
            );
            file.add(game, number, start)?;
            file.omissions.add(name, number, Ok(&record));
            file.has_whole_games |= record.info.verdict.is_some() && !game.history().is_empty();
            file.checksum.update(format!("{} {game}\n", format_board(game.start())).as_bytes());
        }
        Ok(file)
    }

    fn add(&mut self, game: &Game, number: usize, start: &Game) -> anyhow::Result<()> {
        ensure!(self.openings.len() < MAX_OPENINGS, "there are more than the limit of {MAX_OPENINGS}");
        self.has_whole_games |= game.outcome().is_some() && !game.history().is_empty();
        let position = (game.start() != start.start()).then(|| Box::new(*game.start()));
        let opening = ListedOpening { number, position, moves: game.moves().collect() };
        self.meter.add(size_of_val(&*opening.moves) + opening.position.as_deref().map_or(0, size_of_val))?;
        Ok(self.meter.push(&mut self.openings, opening)?)
    }

    /// Truncates each opening to `plies` moves, then removes duplicates.
    pub fn cut(&mut self, plies: usize) -> Result<(), NoMemory> {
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

/// Plays one line of an opening list from `start`. The line is spelled like `f5d6c3`, `5f 6d 3c` or `J9 K10 L11`, or
/// like `j10 k9l8` as on the game site Little Golem.
pub fn parse(line: &str, start: &Game) -> anyhow::Result<Game> {
    let mut game = start.clone();
    let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty()).flat_map(split_moves);
    let is_little_golem = words.clone().next().is_some_and(|first| is_little_golem_centre(first, start));
    for word in words {
        let spelling = if game.kind() == GameKind::Connect6 { word.to_ascii_uppercase() } else { word.to_owned() };
        let refusal = |why: &dyn std::fmt::Display| anyhow!("{} {why}", excerpt(word));
        let played = if is_little_golem {
            parse_from_bottom(game.size(), word).map_err(|_| refusal(&"is no cell of this board on Little Golem"))?
        } else {
            parse_move(game.kind(), game.size(), &spelling).map_err(|error| refusal(&error))?
        };
        game.play(played).map_err(|error| refusal(&error))?;
    }
    Ok(game)
}

/// Whether `word` is the centre of a Connect6 board in Little Golem's notation, such as `j10` on 19×19. The record
/// readers recognise that site's games by the same first move.
fn is_little_golem_centre(word: &str, start: &Game) -> bool {
    let middle = start.size() as u8 / 2;
    let is_centre = start.size() % 2 == 1 && word == format!("{}{}", char::from(b'a' + middle), middle + 1);
    start.kind() == GameKind::Connect6 && is_centre
}
