//! Finds the moves in a typed line, among move numbers, labels and remarks.

use std::borrow::Cow;

use nom::Offset;

use super::guess::{is_connect6_centre, opening_length};
use super::spelling::{CONVINCING, Spelling, read_word};
use super::words::{self, all_words, is_bare, is_filler, narrowed};
use crate::base::Move;
use crate::record::error::{Fault, quote};
use crate::record::prose;
use crate::record::script::Step;
use crate::record::syntax::{is_comment, is_pass};

/// The most words before a game that are taken for names, though they look like moves.
const MOST_LABELS: usize = 3;

#[derive(Default)]
pub struct Line<'a> {
    pub text: Cow<'a, str>,
    pub steps: Vec<Step>,
    /// The move number that it starts with.
    pub number: Option<usize>,
    pub has_reversi_spelling: bool,
    pub other_words: usize,
    /// It comes from a row that says more than is kept.
    pub has_other_cells: bool,
    pub fault: Option<Fault>,
    /// Cells at its start were taken for names, because a Reversi opening follows them.
    pub has_reversi_labels: bool,
}

impl<'a> Line<'a> {
    /// The line's moves, or `None` if it is blank or prose.
    pub fn parse(text: &'a str) -> Option<Line<'a>> {
        if is_bare(text) {
            let line = Line::unlabelled(text, || text.split_ascii_whitespace());
            return line.is_moves().then(|| Line { text: text.into(), ..line });
        }
        let text = narrowed(text);
        let mut line = Line::unlabelled(&text, || words::outside_remarks(&text));
        let unclosed = |hidden: &str| Fault::new(0, format!("the bracket of {} is not closed", quote(hidden)));
        let after_open_bracket = words::after_open_bracket(&text).filter(|hidden| prose::has_cells(hidden));
        if !line.is_moves() {
            // A bracket, `#` or `%` in a name must not hide a game.
            let may_hide_moves = text.contains(['(', '{', '#', '%']) && !is_comment(&text);
            line = may_hide_moves.then(|| Line::unlabelled(&text, || all_words(&text)))?;
            if opening_length(&line.steps) <= CONVINCING {
                line.fault = Some(unclosed(after_open_bracket.filter(|_| line.steps.len() >= 2 && !line.is_wordy())?));
            }
        } else if let Some(hidden) = after_open_bracket {
            line.fault = Some(unclosed(hidden));
        } else if let Some(hidden) = words::after_joined_comment_mark(&text).filter(|hidden| prose::has_cells(hidden)) {
            line.fault = Some(not_a_move(hidden));
        }
        let number = words::outside_remarks(&text).next().and_then(|word| word.parse().ok());
        Some(Line { text, number, ..line })
    }

    /// Every word that looks like a move, however much else there is.
    pub fn among_words(text: &'a str) -> Line<'a> {
        let text = narrowed(text);
        let line = Line::scan(&text, all_words(&text));
        Line { text, ..line }
    }

    /// The line as Connect6 reads it, if that differs: any cell may be a first stone.
    pub fn as_stones(&self) -> Option<Line<'_>> {
        let line = self.has_reversi_labels.then(|| Line::scan(&self.text, words::outside_remarks(&self.text)))?;
        Some(Line { text: Cow::Borrowed(&self.text), ..line })
    }

    /// A line that should have been moves.
    pub fn refused(text: &'a str) -> Line<'a> {
        Line { text: text.into(), fault: Some(not_a_move(text)), ..Line::default() }
    }

    /// A line without moves that would be a slip in a column of them: one word, as short as a move.
    pub fn mistyped_move(text: &'a str) -> Option<Line<'a>> {
        let mut words = words::outside_remarks(text).filter(|word| !is_filler(word));
        words.next().filter(|word| word.len() <= 2 && !is_pass(word) && words.next().is_none()).map(Line::refused)
    }

    /// Whether it holds no more than a move by each side, or a Connect6 turn.
    pub fn is_short(&self) -> bool {
        self.steps.len() <= 2
    }

    /// Whether it is one word of moves in small letters, as Reversi transcripts are written.
    pub fn is_as_written(&self) -> bool {
        self.text.trim_end().bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
            && self.spelling() == Spelling::Small
    }

    /// Whether what comes just before its first move may be left of a mistyped one: a letter, or a number without a dot.
    pub fn follows_debris(&self) -> bool {
        let before = self.steps.first().map_or("", |first| self.text[..first.span.start].trim_end());
        let is_debris = |word: &str| word.chars().count() <= 2 || word.contains(char::is_numeric);
        let is_move_number =
            before.strip_suffix(['.', ')']).is_some_and(|number| number.trim().parse::<usize>().is_ok());
        !is_move_number && all_words(before).next_back().is_some_and(is_debris)
    }

    /// Whether its first three moves are one word.
    pub fn is_run(&self) -> bool {
        self.steps
            .get(..CONVINCING)
            .is_some_and(|steps| steps.windows(2).all(|pair| pair[0].span.end == pair[1].span.start))
    }

    /// Whether it has words, a comment or a result besides the moves.
    pub fn has_other_text(&self) -> bool {
        let after = self.steps.last().map_or("", |last| &self.text[last.span.end..]);
        self.other_words > 0
            || self.has_other_cells
            || after.contains(char::is_alphanumeric)
            || memchr::memchr2(b'(', b'{', self.text.as_bytes()).is_some()
    }

    pub fn is_wordy(&self) -> bool {
        self.other_words >= self.steps.len()
    }

    pub fn spelling(&self) -> Spelling {
        Spelling::of(self.steps.first().map_or("", |step| &self.text[step.span.clone()]))
    }

    fn is_moves(&self) -> bool {
        let has_enough = !self.is_wordy() || self.steps.len() >= 8 || self.fault.is_some() && self.other_words == 1;
        (has_enough || opening_length(&self.steps) >= CONVINCING)
            && self.steps.iter().any(|step| step.played != Move::Pass)
    }

    /// As [`Line::scan`], without the names before the game that look like moves, such as `R1`.
    fn unlabelled<'t, W: Iterator<Item = &'t str>>(text: &'t str, words: impl Fn() -> W) -> Line<'static> {
        let line = Line::scan(text, words());
        let steps = &line.steps;
        let gap = |at: usize| &text[steps[at - 1].span.end..steps[at].span.start];
        let spelling = |at: usize| Spelling::of(&text[steps[at].span.clone()]);
        let starts_game = |&at: &usize| {
            let is_word = |word: &str| word.chars().filter(|letter| letter.is_alphabetic()).count() > 2;
            let has_words = all_words(gap(at)).any(is_word) && !prose::has_cells(gap(at));
            let is_set_off = gap(at).contains(|letter: char| letter == ':' || letter.is_alphabetic());
            // A label that is spelled as the moves are is one of them, and the slip lies before the game.
            let is_move = |label: usize| {
                let is_central = steps[label].played.point().is_some_and(|point| point.column < 8);
                spelling(label) == spelling(at) && (is_central || spelling(at) != Spelling::Capitals)
            };
            if !has_words && (0..at).any(is_move) {
                return false;
            }
            match steps[at].played.point() {
                Some(point) if is_connect6_centre(point) => is_set_off && steps.len() - at >= CONVINCING,
                _ => {
                    opening_length(&steps[at..])
                        >= CONVINCING
                            + usize::from(!is_set_off && steps.get(at + 1).is_some_and(|_| !gap(at + 1).is_empty()))
                }
            }
        };
        let mut starts = (1..steps.len().min(MOST_LABELS + 1)).take_while(|&at| !gap(at).is_empty());
        match starts.find(starts_game).filter(|_| opening_length(steps) < 2) {
            Some(at) => Line {
                has_reversi_labels: !steps[at].played.point().is_some_and(is_connect6_centre),
                ..Line::scan(text, words().skip_while(|word| text.offset(word) < steps[at].span.start))
            },
            None => line,
        }
    }

    /// All but the `text` of a line.
    fn scan<'t>(text: &'t str, words: impl Iterator<Item = &'t str>) -> Line<'static> {
        let mut line = Line { steps: Vec::with_capacity(64), ..Line::default() };
        let (mut stray, mut damaged, mut run) = (None, None, None);
        // The word just before the first move, and the numbers with how many moves precede each.
        let (mut lead, mut numbers) = (None, Vec::new());
        for word in words {
            if is_filler(word) {
                numbers.extend(word.bytes().all(|byte| byte.is_ascii_digit()).then_some((word, line.steps.len())));
                continue;
            }
            let before = line.steps.len();
            let rest = read_word(text, word, &mut line.steps);
            let found = line.steps.len() - before;
            let is_name = found == 1 && rest.is_empty() && run.is_some_and(|run| is_name_after(run, word));
            if rest.is_empty() && !is_name {
                line.has_reversi_spelling |= found > 1 || Spelling::of(word) != Spelling::Capitals;
                damaged = damaged.or(stray.take().map(|(word, _)| word));
                run = (found > CONVINCING).then(|| Spelling::of(word));
            } else if found >= 2 && line.steps[before].played != Move::Pass {
                damaged = damaged.or(Some(rest));
            } else {
                line.steps.truncate(before);
                line.other_words += 1;
                lead = if before == 0 { Some(word) } else { lead };
                damaged = damaged.or(Some(word).filter(|word| word.len() > 4 && prose::check(word).is_err()));
                let is_suspect = !is_name && is_like_a_move(word);
                stray = stray
                    .map(|(first, _)| (first, prose::is_mistyped_moves(first)))
                    .or((before > 0).then_some((word, is_suspect)));
            }
        }
        let is_label = |word: &&str| text[text.offset(word) + word.len()..].starts_with(['.', ')', ':']);
        // The rules may not show that a move has gone missing, as a name or as a move number.
        let is_lost_move = |word: &&str| match opening_length(&line.steps) {
            0 => is_like_a_move(word) && !is_label(word),
            _ => (word.starts_with(char::is_lowercase) || word.len() > 4) && prose::is_mistyped_moves(word),
        };
        let lead = lead.filter(is_lost_move);
        let number = match numbers[..] {
            [(word, before)] if !line.has_reversi_spelling && (1..line.steps.len()).contains(&before) => Some(word),
            _ => None,
        };
        let last = stray.filter(|&(_, is_suspect)| is_suspect).map(|(word, _)| word);
        line.fault = damaged
            .or(last)
            .or(lead.filter(|_| line.steps.len() > 1))
            .or(number.filter(|word| !is_label(word)))
            .map(not_a_move);
        line
    }
}

/// One such word after the moves is more likely a mistyped move than a remark or a name.
fn is_like_a_move(word: &str) -> bool {
    match word.as_bytes() {
        [b'A'..=b'Z', b'a'..=b'z'] => false,
        [_] | [_, _] => true,
        bytes => bytes.len() == 3 && bytes.iter().any(u8::is_ascii_digit) || prose::is_mistyped_moves(word),
    }
}

/// Whether a word such as `3d` or `R1` is spelled too differently to follow a `run` of moves.
fn is_name_after(run: Spelling, word: &str) -> bool {
    match (run, Spelling::of(word)) {
        (Spelling::Small, Spelling::Capitals) => word.as_bytes()[0] > b'H',
        (run, own) => (run == Spelling::RowFirst) != (own == Spelling::RowFirst),
    }
}

fn not_a_move(word: &str) -> Fault {
    Fault::new(0, format!("{} is not a move", quote(word)))
}
