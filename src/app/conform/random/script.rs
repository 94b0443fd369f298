//! A random game as steps that do not depend on the engine's answers, so that they can be cut down and run again.

use super::looks::Look;
use super::profile::Profile;
use crate::base::{GameKind, Move, Point};
use crate::game::{Game, Position};
use crate::protocol::Dialect;

/// With more empty cells, an engine may think at length even about its only move.
const EMPTIES_TO_GENERATE: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A game of this size.
    New(usize),
    /// A forced pass before it may be left out.
    Play(Move),
    /// It must be refused, and change nothing.
    Try(Illegal),
    /// `genmove`, where there is only one move.
    Generate,
    Undo,
    Look(Look),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Illegal {
    Move(Move),
    /// By the side that is not to move.
    OutOfTurn(Point),
    /// Just off the board.
    Stray {
        column: u8,
        row: i8,
    },
}

impl Illegal {
    /// The moves that the side that is not to move would have, and then the mover's own.
    pub fn out_of_turn(position: &Position) -> Vec<Illegal> {
        let cells: Vec<_> = Point::all(position.size()).map(|point| position.cell(point)).collect();
        let theirs = Position::from_cells(position.kind(), position.size(), &cells, position.side().opponent());
        theirs
            .iter()
            .chain([position])
            .flat_map(Position::legal_moves)
            .filter_map(Move::point)
            .map(Illegal::OutOfTurn)
            .collect()
    }

    /// The rule that it breaks, to follow the move's name; `None` if it is legal.
    pub fn fault(self, game: &Game) -> Option<String> {
        let mut position = *game.position();
        match self {
            Illegal::Move(played) => position.play(played).err().map(|error| error.to_string()),
            Illegal::OutOfTurn(_) => game.turn().map(|mover| format!("is out of turn, as {mover} is to move")),
            Illegal::Stray { column, row } => {
                let is_on_board = u8::try_from(row).is_ok_and(|row| Point::new(column, row).is_on_board(game.size()));
                (!is_on_board).then(|| "is off the board".to_owned())
            }
        }
    }

    pub fn spell(self, profile: &Profile, position: &Position) -> String {
        let spelling = profile.spelling(position);
        let (column, row) = match self {
            Illegal::Move(played) => return spelling.format(played),
            Illegal::OutOfTurn(point) => return spelling.format(Move::Place(point)),
            Illegal::Stray { column, row } => (column, i32::from(row)),
        };
        match (profile.dialect, position.kind()) {
            (Dialect::Native, GameKind::Reversi) => format!("{}{}", row + 1, char::from(b'a' + column)),
            (Dialect::Native, GameKind::Connect6) => format!("{}{row}", char::from(b'A' + column)),
            (_, GameKind::Reversi) => format!("{}{}", spelling.column_name(column), row + 1),
            (_, GameKind::Connect6) => format!("{}{}", spelling.column_name(column), position.size() as i32 - row),
        }
    }
}

impl Step {
    /// Whether it leaves the game as it is.
    pub fn is_check(self) -> bool {
        matches!(self, Step::Try(_) | Step::Look(_))
    }

    /// Whether the rules leave only one right answer to it here.
    ///
    /// Some engines take a forced pass as soon as it is due, and some when the next move comes. So
    /// little is asked between the two.
    pub fn fits(self, profile: &Profile, game: &Game) -> bool {
        let position = game.position();
        let must_pass = position.must_pass();
        match self {
            Step::New(_) => true,
            Step::Play(Move::Pass) => must_pass && profile.takes_written_passes,
            Step::Play(played) if must_pass => {
                profile.takes_implied_passes && position.after(&[Move::Pass, played]).is_some()
            }
            Step::Play(played) => position.after(&[played]).is_some(),
            // GTP's tools end a game with two passes, and make the colours alternate with them.
            Step::Try(Illegal::Move(Move::Pass))
                if !profile.is_native() && (game.outcome().is_some() || game.kind() == GameKind::Connect6) =>
            {
                false
            }
            Step::Try(Illegal::OutOfTurn(_)) if !profile.keeps_turns => false,
            Step::Try(illegal) => !must_pass && illegal.fault(game).is_some(),
            Step::Generate if !profile.lists("genmove") => false,
            Step::Generate if must_pass => profile.takes_written_passes,
            Step::Generate => position.empties() <= EMPTIES_TO_GENERATE && game.legal_moves().len() == 1,
            Step::Undo => {
                let is_near_pass = must_pass || game.moves().rev().take(2).any(|played| played == Move::Pass);
                profile.lists("undo") && !game.history().is_empty() && !is_near_pass
            }
            Step::Look(look) => look.fits(profile, game),
        }
    }

    /// Takes a step that fits.
    pub fn apply(self, game: &mut Game) {
        let taken = match self {
            Step::New(size) => Game::new(game.kind(), size).map(|new| *game = new),
            Step::Play(played) => game.play(played),
            Step::Generate => game.play(game.legal_moves()[0]),
            Step::Undo => {
                game.undo();
                return;
            }
            Step::Try(_) | Step::Look(_) => return,
        };
        taken.expect("the step fits");
    }

    pub fn commands(self, profile: &Profile, game: &Game) -> Vec<String> {
        let position = game.position();
        let (side, spelling) = (position.side(), profile.spelling(position));
        vec![match self {
            Step::New(size) => return profile.new_game(size),
            Step::Play(played) => {
                let mover = if position.must_pass() && played != Move::Pass { side.opponent() } else { side };
                format!("{} {}", profile.with_colour("play", mover), spelling.format(played))
            }
            Step::Try(illegal @ Illegal::OutOfTurn(_)) => {
                format!("play {} {}", side.opponent(), illegal.spell(profile, position))
            }
            Step::Try(illegal) => format!("{} {}", profile.with_colour("play", side), illegal.spell(profile, position)),
            Step::Generate => profile.with_colour("genmove", side),
            Step::Undo => "undo".to_owned(),
            Step::Look(look) => look.command().to_owned(),
        }]
    }
}

/// What there is before a script's first step, which starts a game.
pub fn blank(kind: GameKind) -> Game {
    Game::new(kind, kind.default_size()).expect("a game is played on its usual size")
}

/// A script that is being written, with the game at its end.
pub struct Draft<'a> {
    profile: &'a Profile,
    pub game: Game,
    pub script: Vec<Step>,
}

impl<'a> Draft<'a> {
    pub fn new(profile: &'a Profile) -> Draft<'a> {
        Draft { profile, game: blank(profile.kind), script: Vec::new() }
    }

    /// A sound script from what is left of one: the steps that still fit, with the passes that are now due.
    pub fn mend(profile: &'a Profile, steps: impl Iterator<Item = Step>) -> Draft<'a> {
        let mut draft = Draft::new(profile);
        for step in steps.skip_while(|step| !matches!(step, Step::New(_))) {
            if matches!(step, Step::Play(Move::Place(_))) && !profile.takes_implied_passes {
                draft.add(Step::Play(Move::Pass));
            }
            draft.add(step);
        }
        draft
    }

    /// Adds the step if it fits, and tells whether it does.
    pub fn add(&mut self, step: Step) -> bool {
        let fits = step.fits(self.profile, &self.game);
        if fits {
            step.apply(&mut self.game);
            self.script.push(step);
        }
        fits
    }

    pub fn look(&mut self) {
        self.profile.looks().for_each(|look| _ = self.add(Step::Look(look)));
    }
}
