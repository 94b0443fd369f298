//! What the networks say of a position without a search, and how a Connect6 search has ranked its turns.

use super::{Engine, SearchError};
use crate::base::{Move, Point};
use crate::game::Position;
use crate::search::Score;

/// A Connect6 turn at the root of the MCTS.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RankedTurn {
    /// Its one or two stones.
    pub turn: Vec<Move>,
    /// Its visit count. If the root's counts add up to more than 65,535, all are scaled down by the same factor.
    pub visits: u32,
    /// Its mean value for the side to move, or `None` if it is proved to lose.
    pub score: Option<Score>,
}

impl Engine {
    /// The static evaluation, for the side to move: the network's value, with no search and no book.
    ///
    /// ```
    /// # use flipsix::*;
    /// let mut game = Game::new(GameKind::Reversi, 8)?;
    /// // Black takes a corner.
    /// game.play_text("d3 c3 b3 b2 f5 a3 a1")?;
    /// assert!(matches!(Engine::default().evaluate(game.position())?, Score::Centidiscs(_)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// When the game is over, or the engine's stack cannot be allocated.
    pub fn evaluate(&mut self, position: &Position) -> Result<Score, SearchError> {
        SearchError::check_not_over(position)?;
        Ok(self.static_scores(&[*position])?[0])
    }

    /// [`Engine::evaluate`] for positions of one game and size. A finished game gets its final score.
    pub(crate) fn static_scores(&mut self, positions: &[Position]) -> Result<Vec<Score>, SearchError> {
        self.guarded(|Engine { reversi, connect6, settings, .. }| match positions.first() {
            Some(Position::Connect6(_)) => Ok(connect6.static_scores(&Position::of_connect6(positions), settings.cpu)),
            _ => Ok(reversi.static_scores(&Position::of_reversi(positions), settings.cpu)),
        })
    }

    /// The Connect6 network's policy: each empty cell with its probability of being the best next stone, the likeliest
    /// first. It is empty in Reversi, whose network has no policy.
    ///
    /// ```
    /// # use flipsix::*;
    /// let mut game = Game::new(GameKind::Connect6, 19)?;
    /// game.play_text("J9")?;
    /// let policy = Engine::default().policy(game.position())?;
    /// let (likeliest, _) = policy[0];
    /// assert!(policy.len() == 360 && likeliest.row.abs_diff(9) <= 2 && likeliest.column.abs_diff(9) <= 2);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// When the game is over, or the engine's stack cannot be allocated.
    pub fn policy(&mut self, position: &Position) -> Result<Vec<(Point, f64)>, SearchError> {
        SearchError::check_not_over(position)?;
        Ok(self.policies(&[*position])?.pop().unwrap_or_default())
    }

    /// [`Engine::policy`] for the Connect6 positions among these, which must be of one size.
    pub(crate) fn policies(&mut self, positions: &[Position]) -> Result<Vec<Vec<(Point, f64)>>, SearchError> {
        match &Position::of_connect6(positions)[..] {
            [] => Ok(Vec::new()),
            positions => self.guarded(|engine| Ok(engine.connect6.policies(positions, engine.settings.cpu))),
        }
    }

    /// The turns that this engine's Connect6 searches have tried in `position`, the most visited first. It is empty
    /// before such a search, once the position is proved won, and in Reversi.
    ///
    /// ```
    /// # use flipsix::*;
    /// let (mut game, mut engine) = (Game::new(GameKind::Connect6, 19)?, Engine::default());
    /// game.play_text("J9")?;
    /// engine.think(game.position(), Search::new(Goal::Analyze(1)).nodes(2_000))?;
    /// let ranking = engine.ranking(game.position());
    /// assert!(ranking.len() > 1 && ranking.is_sorted_by(|a, b| a.visits >= b.visits));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn ranking(&self, position: &Position) -> Vec<RankedTurn> {
        let is_searched = self.table_board == Some((position.kind(), position.size()));
        let (Position::Connect6(position), true) = (position, is_searched) else { return Vec::new() };
        let ranking = self.connect6.ranking(position).into_iter().map(|ranked| RankedTurn {
            turn: ranked.turn.moves().collect(),
            visits: ranked.visits.into(),
            score: ranked.score(),
        });
        ranking.collect()
    }
}
