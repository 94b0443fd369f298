//! Applies a filter to the explorer's games without rebuilding their records.

use super::games::GameStore;
use super::{Explorer, Occurrence};
use crate::analysis::filter::{GameFilter, NameMatch, OpeningPositions};
use crate::base::Colour;

pub struct Selection<'a> {
    games: &'a GameStore,
    filter: GameFilter,
    /// What the filter makes of each name met so far, by its id. Empty if the filter asks for no name.
    names: Vec<Option<NameMatch>>,
    /// For each game, whether it has the opening that the filter asks for.
    has_opening: Option<Vec<bool>>,
}

impl<'a> Selection<'a> {
    pub fn new(explorer: &'a Explorer, filter: &GameFilter) -> Selection<'a> {
        let (games, mut filter) = (&explorer.games, filter.clone());
        filter.narrow(games.player_names());
        let names = vec![None; if filter.has_names() { games.text_count() } else { 0 }];
        let has_opening = filter.opening.as_ref().map(|opening| games_through(explorer, opening));
        Selection { games, filter, names, has_opening }
    }

    /// The side whose results count, if the game passes the filter: the player's, or else `mover`.
    pub fn side(&mut self, game: usize, mover: Colour) -> Option<Colour> {
        let header = self.games.header(game);
        let names = Colour::BOTH.map(|colour| {
            match header.player(colour).and_then(|id| Some((id, self.names.get_mut(id as usize)?))) {
                Some((id, known)) => *known.get_or_insert_with(|| self.filter.match_name(Some(self.games.text(id)))),
                None => self.filter.match_name(None),
            }
        });
        self.filter.side_among(names, header.verdict, mover).filter(|_| {
            self.has_opening.as_ref().is_none_or(|games| games[game])
                && self.filter.matches_date(|| self.games.date(game))
        })
    }
}

fn games_through(explorer: &Explorer, opening: &OpeningPositions) -> Vec<bool> {
    let mut games = vec![false; explorer.len()];
    for positions in opening.by_stones() {
        for occurrence in explorer.buckets.get(positions[0].0).into_iter().flatten() {
            if positions.iter().any(|(_, key)| (key ^ occurrence.bits) & Occurrence::KEY == 0) {
                games[occurrence.game as usize] = true;
            }
        }
    }
    games
}
