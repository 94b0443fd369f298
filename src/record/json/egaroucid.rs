//! Egaroucid's saved games: a JSON object with a member for each position, keyed by its number of discs.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::value::{JsonMember, JsonMembers, NO_GAMES, parse, scalar};
use crate::base::{Colour, GameKind, Move, Point};
use crate::game::{Game, Position};
use crate::record::{Loss, Record, cell_name};

const SIZE: usize = 8;
/// The bit of a1 in Egaroucid's bitboards, whose bit 0 is h8.
const LAST_CELL: usize = SIZE * SIZE - 1;

#[derive(Deserialize)]
struct BoardEntry<'a> {
    #[serde(borrow)]
    board_player: &'a RawValue,
    board_opponent: &'a RawValue,
    /// 0 if Black is to move.
    player: &'a RawValue,
    value: Option<&'a RawValue>,
}

impl BoardEntry<'_> {
    fn position(&self) -> Option<Position> {
        // Parse as `i128`, since a program without unsigned integers writes a negative number if bit 63 is set.
        let bits = |written| scalar(written).parse::<i128>().ok().map(|bits| bits as u64);
        let (own, other) = (bits(self.board_player)?, bits(self.board_opponent)?);
        let mover = *Colour::BOTH.get(scalar(self.player).parse::<usize>().ok()?)?;
        let holds = |discs: u64, index: usize| discs >> (LAST_CELL - index) & 1 != 0;
        let cell = |index| holds(own, index).then_some(mover).or(holds(other, index).then_some(mover.opponent()));
        let cells: Vec<_> = (0..=LAST_CELL).map(cell).collect();
        Position::from_cells(GameKind::Reversi, SIZE, &cells, mover).ok().filter(|_| own & other == 0)
    }
}

/// Reads an object's `members` as an Egaroucid game, or returns `None` if they are not one.
pub fn read(members: &[JsonMember<'_>]) -> Option<Result<Record, String>> {
    let numbered = members.iter().filter_map(|(key, value)| Some((key.parse().ok()?, value.get())));
    let entries: BTreeMap<u8, &str> = numbered.collect();
    // Look for `board_player` only among an entry's own members. An object that wraps numbered games has it too, but
    // deeper down.
    let has_board = |entry: &&str| {
        parse::<JsonMembers<'_>>(entry).is_ok_and(|entry| entry.0.iter().any(|member| member.0 == "board_player"))
    };
    entries.values().any(has_board).then(|| replay(&entries))
}

/// Recovers each move as the disc that is new on a board, and checks that playing it gives that board.
fn replay(entries: &BTreeMap<u8, &str>) -> Result<Record, String> {
    let mut record: Option<Record> = None;
    for (discs, entry) in entries {
        let entry: BoardEntry<'_> = parse(entry)?;
        let position = entry.position().ok_or_else(|| format!("entry {discs} is not a board"))?;
        let record = record.get_or_insert_with(|| Record::new(Game::from_position(position)));
        record.dropped.add_if(entry.value.is_some(), Loss::MoveTimes);
        let game = &mut record.game;
        if let Some(point) =
            Point::all(SIZE).find(|&point| game.cell(point).is_none() && position.cell(point).is_some())
        {
            let name = cell_name(GameKind::Reversi, Move::Place(point));
            game.play(Move::Place(point)).map_err(|error| format!("entry {discs}: {name} {error}"))?;
        }
        if Point::all(SIZE).any(|point| game.cell(point) != position.cell(point)) {
            return Err(format!("the board of entry {discs} does not follow from the one before"));
        }
    }
    record.ok_or_else(|| NO_GAMES.to_owned())
}

/// Turns Egaroucid's `2024_05_06_07_08_09` into `2024-05-06 07:08:09`. Any other date is unchanged.
pub fn date<'a>(text: &'a str) -> Cow<'a, str> {
    match text.split('_').collect::<Vec<_>>()[..] {
        [year, month, day, hour, minute, second] => format!("{year}-{month}-{day} {hour}:{minute}:{second}").into(),
        _ => text.into(),
    }
}
