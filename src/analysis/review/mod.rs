//! What each move of a game lost, and what that adds up to: mistakes, forced wins and the turning point.

mod evaluation;
mod reviewer;
mod tally;
#[cfg(test)]
mod tests;
mod theory;
mod turn;

pub use evaluation::Evaluation;
pub use reviewer::{Effort, Reviewer};
pub use tally::Tally;
pub use theory::{Theory, prescribed_moves};
pub use turn::{Mark, Turn};

use super::opening_name;
use crate::base::{Colour, GameKind};
use crate::record::{Field, Record};

pub struct Review<'a> {
    pub record: &'a Record,
    /// The game's number in its file.
    pub number: usize,
    pub turns: Vec<Turn>,
    /// The number of the last move that changed who was clearly ahead, or else that allowed a forced win.
    pub turning_point: Option<usize>,
}

impl<'a> Review<'a> {
    pub fn new(record: &'a Record, number: usize, turns: Vec<Turn>) -> Review<'a> {
        let turning = turns.iter().rfind(|turn| turn.better.is_some() && turn.score.standing() < turn.best.standing());
        let turning = turning.or_else(|| turns.iter().rfind(|turn| turn.allowed_win()));
        Review { record, number, turning_point: turning.map(|turn| turn.number), turns }
    }

    pub fn kind(&self) -> GameKind {
        self.record.game.kind()
    }

    pub fn title(&self) -> String {
        self.record.info.players().unwrap_or_else(|| format!("Game {}", self.number))
    }

    /// The game, its opening, the occasion and the result.
    pub fn facts(&self) -> Vec<String> {
        let (size, info) = (self.record.game.size(), &self.record.info);
        let game = format!("{} {size}×{size}", self.kind().title());
        let opening = opening_name(&self.record.game).map(|name| format!("{name} opening"));
        let occasion = [Field::Event, Field::Site, Field::Date].into_iter().filter_map(|field| info.get(field));
        [game].into_iter().chain(opening).chain(occasion.map(str::to_owned)).chain([self.record.state()]).collect()
    }

    pub fn remarks(&self, turn: &Turn) -> Vec<&'static str> {
        let events = [
            (turn.missed_win(), "misses a forced win"),
            (turn.allowed_win(), "allows a forced win"),
            (self.turning_point == Some(turn.number), "turning point"),
        ];
        let events = events.into_iter().filter_map(|(happened, remark)| happened.then_some(remark));
        turn.mark().map(Mark::name).into_iter().chain(events).collect()
    }

    /// One turn in a sentence or three.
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

    pub fn tally(&self, colour: Colour) -> Tally {
        let mut tally = Tally::default();
        self.turns.iter().filter(|turn| turn.colour == colour && turn.is_chosen()).for_each(|turn| tally.add(turn));
        tally
    }

    /// The number of the first move from which every score is exact.
    pub fn exact_from(&self) -> Option<usize> {
        self.turns.iter().rev().take_while(|turn| turn.is_exact()).last().map(|turn| turn.number)
    }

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

    /// A line for each side, then the turning point and how far the scores are exact.
    pub fn summary(&self) -> Vec<String> {
        let side = |colour: Colour| {
            let Tally { loss, moves, best_moves, inaccuracies, mistakes, blunders } = self.tally(colour);
            format!(
                "{} lost {loss:.1} {}. Best moves: {best_moves} of {moves}, inaccuracies: {inaccuracies}, \
                 mistakes: {mistakes}, blunders: {blunders}.",
                colour.title(),
                Tally::unit(self.kind())
            )
        };
        let exact = self.exact_from().map(|number| format!("Scores are exact from move {number}."));
        Colour::BOTH.map(side).into_iter().chain([self.turning_point_text()]).chain(exact).collect()
    }
}
