//! Writes the scripts: a steered game, with illegal moves, looks and undos between its moves.

mod connect6;
mod geometry;
mod reversi;

use std::collections::HashSet;
use std::mem::discriminant;

use fastrand::Rng;

use super::profile::Profile;
use super::script::{Draft, Illegal, Step};
use crate::base::{GameKind, Move, Point};
use crate::game::Position;

const UNDO_CHANCE: f64 = 0.04;
const GENERATE_CHANCE: f64 = 0.25;
/// How many more games the usual size gets.
const USUAL_SIZE_WEIGHT: f64 = 3.0;

pub struct Writer<'a> {
    pub profile: &'a Profile,
    random: Rng,
    tried: HashSet<reversi::Feature>,
}

impl<'a> Writer<'a> {
    pub fn new(profile: &'a Profile, seed: u64) -> Writer<'a> {
        Writer { profile, random: Rng::with_seed(seed), tried: HashSet::new() }
    }

    /// The size of each game: the usual one, then every other, then more of the small ones, whose games are short.
    /// They are sorted, so that a difference shows on the smallest board that has it.
    pub fn sizes(&mut self, games: usize) -> Vec<usize> {
        let (offered, usual) = (&self.profile.sizes, self.profile.kind.default_size());
        let mut sizes = offered.clone();
        self.random.shuffle(&mut sizes);
        sizes.sort_by_key(|&size| size != usual);
        let weight = |size: usize| if size == usual { USUAL_SIZE_WEIGHT } else { 1.0 } / size as f64;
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

    fn first_moves(&mut self, size: usize, most: usize) -> Vec<Move> {
        let start = Position::new(self.profile.kind, size).expect("a profile has only sizes of its game");
        match start.kind() {
            GameKind::Reversi if most == usize::MAX => reversi::whole_game(start, &mut self.tried, &mut self.random),
            GameKind::Reversi => reversi::moves(start, most, &mut self.tried, &mut self.random),
            GameKind::Connect6 => connect6::moves(start, most, &mut self.random),
        }
    }

    pub fn game(&mut self, size: usize) -> Vec<Step> {
        self.first_steps(size, usize::MAX)
    }

    fn first_steps(&mut self, size: usize, most_moves: usize) -> Vec<Step> {
        let mut draft = Draft::new(self.profile);
        draft.add(Step::New(size));
        draft.look();
        for played in self.first_moves(size, most_moves) {
            self.try_illegal(&mut draft);
            let is_left_out = played == Move::Pass && self.profile.takes_implied_passes && self.random.bool();
            let is_forced = draft.game.legal_moves() == [played];
            let is_generated = is_forced && self.random.f64() < GENERATE_CHANCE && draft.add(Step::Generate);
            if !is_generated && (is_left_out || !draft.add(Step::Play(played))) {
                continue;
            }
            draft.look();
            let chance = if draft.game.outcome().is_some() { 0.3 } else { UNDO_CHANCE };
            if self.random.f64() < chance && draft.add(Step::Undo) {
                draft.look();
                draft.add(Step::Play(played));
                draft.look();
            }
        }
        // Where nothing else tells of the end, a further move does.
        let further = self.random.choice(empty_cells(draft.game.position()));
        for played in further.map(Move::Place).into_iter().chain([Move::Pass]) {
            draft.add(Step::Try(Illegal::Move(played)));
        }
        self.try_illegal(&mut draft);
        draft.look();
        draft.script
    }

    /// A game of fewer moves than `model` has, with only the kinds of step that it has.
    pub fn shorter_game(&mut self, size: usize, model: &[Step]) -> Vec<Step> {
        // What was rare the first time is what a bug is likely to turn on.
        if self.random.bool() {
            self.tried.clear();
        }
        let moves = model.iter().filter(|step| matches!(step, Step::Play(_) | Step::Generate)).count();
        let has = |step: &Step| model.iter().any(|known| discriminant(known) == discriminant(step));
        let mut script = self.first_steps(size, moves.saturating_sub(1));
        script.retain(|step| matches!(step, Step::Play(_) | Step::Generate | Step::Undo) || has(step));
        script
    }

    /// A cell that a wrong rule would allow.
    fn decoy(&mut self, position: &Position) -> Option<Point> {
        match position.kind() {
            GameKind::Reversi => reversi::decoy(position, &mut self.random),
            GameKind::Connect6 => self
                .random
                .choice(Point::all(position.size()).filter(|&it| position.cell(it).is_some()).collect::<Vec<_>>()),
        }
    }

    fn try_illegal(&mut self, draft: &mut Draft<'_>) {
        let position = *draft.game.position();
        let tries = match position.kind() {
            GameKind::Reversi => 1 + usize::from(position.size() <= 8),
            GameKind::Connect6 => usize::from(self.random.u8(..3) == 0),
        };
        for _ in 0..tries {
            let illegal = match self.random.u8(..10) {
                0 => Some(Illegal::Move(Move::Pass)),
                1 => self.random.choice(Illegal::out_of_turn(&position)),
                2 => Some(self.stray(&position)),
                _ => self.decoy(&position).map(|point| Illegal::Move(Move::Place(point))),
            };
            illegal.into_iter().for_each(|illegal| _ = draft.add(Step::Try(illegal)));
        }
    }

    /// Beside an opposing piece on the edge if there is one, since a move there might flip it.
    fn stray(&mut self, position: &Position) -> Illegal {
        const LETTERS: u8 = 26;
        let size = position.size() as u8;
        let sides = |line: u8| {
            let beyond = [(line, -1, Point::new(line, 0)), (line, size as i8, Point::new(line, size - 1))];
            beyond.into_iter().chain((size < LETTERS).then_some((size, line as i8, Point::new(size - 1, line))))
        };
        let mut strays: Vec<_> = (0..size).flat_map(sides).collect();
        self.random.shuffle(&mut strays);
        let tempting = strays.iter().find(|(.., edge)| position.cell(*edge) == Some(position.side().opponent()));
        let &(column, row, _) = tempting.unwrap_or(&strays[0]);
        Illegal::Stray { column, row }
    }
}

fn empty_cells(position: &Position) -> Vec<Point> {
    Point::all(position.size()).filter(|&point| position.cell(point).is_none()).collect()
}
