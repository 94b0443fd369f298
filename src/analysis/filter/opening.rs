//! The positions by which a filter knows an opening.

use crate::analysis::openings::{Opening, UnknownOpening};
use crate::analysis::zobrist::SymmetricHash;
use crate::base::GameKind;
use crate::game::{Game, Position};
use crate::notation::split_moves;

/// A game has the opening if it passed through any of these positions, in any orientation.
#[derive(Clone, Debug)]
pub struct OpeningPositions {
    /// Each position's number of discs or stones, and its [`SymmetricHash::key`]. Sorted.
    positions: Vec<(usize, u64)>,
}

impl OpeningPositions {
    /// A name stands for its position and those of its variations, which a game can reach by another order of moves.
    /// Moves stand for the position that they lead to, on each board on which they are legal.
    pub fn parse(text: &str) -> Result<OpeningPositions, UnknownOpening> {
        let entry = |position: &Position| (position.occupied(), SymmetricHash::of(position).key());
        let mut positions: Vec<(usize, u64)> = match Opening::find(text) {
            Ok(opening) => opening.with_variations().map(|each| entry(each.game().position())).collect(),
            Err(unknown) => {
                let positions: Vec<_> = played_on_each_board(text).map(|game| entry(game.position())).collect();
                if positions.is_empty() { Err(unknown) } else { Ok(positions) }?
            }
        };
        positions.sort_unstable();
        Ok(OpeningPositions { positions })
    }

    /// The positions, grouped by their number of discs or stones.
    pub fn by_stones(&self) -> impl Iterator<Item = &[(usize, u64)]> {
        self.positions.chunk_by(|one, other| one.0 == other.0)
    }

    pub fn is_in(&self, game: &Game) -> bool {
        let most = self.positions.last().map_or(0, |&(stones, _)| stones);
        let mut early = game.positions().take_while(|position| position.occupied() <= most);
        early.any(|position| self.positions.contains(&(position.occupied(), SymmetricHash::of(&position).key())))
    }
}

fn played_on_each_board(moves: &str) -> impl Iterator<Item = Game> {
    let moves = split_moves(&moves.replace('_', " ")).join(" ");
    let boards = [GameKind::Reversi, GameKind::Connect6].map(|kind| kind.sizes().map(move |size| (kind, size)));
    boards.into_iter().flatten().filter_map(move |(kind, size)| {
        let mut game = Game::new(kind, size).ok()?;
        game.play_text(&moves).ok()?;
        (!game.history().is_empty()).then_some(game)
    })
}
