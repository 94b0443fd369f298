//! What was played in one position.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::selection::Selection;
use super::{Explorer, Results, Stones};
use crate::analysis::GameFilter;
use crate::analysis::zobrist::{SymmetricHash, inverse};
use crate::base::Move;
use crate::game::Position;

/// The games that reached a position. The results are for its side to move, or for a filter's player.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Exploration<'a> {
    /// Over all games that reached the position, also those that ended there.
    pub results: Results,
    /// Indexes for [`Explorer::game`], the last added first.
    pub games: Vec<usize>,
    /// If a filter names a player or an opponent, whose results these are and in how many games, the most first.
    pub players: Vec<(&'a str, u32)>,
    /// The turns played next, the most frequent first.
    pub continuations: Vec<Continuation<'a>>,
}

/// One way in which the games went on.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Continuation<'a> {
    /// The moves that complete the mover's turn, in reading order, and in the orientation of the position asked about.
    pub turn: Vec<Move>,
    /// If the position is symmetric, the turns that are mirror images of `turn`. Their games count as this
    /// continuation's.
    pub mirrors: Vec<Vec<Move>>,
    /// The results of the games that continued with this turn.
    pub results: Results,
    /// Who played it and how often, the most often first.
    pub players: Vec<(&'a str, u32)>,
    /// Indexes for [`Explorer::game`], the last added first.
    pub games: Vec<usize>,
}

fn transformed(stones: Stones, symmetry: u8, size: usize) -> Stones {
    let [first, second] = stones?.map(|point| point.transformed(symmetry, size));
    Some([first.min(second), first.max(second)])
}

fn moves(stones: Stones) -> Vec<Move> {
    let mut moves = stones.map_or(vec![Move::Pass], |stones| stones.map(Move::Place).to_vec());
    moves.dedup();
    moves
}

impl Explorer {
    /// Finds the games that reached `position`, in any orientation and by any order of moves.
    pub fn explore(&self, position: &Position) -> Exploration<'_> {
        self.explore_filtered(position, &GameFilter::default())
    }

    /// As [`Explorer::explore`], among the games that pass `filter`. If that [singles out a side](GameFilter::has_side),
    /// the results are that side's, whoever is to move. Otherwise they are the mover's, and so is a `result` asked for.
    pub fn explore_filtered(&self, position: &Position, filter: &GameFilter) -> Exploration<'_> {
        let mut selection = Selection::new(self, filter);
        let (hashes, size, side) = (SymmetricHash::of(position), position.size(), position.side());
        let must_pass = position.must_pass();
        let mut found = Exploration::default();
        // Maps each turn, transformed to the position's canonical orientation, to its index in `found.continuations`.
        let mut places: BTreeMap<Stones, usize> = BTreeMap::new();
        // The name of the side that counts, in each game found.
        let mut own_names = Vec::new();
        for occurrence in self.occurrences(position, &hashes) {
            let game = occurrence.game as usize;
            let Some(own) = selection.side(game, side) else { continue };
            let header = self.games.header(game);
            own_names.extend(header.player(own).filter(|_| filter.has_names()));
            found.results.add(header.verdict, own);
            found.games.push(game);
            if occurrence.played().is_none() && !must_pass {
                continue;
            }
            let played = occurrence.played().filter(|_| !must_pass);
            let image = transformed(played, occurrence.symmetry(), size);
            let place = places.get(&image).copied().unwrap_or_else(|| {
                let mut equals: Vec<Stones> =
                    hashes.symmetries().map(|to| transformed(image, inverse(to), size)).collect();
                // Of equivalent turns, prefer the one that the game's record has. WTHOR's games all open with f5, so
                // their first move is shown as f5 and not as one of its mirror images.
                equals.sort_by_key(|&equal| (equal != transformed(played, 0, size), equal));
                equals.dedup();
                let place = found.continuations.len();
                places.extend(equals.iter().map(|&equal| (transformed(equal, hashes.symmetry(), size), place)));
                let mut mirrors: Vec<Vec<Move>> = equals.into_iter().map(moves).collect();
                found.continuations.push(Continuation { turn: mirrors.remove(0), mirrors, ..Continuation::default() });
                place
            });
            found.continuations[place].results.add(header.verdict, own);
            found.continuations[place].games.push(game);
        }
        let mut counts = vec![0; self.games.text_count()];
        for continuation in &mut found.continuations {
            let movers = continuation.games.iter().filter_map(|&game| self.games.header(game).player(side));
            continuation.players = self.count_names(movers, &mut counts);
        }
        found.players = self.count_names(own_names.into_iter(), &mut counts);
        found.continuations.sort_by_key(|continuation| Reverse(continuation.results.games));
        found
    }

    /// The names with these ids and how often each occurs, the most frequent first. `counts` is scratch space, indexed by
    /// the id of a name. It must be all zeros, and is left so.
    fn count_names(&self, names: impl Iterator<Item = u32>, counts: &mut [u32]) -> Vec<(&str, u32)> {
        let mut ids = Vec::new();
        for id in names {
            ids.extend((counts[id as usize] == 0).then_some(id));
            counts[id as usize] += 1;
        }
        let count = |id| (self.games.text(id), std::mem::take(&mut counts[id as usize]));
        let mut players: Vec<(&str, u32)> = ids.into_iter().map(count).collect();
        players.sort_by_key(|&(_, count)| Reverse(count));
        players
    }
}
