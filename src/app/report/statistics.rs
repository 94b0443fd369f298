//! Adds up the reviews of one player's games.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::lines::{GameOpening, spell};
use super::player::PlayerGame;
use super::theory::{BookExit, TheoryStats};
use crate::analysis::{Mark, PlayerStats, Results, SymmetricHash, Turn, opening_name};
use crate::base::{Colour, GameKind};
use crate::game::{Game, Position};

/// The length of the list of the costliest mistakes that were made only once.
const MAX_COSTLIEST: usize = 6;
/// The numbers of the last turn of Connect6's opening and of its middle game.
const CONNECT6_PHASES: [usize; 2] = [6, 20];

pub struct PlayerReport<'a> {
    pub player: String,
    /// The other filters that picked the games, each as its flag's name and value.
    pub filters: Vec<(&'static str, &'a str)>,
    /// One entry for each kind of game and board size, since losses on different boards cannot be added up.
    pub boards: Vec<BoardStats<'a>>,
}

/// The player's results and mistakes in all games of one kind (Reversi or Connect6) and board size.
pub struct BoardStats<'a> {
    pub kind: GameKind,
    pub size: usize,
    pub all: Performance,
    /// Black's, then White's.
    pub colours: [Performance; 2],
    pub phases: [PhaseStats; 3],
    openings: Vec<OpeningStats>,
    /// By colour, the games whose players chose their moves from the usual start.
    pub game_openings: [Vec<GameOpening<'a>>; 2],
    /// By colour, how those games left the book.
    pub theory: [TheoryStats<'a>; 2],
    /// The player's moves, keyed by the symmetry-invariant hashes of the positions before and after the turn.
    moves: HashMap<[u64; 2], MoveStats<'a>>,
    /// How often the player was to move in each position, by its hash.
    reached: HashMap<u64, usize>,
}

/// The results of a set of games, and the totals of the player's moves in them.
#[derive(Default)]
pub struct Performance {
    pub results: Results,
    pub stats: PlayerStats,
}

pub struct OpeningStats {
    pub name: String,
    pub colour: Colour,
    /// For an opening with no name, the hash of the position after its first moves.
    key: Option<u64>,
    pub performance: Performance,
}

pub struct PhaseStats {
    pub name: &'static str,
    /// The number of the phase's first turn.
    pub first: usize,
    /// The number of the phase's last turn; `None` for the endgame.
    pub last: Option<usize>,
    pub stats: PlayerStats,
}

/// One move in one position, in any orientation, and the games in which it was played.
#[derive(Default)]
struct MoveStats<'a> {
    games: Vec<&'a PlayerGame>,
    /// The move's loss against the best move, summed over `games`.
    loss: f64,
    /// The game and turn with the greatest loss, among those that a review marked as an inaccuracy or worse.
    worst: Option<Box<(&'a PlayerGame, Turn)>>,
}

pub struct Mistake<'a> {
    /// The game that `turn` is from.
    pub example: &'a PlayerGame,
    pub turn: &'a Turn,
    pub games: &'a [&'a PlayerGame],
    /// How often the player was to move in this position, whichever move they chose.
    pub reached: usize,
    pub mean_loss: f64,
    pub mark: Mark,
}

impl<'a> PlayerReport<'a> {
    pub fn new(player: String, filters: Vec<(&'static str, &'a str)>) -> PlayerReport<'a> {
        PlayerReport { player, filters, boards: Vec::new() }
    }

    /// Adds a reviewed game. `turns` holds the turns of both sides.
    pub fn add(&mut self, game: &'a PlayerGame, turns: Vec<Turn>, exit: Option<BookExit>) {
        let board = (game.record.game.kind(), game.record.game.size());
        let index = self.boards.iter().position(|stats| (stats.kind, stats.size) == board).unwrap_or_else(|| {
            self.boards.push(BoardStats::new(board.0, board.1));
            self.boards.len() - 1
        });
        self.boards[index].add(game, turns, exit);
    }
}

impl<'a> BoardStats<'a> {
    fn new(kind: GameKind, size: usize) -> BoardStats<'a> {
        let third = (size * size - 4) / 3;
        let [opening, middle] = if kind == GameKind::Reversi { [third, 2 * third] } else { CONNECT6_PHASES };
        let phases =
            [("Opening", 1, Some(opening)), ("Middle game", opening + 1, Some(middle)), ("Endgame", middle + 1, None)];
        BoardStats {
            kind,
            size,
            all: Performance::default(),
            colours: Default::default(),
            phases: phases.map(|(name, first, last)| PhaseStats { name, first, last, stats: PlayerStats::default() }),
            openings: Vec::new(),
            game_openings: Default::default(),
            theory: Default::default(),
            moves: HashMap::new(),
            reached: HashMap::new(),
        }
    }

    fn add(&mut self, game: &'a PlayerGame, mut turns: Vec<Turn>, exit: Option<BookExit>) {
        if given_start(&game.record.game, &turns).is_none() {
            let length = self.phases[0].last.unwrap_or_default();
            self.game_openings[game.colour.index()].push(GameOpening::new(game, &turns, length));
            exit.into_iter().for_each(|exit| self.theory[game.colour.index()].add(game, exit));
        }
        let (name, key) = opening_of(&game.record.game, &turns);
        let is_same = |known: &OpeningStats| {
            known.colour == game.colour && known.key == key && (key.is_some() || known.name == name)
        };
        let index = self.openings.iter().position(is_same).unwrap_or_else(|| {
            self.openings.push(OpeningStats { name, colour: game.colour, key, performance: Performance::default() });
            self.openings.len() - 1
        });
        turns.retain(|turn| turn.colour == game.colour && turn.is_chosen());
        for performance in
            [&mut self.all, &mut self.colours[game.colour.index()], &mut self.openings[index].performance]
        {
            performance.results.add(game.record.verdict(), game.colour);
            turns.iter().for_each(|turn| performance.stats.add(turn));
        }
        for turn in turns {
            let number = number_on_board(&turn.before);
            self.phases
                .iter_mut()
                .rfind(|phase| phase.first <= number)
                .into_iter()
                .for_each(|phase| phase.stats.add(&turn));
            let keys = [&turn.before, &turn.after].map(|position| SymmetricHash::of(position).key());
            *self.reached.entry(keys[0]).or_default() += 1;
            let played = self.moves.entry(keys).or_default();
            played.games.push(game);
            played.loss += turn.loss();
            if turn.mark().is_some() && played.worst.as_ref().is_none_or(|worst| worst.1.loss() < turn.loss()) {
                played.worst = Some(Box::new((game, turn)));
            }
        }
    }

    /// The openings as Black and then those as White, each with the most played first.
    pub fn openings(&self) -> Vec<&OpeningStats> {
        let mut openings: Vec<&OpeningStats> = self.openings.iter().collect();
        openings.sort_by_key(|opening| (opening.colour.index(), Reverse(opening.performance.results.games)));
        openings
    }

    /// The mistakes that were made in more than one game, the greatest total loss first.
    pub fn recurring(&self) -> Vec<Mistake<'_>> {
        self.mistakes(|times| times > 1)
    }

    /// The mistakes with the greatest loss among those that were made only once.
    pub fn costliest(&self) -> Vec<Mistake<'_>> {
        self.mistakes(|times| times == 1).into_iter().take(MAX_COSTLIEST).collect()
    }

    /// The mistakes whose number of games passes `is_wanted`, the greatest total loss first. Each game's review
    /// estimates a move's loss separately, so the mean loss decides whether it is a mistake.
    fn mistakes(&self, is_wanted: impl Fn(usize) -> bool) -> Vec<Mistake<'_>> {
        let mut moves: Vec<_> = self.moves.iter().filter(|(_, played)| is_wanted(played.games.len())).collect();
        moves.sort_by(|one, other| other.1.loss.total_cmp(&one.1.loss).then(one.0.cmp(other.0)));
        let found = moves.into_iter().filter_map(|(keys, played)| {
            let ((example, turn), mean_loss) = (played.worst.as_deref()?, played.loss / played.games.len() as f64);
            let mark = Mark::of(mean_loss, &turn.before)?;
            Some(Mistake { example, turn, games: &played.games, reached: self.reached[&keys[0]], mean_loss, mark })
        });
        found.collect()
    }
}

impl Mistake<'_> {
    /// The moves that led to the position.
    pub fn path(&self) -> String {
        spell(&self.example.before(self.turn), self.turn.coordinates, 0, " ")
    }
}

/// The number that the next turn would have in a game from the usual start, judging by the count of discs or stones.
fn number_on_board(position: &Position) -> usize {
    let stones = position.occupied();
    if position.kind() == GameKind::Reversi { stones.saturating_sub(3).max(1) } else { stones.div_ceil(2) + 1 }
}

/// What to call the opening, if the players did not choose it. A prescribed first turn alone leaves them the choice.
fn given_start(game: &Game, turns: &[Turn]) -> Option<&'static str> {
    if Position::new(game.kind(), game.size()).as_ref() != Ok(game.start()) {
        return Some("Set-up position");
    }
    turns.get(1).is_some_and(|turn| !turn.is_chosen()).then_some("Prescribed")
}

/// The name of a game's opening. One with no known name is called by its first moves, and also gets the hash of the
/// position after them, so that transpositions and mirror images count as one opening.
fn opening_of(game: &Game, turns: &[Turn]) -> (String, Option<u64>) {
    let first = &turns[..turns.len().min(if game.kind() == GameKind::Reversi { 4 } else { 2 })];
    match (first.last(), given_start(game, turns).or_else(|| opening_name(game))) {
        (_, Some(name)) => (name.to_owned(), None),
        (None, None) => ("No moves".to_owned(), None),
        (Some(last), None) => {
            let moves: Vec<String> = first.iter().map(|turn| turn.name(&turn.played)).collect();
            (moves.join(" "), Some(SymmetricHash::of(&last.after).key()))
        }
    }
}
