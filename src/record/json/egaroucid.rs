//! Egaroucid's saved games: an object for each position, under its number of discs.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Member, parse, scalar};
use crate::base::{Colour, GameKind, Move, Point};
use crate::game::{Game, Position};
use crate::record::{Loss, Record, cell_name};

const SIZE: usize = 8;
/// Cells are numbered from h8, so this is a1.
const LAST_CELL: usize = SIZE * SIZE - 1;

#[derive(Deserialize)]
struct Entry<'a> {
    #[serde(borrow)]
    board_player: &'a RawValue,
    board_opponent: &'a RawValue,
    /// 0 if Black is to move.
    player: &'a RawValue,
    value: Option<&'a RawValue>,
}

impl Entry<'_> {
    fn position(&self) -> Option<Position> {
        // Languages without unsigned numbers write a disc on a1 as a sign.
        let bits = |written| scalar(written).parse::<i128>().ok().map(|bits| bits as u64);
        let (own, other) = (bits(self.board_player)?, bits(self.board_opponent)?);
        let mover = *Colour::BOTH.get(scalar(self.player).parse::<usize>().ok()?)?;
        let holds = |discs: u64, index: usize| discs >> (LAST_CELL - index) & 1 != 0;
        let cell = |index| holds(own, index).then_some(mover).or(holds(other, index).then_some(mover.opponent()));
        let cells: Vec<_> = (0..=LAST_CELL).map(cell).collect();
        Position::from_cells(GameKind::Reversi, SIZE, &cells, mover).ok().filter(|_| own & other == 0)
    }
}

/// `None` if the object is not one of these games.
pub fn read(members: &[Member<'_>]) -> Option<Result<Record, String>> {
    let numbered = members.iter().filter_map(|(key, value)| Some((key.parse().ok()?, value.get())));
    let entries: BTreeMap<u8, &str> = numbered.collect();
    // A wrapper that numbers its games has this name too, but further in.
    let has_board = |entry: &&str| {
        parse::<super::Members<'_>>(entry).is_ok_and(|entry| entry.0.iter().any(|member| member.0 == "board_player"))
    };
    entries.values().any(has_board).then(|| replay(&entries))
}

/// Each move is the disc that a board has more than the one before, which checks the boards too.
fn replay(entries: &BTreeMap<u8, &str>) -> Result<Record, String> {
    let mut record: Option<Record> = None;
    for (discs, entry) in entries {
        let entry: Entry<'_> = parse(entry)?;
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
    record.ok_or_else(|| super::NO_GAMES.to_owned())
}

/// `2024_05_06_07_08_09` in the usual way. Any other date stays as it is.
pub fn date<'a>(text: &'a str) -> Cow<'a, str> {
    match text.split('_').collect::<Vec<_>>()[..] {
        [year, month, day, hour, minute, second] => format!("{year}-{month}-{day} {hour}:{minute}:{second}").into(),
        _ => text.into(),
    }
}
