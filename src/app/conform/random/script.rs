//! A script is a game as a list of steps. No step depends on the engine's answers, so a script can be shrunk and rerun.

use super::profile::EngineProfile;
use super::query::Query;
use crate::base::{GameKind, Move, Point};
use crate::game::{Game, Position};
use crate::protocol::Dialect;

/// `genmove` is sent only with at most this many empty cells. With more, an engine may think long over its only move.
const MAX_EMPTIES_FOR_GENMOVE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptStep {
    /// Starts a game of this size.
    NewGame(usize),
    /// A legal move. A forced pass before it need not be in the script.
    Play(Move),
    /// An illegal move, which the engine must refuse without changing its state.
    PlayIllegal(IllegalMove),
    /// `genmove`, in a position with only one legal move, so that the answer is known.
    Genmove,
    Undo,
    Query(Query),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IllegalMove {
    Move(Move),
    /// A move by the side that is not to move.
    OutOfTurn(Point),
    /// A move one cell beyond an edge. Row -1 is above the top row.
    OffBoard {
        column: u8,
        row: i8,
    },
}

impl IllegalMove {
    /// The moves to try for the side that is not to move: first on the cells where that side could move, then on those
    /// where the mover can.
    pub fn out_of_turn(position: &Position) -> Vec<IllegalMove> {
        let theirs = position.with_side(position.side().opponent());
        theirs
            .iter()
            .chain([position])
            .flat_map(Position::legal_moves)
            .filter_map(Move::point)
            .map(IllegalMove::OutOfTurn)
            .collect()
    }

    /// Why the move is illegal, as a phrase to follow its name; `None` if it is legal.
    pub fn broken_rule(self, game: &Game) -> Option<String> {
        let mut position = *game.position();
        match self {
            IllegalMove::Move(played) => position.play(played).err().map(|error| error.to_string()),
            IllegalMove::OutOfTurn(_) => game.turn().map(|mover| format!("is out of turn, as {mover} is to move")),
            IllegalMove::OffBoard { column, row } => {
                let is_on_board = u8::try_from(row).is_ok_and(|row| Point::new(column, row).is_on_board(game.size()));
                (!is_on_board).then(|| "is off the board".to_owned())
            }
        }
    }

    pub fn spell(self, profile: &EngineProfile, position: &Position) -> String {
        let move_format = profile.move_format(position);
        let (column, row) = match self {
            IllegalMove::Move(played) => return move_format.format(played),
            IllegalMove::OutOfTurn(point) => return move_format.format(Move::Place(point)),
            IllegalMove::OffBoard { column, row } => (column, i32::from(row)),
        };
        match (profile.dialect, position.kind()) {
            (Dialect::Native, GameKind::Reversi) => format!("{}{}", row + 1, char::from(b'a' + column)),
            (Dialect::Native, GameKind::Connect6) => format!("{}{row}", char::from(b'A' + column)),
            (_, GameKind::Reversi) => format!("{}{}", move_format.column_name(column), row + 1),
            (_, GameKind::Connect6) => format!("{}{}", move_format.column_name(column), position.size() as i32 - row),
        }
    }
}

impl ScriptStep {
    /// Whether the step leaves the game unchanged.
    pub fn is_check(self) -> bool {
        matches!(self, ScriptStep::PlayIllegal(_) | ScriptStep::Query(_))
    }

    /// The step's precondition: whether the engine supports it, and the rules leave it only one right answer in `game`.
    ///
    /// Some engines take a forced pass as soon as it is due, and some when the next move comes. So most steps are not
    /// allowed while a pass is due.
    pub fn is_allowed(self, profile: &EngineProfile, game: &Game) -> bool {
        let position = game.position();
        let must_pass = position.must_pass();
        match self {
            ScriptStep::NewGame(_) => true,
            ScriptStep::Play(Move::Pass) => must_pass && profile.accepts_explicit_passes,
            ScriptStep::Play(played) if must_pass => {
                profile.accepts_implied_passes && position.after(&[Move::Pass, played]).is_some()
            }
            ScriptStep::Play(played) => position.after(&[played]).is_some(),
            // Outside the native protocol, a pass after the end or in Connect6 is not tested. GTP tools send such
            // passes to end a game and to make colours alternate, so an engine may accept them.
            ScriptStep::PlayIllegal(IllegalMove::Move(Move::Pass))
                if !profile.is_native() && (game.outcome().is_some() || game.kind() == GameKind::Connect6) =>
            {
                false
            }
            ScriptStep::PlayIllegal(IllegalMove::OutOfTurn(_)) if !profile.enforces_turns => false,
            ScriptStep::PlayIllegal(illegal) => !must_pass && illegal.broken_rule(game).is_some(),
            ScriptStep::Genmove if !profile.lists("genmove") => false,
            ScriptStep::Genmove if must_pass => profile.accepts_explicit_passes,
            ScriptStep::Genmove => position.empties() <= MAX_EMPTIES_FOR_GENMOVE && game.legal_moves().len() == 1,
            ScriptStep::Undo => {
                let is_near_pass = must_pass || game.moves().rev().take(2).any(|played| played == Move::Pass);
                profile.lists("undo") && !game.history().is_empty() && !is_near_pass
            }
            ScriptStep::Query(query) => query.is_allowed(profile, game),
        }
    }

    /// Applies the step to `game`. Its precondition must hold.
    pub fn apply(self, game: &mut Game) {
        let taken = match self {
            ScriptStep::NewGame(size) => Game::new(game.kind(), size).map(|new| *game = new),
            ScriptStep::Play(played) => game.play(played),
            ScriptStep::Genmove => game.play(game.legal_moves()[0]),
            ScriptStep::Undo => {
                game.undo();
                return;
            }
            ScriptStep::PlayIllegal(_) | ScriptStep::Query(_) => return,
        };
        taken.expect("the step's precondition holds");
    }

    pub fn commands(self, profile: &EngineProfile, game: &Game) -> Vec<String> {
        let position = game.position();
        let (side, move_format) = (position.side(), profile.move_format(position));
        vec![match self {
            ScriptStep::NewGame(size) => return profile.new_game(size),
            ScriptStep::Play(played) => {
                let mover = if position.must_pass() && played != Move::Pass { side.opponent() } else { side };
                format!("{} {}", profile.with_colour("play", mover), move_format.format(played))
            }
            ScriptStep::PlayIllegal(illegal @ IllegalMove::OutOfTurn(_)) => {
                format!("play {} {}", side.opponent(), illegal.spell(profile, position))
            }
            ScriptStep::PlayIllegal(illegal) => {
                format!("{} {}", profile.with_colour("play", side), illegal.spell(profile, position))
            }
            ScriptStep::Genmove => profile.with_colour("genmove", side),
            ScriptStep::Undo => "undo".to_owned(),
            ScriptStep::Query(query) => query.command().to_owned(),
        }]
    }
}

/// A placeholder for the state before a script's first step, which always starts a new game.
pub fn placeholder_game(kind: GameKind) -> Game {
    Game::new(kind, kind.default_size()).expect("a game is played on its usual size")
}

/// A script under construction, with the game as its steps leave it.
pub struct ScriptBuilder<'a> {
    profile: &'a EngineProfile,
    pub game: Game,
    pub script: Vec<ScriptStep>,
}

impl<'a> ScriptBuilder<'a> {
    pub fn new(profile: &'a EngineProfile) -> ScriptBuilder<'a> {
        ScriptBuilder { profile, game: placeholder_game(profile.kind), script: Vec::new() }
    }

    /// Makes a valid script from one that has had steps removed: drops the steps whose preconditions no longer hold,
    /// and inserts the passes that have become due.
    pub fn repair(profile: &'a EngineProfile, steps: impl Iterator<Item = ScriptStep>) -> ScriptBuilder<'a> {
        let mut builder = ScriptBuilder::new(profile);
        for step in steps.skip_while(|step| !matches!(step, ScriptStep::NewGame(_))) {
            if matches!(step, ScriptStep::Play(Move::Place(_))) && !profile.accepts_implied_passes {
                builder.add(ScriptStep::Play(Move::Pass));
            }
            builder.add(step);
        }
        builder
    }

    /// Adds the step if its precondition holds, and returns whether it was added.
    pub fn add(&mut self, step: ScriptStep) -> bool {
        let is_allowed = step.is_allowed(self.profile, &self.game);
        if is_allowed {
            step.apply(&mut self.game);
            self.script.push(step);
        }
        is_allowed
    }

    /// Adds every query that the engine has and that is allowed here.
    pub fn add_queries(&mut self) {
        self.profile.queries().for_each(|query| _ = self.add(ScriptStep::Query(query)));
    }
}
