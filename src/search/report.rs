//! The results of a search: scores, principal variations and node counts.

use std::fmt;
use std::time::Duration;

use crate::base::Move;

/// The score of a position for the side to move.
///
/// ```
/// use flipsix::Score;
/// assert_eq!(Score::Centidiscs(-250).to_string(), "-2.50");
/// assert_eq!(Score::WinIn(4).to_string(), "win4");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Score {
    /// Reversi: the final disc difference, in hundredths of a disc.
    Centidiscs(i32),
    /// Connect6: the evaluation, in hundredths of the log-odds of winning.
    Points(i32),
    /// Connect6: a proved win within this many of the mover's turns, this one included.
    WinIn(u32),
    /// Connect6: a loss within this many of the opponent's turns.
    LossIn(u32),
}

impl Score {
    /// The score as one number: discs in Reversi, and points in Connect6, where a forced win or loss is infinite.
    pub fn value(self) -> f64 {
        match self {
            Score::Centidiscs(value) => f64::from(value) / 100.0,
            Score::Points(points) => points.into(),
            Score::WinIn(_) => f64::INFINITY,
            Score::LossIn(_) => f64::NEG_INFINITY,
        }
    }

    /// The value of a Reversi score, in hundredths of a disc. Any Connect6 score gives 0.
    pub(crate) fn centidiscs(self) -> i32 {
        if let Score::Centidiscs(value) = self { value } else { 0 }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match *self {
            Score::Centidiscs(value) if value % 100 == 0 => format!("{:+}", value / 100),
            Score::Centidiscs(value) => format!("{:+.2}", f64::from(value) / 100.0),
            Score::Points(value) => format!("{value:+}"),
            Score::WinIn(turns) => format!("win{turns}"),
            Score::LossIn(turns) => format!("loss{turns}"),
        })
    }
}

/// The alpha-beta window of a Reversi search, in hundredths of a disc. A score of at most `alpha` is only an upper
/// bound, and one of at least `beta` only a lower bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScoreWindow {
    pub alpha: i32,
    pub beta: i32,
}

impl ScoreWindow {
    /// The same window from the opponent's point of view.
    pub fn negated(self) -> ScoreWindow {
        ScoreWindow { alpha: -self.beta, beta: -self.alpha }
    }
}

/// How far a score can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Certainty {
    /// The score comes from the heuristic evaluation.
    Estimate,
    /// The search reached the end of the game, but with selective cut-offs (ProbCut) at this confidence, in percent.
    Selective(u8),
    /// The score is proven.
    Exact,
}

impl fmt::Display for Certainty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Certainty::Estimate => "estimate",
            Certainty::Selective(_) => "selective",
            Certainty::Exact => "exact",
        })
    }
}

/// One candidate turn with its principal variation. A MultiPV search reports several.
///
/// ```
/// # use flipsix::*;
/// let mut game = Game::new(GameKind::Connect6, 19)?;
/// game.play_text("J9")?;
/// let report = Engine::default().think(game.position(), Search::new(Goal::Analyze(1)).depth(2))?;
/// let line = &report.lines[0];
/// assert_eq!(line.turn().len(), 2);
/// assert!(game.position().after(&line.moves).is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// The principal variation from the searched position, passes included. It is never empty.
    pub moves: Vec<Move>,
    /// How many of the first `moves` make up the mover's turn: 1 in Reversi, and 1 or 2 in Connect6.
    pub(crate) turn_length: usize,
    /// The score of this line, for the side to move in the searched position.
    pub score: Score,
    /// How far the score can be trusted.
    pub certainty: Certainty,
    /// Reversi: the plies searched, not counting passes. Connect6: a measure of work, unrelated to the length of the
    /// line. Depth `d` stands for 16 × 4^(`d` − 1) MCTS visits at the root, and any less work reports 1.
    pub depth: u32,
}

impl Line {
    /// What the side to move plays now.
    pub fn turn(&self) -> &[Move] {
        &self.moves[..self.turn_length]
    }
}

/// The result of a search, or of its latest iteration.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// One line for each candidate turn, best first.
    pub lines: Vec<Line>,
    /// The nodes of all threads. In Connect6 a node is a network query, a position of the threat-space search, or a
    /// visit from the root.
    pub nodes: u64,
    /// The time since the search began.
    pub elapsed: Duration,
}

impl Report {
    /// The best line, if there is any.
    pub fn best(&self) -> Option<&Line> {
        self.lines.first()
    }
}
