//! A reviewed game, and its findings in words.

use super::player_stats::PlayerStats;
use super::turn::{Mark, Theory, Turn};
use crate::analysis::openings::opening_name;
use crate::base::{Colour, GameKind};
use crate::notation::Coordinates;
use crate::record::{Field, Record};

/// A game with a judgement of each turn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Review<'a> {
    /// The game.
    pub record: &'a Record,
    /// The game's number in its file.
    pub number: usize,
    /// The turns in order.
    pub turns: Vec<Turn>,
    /// The number of the last move that gave up a clear lead or fell clearly behind, or else of the last that allowed a
    /// forced win.
    pub turning_point: Option<usize>,
}

impl<'a> Review<'a> {
    /// Finds the turning point among the `turns` of game `number` of a file.
    pub fn new(record: &'a Record, number: usize, turns: Vec<Turn>) -> Review<'a> {
        let turning =
            turns.iter().rfind(|turn| turn.better.is_some() && turn.score.advantage() < turn.best.advantage());
        let turning = turning.or_else(|| turns.iter().rfind(|turn| turn.allowed_win()));
        Review { record, number, turning_point: turning.map(|turn| turn.number), turns }
    }

    /// The same review, with its cells named in `coordinates`.
    pub(crate) fn in_coordinates(self, coordinates: Coordinates) -> Review<'a> {
        Review { turns: self.turns.into_iter().map(|turn| turn.in_coordinates(coordinates)).collect(), ..self }
    }

    /// Which game was played.
    pub fn kind(&self) -> GameKind {
        self.record.game.kind()
    }

    /// The players, or else the game's number.
    pub fn title(&self) -> String {
        self.record.info.players().unwrap_or_else(|| format!("Game {}", self.number))
    }

    /// Phrases for a heading: the game and size, the opening, the event, site and date, and the result.
    pub fn facts(&self) -> Vec<String> {
        let (size, info) = (self.record.game.size(), &self.record.info);
        let game = format!("{} {size}×{size}", self.kind().title());
        let opening = opening_name(&self.record.game).map(|name| format!("{name} opening"));
        let occasion = [Field::Event, Field::Site, Field::Date].into_iter().filter_map(|field| info.get(field));
        [game]
            .into_iter()
            .chain(opening)
            .chain(occasion.map(str::to_owned))
            .chain([self.record.status_text()])
            .collect()
    }

    /// The turn's mark, and whether it misses or allows a forced win or is the turning point.
    pub fn remarks(&self, turn: &Turn) -> Vec<&'static str> {
        let events = [
            (turn.missed_win(), "misses a forced win"),
            (turn.allowed_win(), "allows a forced win"),
            (self.turning_point == Some(turn.number), "turning point"),
        ];
        let events = events.into_iter().filter_map(|(happened, remark)| happened.then_some(remark));
        turn.mark().map(Mark::name).into_iter().chain(events).collect()
    }

    /// A turn in words: its score, the better move, and the remarks.
    pub fn describe(&self, turn: &Turn) -> String {
        let mut text = format!("{} plays {}: {}.", turn.colour.title(), turn.name(&turn.played), turn.score);
        if let Some(line) = turn.better.as_ref().filter(|_| !turn.loss_text().is_empty()) {
            text += &format!(" Best is {}: {}.", turn.name(line.turn()), turn.best);
        }
        text += match turn.theory {
            Some(Theory::Book) => " A book move.",
            Some(Theory::Prescribed) => " Prescribed.",
            None => "",
        };
        let remarks = self.remarks(turn).join(", ");
        if let Some((first, rest)) = remarks.split_at_checked(1) {
            text += &format!(" {}{rest}.", first.to_ascii_uppercase());
        }
        text
    }

    /// One side's totals, without prescribed moves.
    pub fn stats(&self, colour: Colour) -> PlayerStats {
        let mut stats = PlayerStats::default();
        self.turns.iter().filter(|turn| turn.colour == colour && turn.is_chosen()).for_each(|turn| stats.add(turn));
        stats
    }

    /// The number of the first move from which every score is exact.
    pub fn exact_from(&self) -> Option<usize> {
        self.turns.iter().rev().take_while(|turn| turn.is_exact()).last().map(|turn| turn.number)
    }

    /// The turning point in a sentence.
    pub fn turning_point_text(&self) -> String {
        match self.turns.iter().find(|turn| self.turning_point == Some(turn.number)) {
            Some(turn) => format!(
                "Turning point: move {}, where {} played {} ({}) instead of {} ({}).",
                turn.number,
                turn.colour.title(),
                turn.name(&turn.played),
                turn.score,
                turn.name(turn.best_moves()),
                turn.best
            ),
            None => "No move changed who was ahead.".to_owned(),
        }
    }

    /// A line for each side, then the turning point and the move from which the scores are exact.
    pub fn summary(&self) -> Vec<String> {
        let side = |colour: Colour| {
            let PlayerStats { loss, moves, best_moves, inaccuracies, mistakes, blunders } = self.stats(colour);
            format!(
                "{} lost {loss:.1} {}. Best moves: {best_moves} of {moves}, inaccuracies: {inaccuracies}, \
                 mistakes: {mistakes}, blunders: {blunders}.",
                colour.title(),
                PlayerStats::unit(self.kind())
            )
        };
        let exact = self.exact_from().map(|number| format!("Scores are exact from move {number}."));
        Colour::BOTH.map(side).into_iter().chain([self.turning_point_text()]).chain(exact).collect()
    }
}
