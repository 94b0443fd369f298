//! Adds up the reviews of one player's games.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::player::Appearance;
use crate::analysis::{Hashes, Mark, Results, Tally, Turn, opening_name};
use crate::base::{Colour, GameKind, Move};
use crate::game::{Game, Position};

/// How many of the mistakes that were made only once are listed.
const COSTLIEST: usize = 6;
/// The turns that end Connect6's opening and its middle game.
const CONNECT6_PHASES: [usize; 2] = [6, 20];

pub struct Report<'a> {
    pub player: String,
    /// Discs on different boards do not add up, so each game and size has its own.
    pub seasons: Vec<Season<'a>>,
}

pub struct Season<'a> {
    pub kind: GameKind,
    pub size: usize,
    pub all: Performance,
    /// Black's, then White's.
    pub colours: [Performance; 2],
    pub phases: [Phase; 3],
    openings: Vec<Opening>,
    /// By the keys of the positions before and after.
    habits: HashMap<[u64; 2], Habit<'a>>,
    /// How often the player had the move in each position.
    reached: HashMap<u64, usize>,
}

/// How some games ended, and how the player moved in them.
#[derive(Default)]
pub struct Performance {
    pub results: Results,
    pub tally: Tally,
}

pub struct Opening {
    pub name: String,
    pub colour: Colour,
    /// The position that stands in for a name.
    key: Option<u64>,
    pub performance: Performance,
}

pub struct Phase {
    pub name: &'static str,
    /// The numbers of its first and last turn.
    pub first: usize,
    pub last: Option<usize>,
    pub tally: Tally,
}

/// One move in one position, in any orientation, and the games in which it was played.
#[derive(Default)]
struct Habit<'a> {
    games: Vec<&'a Appearance>,
    loss: f64,
    /// The time that it lost most, if it was ever marked.
    worst: Option<Box<(&'a Appearance, Turn)>>,
}

pub struct Mistake<'a> {
    /// The game that `turn` is from.
    pub example: &'a Appearance,
    pub turn: &'a Turn,
    pub games: &'a [&'a Appearance],
    /// How often the player had the position, with this move or another.
    pub reached: usize,
    pub mean_loss: f64,
    pub mark: Mark,
}

impl<'a> Report<'a> {
    pub fn new(player: String) -> Report<'a> {
        Report { player, seasons: Vec::new() }
    }

    /// `turns` are those of both sides.
    pub fn add(&mut self, game: &'a Appearance, turns: Vec<Turn>) {
        let board = (game.record.game.kind(), game.record.game.size());
        let place = self.seasons.iter().position(|season| (season.kind, season.size) == board).unwrap_or_else(|| {
            self.seasons.push(Season::new(board.0, board.1));
            self.seasons.len() - 1
        });
        self.seasons[place].add(game, turns);
    }
}

impl<'a> Season<'a> {
    fn new(kind: GameKind, size: usize) -> Season<'a> {
        let third = (size * size - 4) / 3;
        let [opening, middle] = if kind == GameKind::Reversi { [third, 2 * third] } else { CONNECT6_PHASES };
        let phases =
            [("Opening", 1, Some(opening)), ("Middle game", opening + 1, Some(middle)), ("Endgame", middle + 1, None)];
        Season {
            kind,
            size,
            all: Performance::default(),
            colours: Default::default(),
            phases: phases.map(|(name, first, last)| Phase { name, first, last, tally: Tally::default() }),
            openings: Vec::new(),
            habits: HashMap::new(),
            reached: HashMap::new(),
        }
    }

    fn add(&mut self, game: &'a Appearance, mut turns: Vec<Turn>) {
        let (name, key) = opening_of(&game.record.game, &turns);
        let is_same =
            |known: &Opening| known.colour == game.colour && known.key == key && (key.is_some() || known.name == name);
        let place = self.openings.iter().position(is_same).unwrap_or_else(|| {
            self.openings.push(Opening { name, colour: game.colour, key, performance: Performance::default() });
            self.openings.len() - 1
        });
        turns.retain(|turn| turn.colour == game.colour && turn.is_chosen());
        for performance in
            [&mut self.all, &mut self.colours[game.colour.index()], &mut self.openings[place].performance]
        {
            performance.results.add(game.record.verdict(), game.colour);
            turns.iter().for_each(|turn| performance.tally.add(turn));
        }
        for turn in turns {
            let number = number_on_board(&turn.before);
            self.phases
                .iter_mut()
                .rfind(|phase| phase.first <= number)
                .into_iter()
                .for_each(|phase| phase.tally.add(&turn));
            let keys = [&turn.before, &turn.after].map(|position| Hashes::of(position).key());
            *self.reached.entry(keys[0]).or_default() += 1;
            let habit = self.habits.entry(keys).or_default();
            habit.games.push(game);
            habit.loss += turn.loss();
            if turn.mark().is_some() && habit.worst.as_ref().is_none_or(|worst| worst.1.loss() < turn.loss()) {
                habit.worst = Some(Box::new((game, turn)));
            }
        }
    }

    /// Black's before White's, the most played first.
    pub fn openings(&self) -> Vec<&Opening> {
        let mut openings: Vec<&Opening> = self.openings.iter().collect();
        openings.sort_by_key(|opening| (opening.colour.index(), Reverse(opening.performance.results.games)));
        openings
    }

    /// The mistakes that were made in more than one game, the costliest in all first.
    pub fn recurring(&self) -> Vec<Mistake<'_>> {
        self.mistakes(|times| times > 1)
    }

    /// The worst of those that were made once.
    pub fn costliest(&self) -> Vec<Mistake<'_>> {
        self.mistakes(|times| times == 1).into_iter().take(COSTLIEST).collect()
    }

    /// A move's loss is estimated anew in each game, so its mean decides whether it is a mistake.
    fn mistakes(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Mistake<'_>> {
        let mut habits: Vec<_> = self.habits.iter().filter(|(_, habit)| is_wanted(habit.games.len())).collect();
        habits.sort_by(|one, other| other.1.loss.total_cmp(&one.1.loss).then(one.0.cmp(other.0)));
        let found = habits.into_iter().filter_map(|(keys, habit)| {
            let ((example, turn), mean_loss) = (habit.worst.as_deref()?, habit.loss / habit.games.len() as f64);
            let mark = Mark::of(mean_loss, &turn.before)?;
            Some(Mistake { example, turn, games: &habit.games, reached: self.reached[&keys[0]], mean_loss, mark })
        });
        found.collect()
    }
}

impl Mistake<'_> {
    /// The example's game up to the mistake.
    pub fn game_before(&self) -> Game {
        let mut game = self.example.record.game.clone();
        game.truncate(self.turn.plies.start);
        game
    }

    /// The moves that led to the position.
    pub fn path(&self) -> String {
        self.turn.name(&self.game_before().placed().map(|(_, point)| Move::Place(point)).collect::<Vec<_>>())
    }
}

/// The number that the next turn would have in a game from the usual start.
fn number_on_board(position: &Position) -> usize {
    let stones = position.size().pow(2) - position.empties();
    if position.kind() == GameKind::Reversi { stones.saturating_sub(3).max(1) } else { stones.div_ceil(2) + 1 }
}

/// An opening without a name goes by its first moves, and is told from others by their position's key.
fn opening_of(game: &Game, turns: &[Turn]) -> (String, Option<u64>) {
    let first = &turns[..turns.len().min(if game.kind() == GameKind::Reversi { 4 } else { 2 })];
    match (first.last(), opening_name(game)) {
        _ if Position::new(game.kind(), game.size()).as_ref() != Ok(game.start()) => {
            ("Set-up position".to_owned(), None)
        }
        _ if first.iter().skip(1).any(|turn| !turn.is_chosen()) => ("Prescribed".to_owned(), None),
        (_, Some(name)) => (name.to_owned(), None),
        (None, None) => ("No moves".to_owned(), None),
        (Some(last), None) => {
            let moves: Vec<String> = first.iter().map(|turn| turn.name(&turn.played)).collect();
            (moves.join(" "), Some(Hashes::of(&last.after).key()))
        }
    }
}
