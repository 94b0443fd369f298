//! Generates scripts: a game that is steered towards edge cases, with illegal moves, queries and undos in between.

mod connect6;
mod geometry;
mod reversi;

use std::collections::HashSet;
use std::mem::discriminant;

use fastrand::Rng;

use self::geometry::empty_cells;
use super::profile::EngineProfile;
use super::script::{IllegalMove, ScriptBuilder, ScriptStep};
use crate::base::{GameKind, Move, Point};
use crate::game::Position;

const UNDO_CHANCE: f64 = 0.04;
const GENMOVE_CHANCE: f64 = 0.25;
/// The factor by which a game's default size is favoured when sizes are drawn.
const DEFAULT_SIZE_WEIGHT: f64 = 3.0;

pub struct ScriptGenerator<'a> {
    pub profile: &'a EngineProfile,
    random: Rng,
    covered: HashSet<reversi::CoverageCase>,
}

impl<'a> ScriptGenerator<'a> {
    pub fn new(profile: &'a EngineProfile, seed: u64) -> ScriptGenerator<'a> {
        ScriptGenerator { profile, random: Rng::with_seed(seed), covered: HashSet::new() }
    }

    /// The board size of each of `games` games. Each size is used once, the default size first if there are too few
    /// games. The remaining games draw their sizes with a bias to small boards, whose games are short. The result is
    /// sorted, so that a bug shows on the smallest board that has it.
    pub fn sizes(&mut self, games: usize) -> Vec<usize> {
        let (offered, usual) = (&self.profile.sizes, self.profile.kind.default_size());
        let mut sizes = offered.clone();
        self.random.shuffle(&mut sizes);
        sizes.sort_by_key(|&size| size != usual);
        let weight = |size: usize| if size == usual { DEFAULT_SIZE_WEIGHT } else { 1.0 } / size as f64;
        let total: f64 = offered.iter().copied().map(weight).sum();
        sizes.resize_with(games, || {
            let mut left = total * self.random.f64();
            let is_drawn = |&size: &usize| {
                left -= weight(size);
                left < 0.0
            };
            offered.iter().copied().find(is_drawn).unwrap_or(offered[0])
        });
        sizes.sort_unstable();
        sizes
    }

    /// A whole game, with its passes.
    pub fn moves(&mut self, size: usize) -> Vec<Move> {
        self.first_moves(size, usize::MAX)
    }

    fn first_moves(&mut self, size: usize, max_moves: usize) -> Vec<Move> {
        let start = Position::new(self.profile.kind, size).expect("a profile has only sizes of its game");
        match start.kind() {
            GameKind::Reversi if max_moves == usize::MAX => {
                reversi::whole_game(start, &mut self.covered, &mut self.random)
            }
            GameKind::Reversi => reversi::moves(start, max_moves, &mut self.covered, &mut self.random),
            GameKind::Connect6 => connect6::moves(start, max_moves, &mut self.random),
        }
    }

    pub fn game(&mut self, size: usize) -> Vec<ScriptStep> {
        self.first_steps(size, usize::MAX)
    }

    fn first_steps(&mut self, size: usize, max_moves: usize) -> Vec<ScriptStep> {
        let mut builder = ScriptBuilder::new(self.profile);
        builder.add(ScriptStep::NewGame(size));
        builder.add_queries();
        for played in self.first_moves(size, max_moves) {
            self.add_illegal_moves(&mut builder);
            let is_left_out = played == Move::Pass && self.profile.accepts_implied_passes && self.random.bool();
            let is_forced = builder.game.legal_moves() == [played];
            let is_generated = is_forced && self.random.f64() < GENMOVE_CHANCE && builder.add(ScriptStep::Genmove);
            if !is_generated && (is_left_out || !builder.add(ScriptStep::Play(played))) {
                continue;
            }
            builder.add_queries();
            let chance = if builder.game.outcome().is_some() { 0.3 } else { UNDO_CHANCE };
            if self.random.f64() < chance && builder.add(ScriptStep::Undo) {
                builder.add_queries();
                builder.add(ScriptStep::Play(played));
                builder.add_queries();
            }
        }
        // Illegal moves are tried after the end of the game. If the engine answers no queries, only its refusal shows
        // that it saw the end.
        let further = self.random.choice(empty_cells(builder.game.position()));
        for played in further.map(Move::Place).into_iter().chain([Move::Pass]) {
            builder.add(ScriptStep::PlayIllegal(IllegalMove::Move(played)));
        }
        self.add_illegal_moves(&mut builder);
        builder.add_queries();
        builder.script
    }

    /// A new script with fewer moves than `failing`. It has illegal moves or queries only if `failing` has some.
    pub fn shorter_game(&mut self, size: usize, failing: &[ScriptStep]) -> Vec<ScriptStep> {
        // Half of the time, `covered` is cleared. That steers games to the same rare cases again, one of which probably
        // triggered the bug.
        if self.random.bool() {
            self.covered.clear();
        }
        let moves = failing.iter().filter(|step| matches!(step, ScriptStep::Play(_) | ScriptStep::Genmove)).count();
        let has = |step: &ScriptStep| failing.iter().any(|known| discriminant(known) == discriminant(step));
        let mut script = self.first_steps(size, moves.saturating_sub(1));
        script.retain(|step| matches!(step, ScriptStep::Play(_) | ScriptStep::Genmove | ScriptStep::Undo) || has(step));
        script
    }

    /// An illegal cell that a plausible bug would allow.
    fn nearly_legal_cell(&mut self, position: &Position) -> Option<Point> {
        match position.kind() {
            GameKind::Reversi => reversi::nearly_legal_cell(position, &mut self.random),
            GameKind::Connect6 => self
                .random
                .choice(Point::all(position.size()).filter(|&it| position.cell(it).is_some()).collect::<Vec<_>>()),
        }
    }

    fn add_illegal_moves(&mut self, builder: &mut ScriptBuilder<'_>) {
        let position = *builder.game.position();
        let tries = match position.kind() {
            GameKind::Reversi => 1 + usize::from(position.size() <= 8),
            GameKind::Connect6 => usize::from(self.random.u8(..3) == 0),
        };
        for _ in 0..tries {
            let illegal = match self.random.u8(..10) {
                0 => Some(IllegalMove::Move(Move::Pass)),
                1 => self.random.choice(IllegalMove::out_of_turn(&position)),
                2 => Some(self.off_board_move(&position)),
                _ => self.nearly_legal_cell(&position).map(|point| IllegalMove::Move(Move::Place(point))),
            };
            illegal.into_iter().for_each(|illegal| _ = builder.add(ScriptStep::PlayIllegal(illegal)));
        }
    }

    /// A move just off the board, next to an opposing piece if there is one, since a buggy engine might flip that
    /// piece.
    fn off_board_move(&mut self, position: &Position) -> IllegalMove {
        const LETTERS: u8 = 26;
        let size = position.size() as u8;
        let sides = |line: u8| {
            let beyond = [(line, -1, Point::new(line, 0)), (line, size as i8, Point::new(line, size - 1))];
            beyond.into_iter().chain((size < LETTERS).then_some((size, line as i8, Point::new(size - 1, line))))
        };
        let mut off_board: Vec<_> = (0..size).flat_map(sides).collect();
        self.random.shuffle(&mut off_board);
        let tempting = off_board.iter().find(|(.., edge)| position.cell(*edge) == Some(position.side().opponent()));
        let &(column, row, _) = tempting.unwrap_or(&off_board[0]);
        IllegalMove::OffBoard { column, row }
    }
}
