//! One game, and what a file says about it.

use std::collections::BTreeMap;

use super::comment::{add_paragraph, is_blank};
use super::error::quote;
use super::info::is_placeholder;
use super::markup::Markup;
use super::move_tree::Variations;
use super::{Field, GameInfo, Loss, Losses, Verdict};
use crate::base::{Colour, Move};
use crate::game::{Game, Position};

/// A game with its players, result and comments. One that was read from SGF keeps its variations and marks too.
///
/// ```
/// use flipsix::record::{Field, Format, Record};
/// use flipsix::{Game, GameKind, Move};
///
/// let mut game = Game::new(GameKind::Reversi, 8)?;
/// game.play(Move::parse(GameKind::Reversi, "f5")?)?;
/// let mut record = Record::new(game);
/// record.set(Field::Black, "Ann");
/// assert!(record.to_text(Format::Pgn)?.0.contains("[Black \"Ann\"]"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub(crate) game: Game,
    pub(crate) info: GameInfo,
    /// Comments, keyed by the number of moves before each, passes included.
    pub(crate) comments: BTreeMap<usize, String>,
    /// The marks on the main line's positions, keyed as `comments` are. No entry is empty.
    pub(super) marks: BTreeMap<usize, Markup>,
    /// The answer that a problem file gives for the final position.
    pub(crate) expected: Option<ExpectedAnswer>,
    /// The parts of the file that the reader could not keep.
    pub(crate) dropped: Losses,
    /// The length of the preset opening: how many of the first discs or stones the players did not choose.
    pub(crate) prescribed: usize,
    pub(super) variations: Variations,
    /// Warnings for the user about what the reader had to guess.
    pub(super) notes: Vec<String>,
}

/// The stored answer to a problem.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ExpectedAnswer {
    /// Reversi: the final disc difference for the side to move, after each of these moves.
    Scores(Vec<(Move, i32)>),
    /// Connect6: the side to move has a forced win.
    Win,
}

impl Record {
    /// A record of `game` and nothing else.
    pub fn new(game: Game) -> Record {
        Record {
            game,
            info: GameInfo::default(),
            comments: BTreeMap::new(),
            marks: BTreeMap::new(),
            expected: None,
            dropped: Losses::default(),
            prescribed: 0,
            variations: Default::default(),
            notes: Vec::new(),
        }
    }

    /// The main line, with its start position.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What the record says for `field`, on one line and without control characters.
    ///
    /// ```
    /// use flipsix::record::{self, Field};
    ///
    /// let record = record::parse("f5d6c3\nBlack: Ann\nDate: 2025/3/1")?;
    /// assert_eq!(record.get(Field::Date), Some("2025-03-01"));
    /// assert_eq!(record.get(Field::White), None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn get(&self, field: Field) -> Option<&str> {
        self.info.get(field)
    }

    /// The names of the players that are known, Black's first.
    pub fn player_names(&self) -> impl Iterator<Item = &str> {
        Colour::BOTH.into_iter().filter_map(|colour| self.get(Field::player(colour)))
    }

    /// Sets a field. Text that says nothing, such as `?` or none at all, clears it.
    pub fn set(&mut self, field: Field, text: &str) {
        self.info.clear(field);
        self.info.set(field, text);
    }

    /// The comment after `plies` moves, passes included. The comment after 0 moves is about the whole game.
    ///
    /// ```
    /// let mut record = flipsix::record::parse("(;GM[2];B[f5]C[The usual start.];W[d6])")?;
    /// record.add_comment(2, "The perpendicular opening.");
    /// assert_eq!(record.comment(1), Some("The usual start."));
    /// assert_eq!(record.comment(2), Some("The perpendicular opening."));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn comment(&self, plies: usize) -> Option<&str> {
        self.comments.get(&plies).map(String::as_str)
    }

    /// What the reader had to guess. Show these to the user.
    ///
    /// ```
    /// let record = flipsix::record::parse("-----OX--XO-----")?;
    /// assert_eq!(record.notes(), ["no side to move is given; by the number of discs it is Black"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// A copy of this record for `game`, which is the record's game with moves added or taken back. Comments on moves
    /// that are gone are dropped, and the stored result is kept only if the moves are the same.
    ///
    /// ```
    /// use flipsix::record::{self, Field};
    ///
    /// let record = record::parse("(;GM[2]PB[Ann]RE[B+R];B[f5];W[d6])")?;
    /// let mut game = record.game().clone();
    /// game.undo();
    /// let shorter = record.with_game(&game);
    /// assert_eq!((shorter.get(Field::Black), shorter.verdict()), (Some("Ann"), None));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_game(&self, game: &Game) -> Record {
        if game.start() != self.game.start() {
            return Record::new(game.clone());
        }
        let (old, new) = (self.game.history(), game.history());
        let shared = old.iter().zip(new).take_while(|(old, new)| old.played == new.played).count();
        let mut record = Record { game: game.clone(), ..self.clone() };
        record.comments.retain(|&plies, _| plies <= shared);
        record.marks.retain(|&plies, _| plies <= shared);
        record.prescribed = self.prescribed.min(new[..shared].iter().filter(|ply| ply.played != Move::Pass).count());
        if shared != old.len().max(new.len()) {
            record.info.verdict = None;
            record.expected = None;
        }
        record
    }

    /// Adds a paragraph to the comment after `plies` moves, or after the last if the game has fewer.
    pub fn add_comment(&mut self, plies: usize, text: &str) {
        if text.contains(|letter: char| !is_blank(letter)) {
            add_paragraph(self.comments.entry(plies.min(self.game.history().len())).or_default(), text);
        }
    }

    /// The stored result, completed from the board where the game was played out.
    ///
    /// ```
    /// use flipsix::record::{self, Ending, Verdict};
    /// use flipsix::{Colour, Outcome};
    ///
    /// let played_out = record::parse("e6f4e3f6g5d6e7f5c5")?.verdict().unwrap();
    /// assert_eq!((played_out.outcome, played_out.margin), (Outcome::Win(Colour::Black), Some(64.0)));
    ///
    /// let mut record = record::parse("f5d6")?;
    /// record.set_verdict(Some(Verdict::lost_by(Colour::Black, Ending::Time)));
    /// assert_eq!(record.verdict().unwrap().to_string(), "White wins on time");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn verdict(&self) -> Option<Verdict> {
        match (self.info.verdict, Verdict::of(self.game.position())) {
            (Some(stored), Some(played)) if stored == Verdict::plain(played.outcome) => Some(played),
            (stored, played) => stored.or(played),
        }
    }

    /// Stores a result, such as a resignation. With `None`, the final position decides.
    pub fn set_verdict(&mut self, verdict: Option<Verdict>) {
        self.info.verdict = verdict;
    }

    /// Parses and stores a result, or adds a note if it is not understood. Set the players first, since a result may
    /// name the winner.
    pub(super) fn read_result(&mut self, written: &str) {
        const NO_RESULT: [&str; 7] = ["void", "unknown", "unfinished", "ongoing", "none", "null", "n/a"];
        let written = written.trim();
        if written.is_empty() {
            return;
        }
        match Verdict::read(written, Colour::BOTH.map(|side| self.info.get(Field::player(side)))) {
            Some(verdict) => {
                self.info.verdict = Some(verdict);
                let may_be_a_win = written.eq_ignore_ascii_case("w");
                self.notes.extend(
                    may_be_a_win.then(|| "the result W was read as White, not as a win for one player".to_owned()),
                );
            }
            // Ignore a placeholder such as `?` or `0-0`. A lone `0` is reported as not understood instead, since it
            // means a draw to some people and a loss to others.
            None if written != "0" && is_placeholder(written) && !written.contains('+') => {}
            None if NO_RESULT.iter().any(|word| word.eq_ignore_ascii_case(written)) => {}
            None => {
                self.dropped.add(Loss::Result);
                self.notes.push(format!(
                    "the result {} is not understood; write it as 40-24, 1-0 or Black wins",
                    quote(written)
                ));
            }
        }
    }

    /// The result in words or, for an unfinished game, the side to move.
    pub(crate) fn status_text(&self) -> String {
        let to_move = || format!("{} to move", self.game.position().side().title());
        self.verdict().map_or_else(to_move, |verdict| verdict.to_string())
    }

    pub(super) fn has_custom_start(&self) -> bool {
        Position::new(self.game.kind(), self.game.size()).as_ref() != Ok(self.game.start())
    }
}
