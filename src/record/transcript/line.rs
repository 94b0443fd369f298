//! Finds the moves in a typed line, among move numbers, labels and remarks.

use std::borrow::Cow;

use nom::Offset;

use super::opening::{is_connect6_centre, opening_length};
use super::spelling::{CellSpelling, PROOF_MOVES, read_word};
use crate::base::Move;
use crate::record::error::{ParseError, quote};
use crate::record::move_list::ParsedMove;
use crate::record::prose;
use crate::record::syntax::{is_comment, is_pass};
use crate::record::words::{self, all_words, is_filler, is_only_cells, normalised};

/// The most words before a game that may be taken for labels although they look like moves, as `R1` does.
const MAX_LABELS: usize = 3;

/// The moves found in one line of text.
#[derive(Default)]
pub struct MoveLine<'a> {
    pub text: Cow<'a, str>,
    pub moves: Vec<ParsedMove>,
    /// The number that the line starts with, which is usually a move number.
    pub number: Option<usize>,
    /// Whether some move is not written in Connect6's style, which is in capitals with gaps, as in `J9 K8`.
    pub has_reversi_spelling: bool,
    /// How many words are neither moves nor fillers such as move numbers.
    pub other_words: usize,
    /// The line comes from a table's row with further cells, which are not kept.
    pub has_other_cells: bool,
    pub error: Option<ParseError>,
    /// Whether leading words that look like moves, such as `R1`, were skipped as labels before a Reversi opening.
    pub has_reversi_labels: bool,
}

impl<'a> MoveLine<'a> {
    /// The line's moves, or `None` if it is blank or prose.
    pub fn parse(text: &'a str) -> Option<MoveLine<'a>> {
        if is_only_cells(text) {
            let line = MoveLine::unlabelled(text, || text.split_ascii_whitespace());
            return line.is_moves().then(|| MoveLine { text: text.into(), ..line });
        }
        let text = normalised(text);
        let mut line = MoveLine::unlabelled(&text, || words::outside_remarks(&text));
        let unclosed = |hidden: &str| ParseError::new(0, format!("the bracket of {} is not closed", quote(hidden)));
        let after_open_bracket = words::after_open_bracket(&text).filter(|hidden| prose::has_cells(hidden));
        if !line.is_moves() {
            // Try again with the bracketed and commented words included, since a `(`, `#` or `%` in a name, as in `50%
            // club f5d6c3d3`, must not hide the game after it.
            let may_hide_moves = text.contains(['(', '{', '#', '%']) && !is_comment(&text);
            line = may_hide_moves.then(|| MoveLine::unlabelled(&text, || all_words(&text)))?;
            if opening_length(&line.moves) <= PROOF_MOVES {
                line.error =
                    Some(unclosed(after_open_bracket.filter(|_| line.moves.len() >= 2 && !line.is_mostly_words())?));
            }
        } else if let Some(hidden) = after_open_bracket {
            line.error = Some(unclosed(hidden));
        } else if let Some(hidden) = words::after_joined_comment_mark(&text).filter(|hidden| prose::has_cells(hidden)) {
            line.error = Some(not_a_move(hidden));
        }
        let number = words::outside_remarks(&text).next().and_then(|word| word.parse().ok());
        Some(MoveLine { text, number, ..line })
    }

    /// Every word that looks like a move, however much else there is.
    pub fn among_words(text: &'a str) -> MoveLine<'a> {
        let text = normalised(text);
        let line = MoveLine::scan(&text, all_words(&text));
        MoveLine { text, ..line }
    }

    /// The line parsed again for Connect6, where any cell may be the first stone, so that leading words such as `R1`
    /// are moves rather than labels. `None` if no such words were skipped.
    pub fn as_stones(&self) -> Option<MoveLine<'_>> {
        let line = self.has_reversi_labels.then(|| MoveLine::scan(&self.text, words::outside_remarks(&self.text)))?;
        Some(MoveLine { text: Cow::Borrowed(&self.text), ..line })
    }

    /// A line that carries the error that `text` is not a move.
    pub fn not_moves(text: &'a str) -> MoveLine<'a> {
        MoveLine { text: text.into(), error: Some(not_a_move(text)), ..MoveLine::default() }
    }

    /// An error line if `text` is one word of at most two bytes, which in a column of moves must be a mistyped move.
    pub fn mistyped_move(text: &'a str) -> Option<MoveLine<'a>> {
        let mut words = words::outside_remarks(text).filter(|word| !is_filler(word));
        words.next().filter(|word| word.len() <= 2 && !is_pass(word) && words.next().is_none()).map(MoveLine::not_moves)
    }

    /// Whether the line has at most two moves: one by each side, or one Connect6 turn.
    pub fn is_short(&self) -> bool {
        self.moves.len() <= 2
    }

    /// Whether the line is one word of moves in lower case, as flipsix writes Reversi transcripts.
    pub fn is_canonical(&self) -> bool {
        self.text.trim_end().bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
            && self.spelling() == CellSpelling::LowerCase
    }

    /// Whether the word before the first move may be a fragment of a mistyped move: it has a digit or at most two
    /// characters, and is not a move number.
    pub fn follows_leftover(&self) -> bool {
        let before = self.moves.first().map_or("", |first| self.text[..first.span.start].trim_end());
        let is_leftover = |word: &str| word.chars().count() <= 2 || word.contains(char::is_numeric);
        let is_move_number =
            before.strip_suffix(['.', ')']).is_some_and(|number| number.trim().parse::<usize>().is_ok());
        !is_move_number && all_words(before).next_back().is_some_and(is_leftover)
    }

    /// Whether the first three moves are run together, with no gaps.
    pub fn is_run(&self) -> bool {
        self.moves
            .get(..PROOF_MOVES)
            .is_some_and(|moves| moves.windows(2).all(|pair| pair[0].span.end == pair[1].span.start))
    }

    /// Whether the line has words, a comment or a result besides its moves.
    pub fn has_other_text(&self) -> bool {
        let after = self.moves.last().map_or("", |last| &self.text[last.span.end..]);
        self.other_words > 0
            || self.has_other_cells
            || after.contains(char::is_alphanumeric)
            || memchr::memchr2(b'(', b'{', self.text.as_bytes()).is_some()
    }

    pub fn is_mostly_words(&self) -> bool {
        self.other_words >= self.moves.len()
    }

    pub fn spelling(&self) -> CellSpelling {
        CellSpelling::of(self.moves.first().map_or("", |parsed| &self.text[parsed.span.clone()]))
    }

    /// Whether the line is a list of moves, rather than prose that mentions some.
    fn is_moves(&self) -> bool {
        let has_enough =
            !self.is_mostly_words() || self.moves.len() >= 8 || self.error.is_some() && self.other_words == 1;
        (has_enough || opening_length(&self.moves) >= PROOF_MOVES)
            && self.moves.iter().any(|parsed| parsed.played != Move::Pass)
    }

    /// As [`MoveLine::scan`], without the names before the game that look like moves, such as `R1`.
    fn unlabelled<'t, W: Iterator<Item = &'t str>>(text: &'t str, words: impl Fn() -> W) -> MoveLine<'static> {
        let line = MoveLine::scan(text, words());
        let moves = &line.moves;
        let gap = |at: usize| &text[moves[at - 1].span.end..moves[at].span.start];
        let spelling = |at: usize| CellSpelling::of(&text[moves[at].span.clone()]);
        let starts_game = |&at: &usize| {
            let is_word = |word: &str| word.chars().filter(|letter| letter.is_alphabetic()).count() > 2;
            let has_words = all_words(gap(at)).any(is_word) && !prose::has_cells(gap(at));
            let is_set_off = gap(at).contains(|letter: char| letter == ':' || letter.is_alphabetic());
            // A cell before `at` that is spelled like the moves is a mistyped first move, not a label, unless words
            // come between. In capitals this holds only for columns A to H, so that `R1` can still be a label.
            let is_move = |label: usize| {
                let is_central = moves[label].played.point().is_some_and(|point| point.column < 8);
                spelling(label) == spelling(at) && (is_central || spelling(at) != CellSpelling::UpperCase)
            };
            if !has_words && (0..at).any(is_move) {
                return false;
            }
            match moves[at].played.point() {
                Some(point) if is_connect6_centre(point) => is_set_off && moves.len() - at >= PROOF_MOVES,
                _ => {
                    opening_length(&moves[at..])
                        >= PROOF_MOVES
                            + usize::from(!is_set_off && moves.get(at + 1).is_some_and(|_| !gap(at + 1).is_empty()))
                }
            }
        };
        let mut starts = (1..moves.len().min(MAX_LABELS + 1)).take_while(|&at| !gap(at).is_empty());
        match starts.find(starts_game).filter(|_| opening_length(moves) < 2) {
            Some(at) => MoveLine {
                has_reversi_labels: !moves[at].played.point().is_some_and(is_connect6_centre),
                ..MoveLine::scan(text, words().skip_while(|word| text.offset(word) < moves[at].span.start))
            },
            None => line,
        }
    }

    /// Finds the moves and any typo among `words`, which are slices of `text`. The caller fills in the `text` field.
    fn scan<'t>(text: &'t str, words: impl Iterator<Item = &'t str>) -> MoveLine<'static> {
        let mut line = MoveLine { moves: Vec::with_capacity(64), ..MoveLine::default() };
        // `stray`: the first word since the last move that is no move, and whether it looks like a mistyped one.
        // `damaged`: the first word that is surely a typo. `run`: the spelling of the latest word of moves, if it had
        // more than three.
        let (mut stray, mut damaged, mut run) = (None, None, None);
        // `lead`: the word just before the first move. `numbers`: each number, with how many moves precede it.
        let (mut lead, mut numbers) = (None, Vec::new());
        for word in words {
            if is_filler(word) {
                numbers.extend(word.bytes().all(|byte| byte.is_ascii_digit()).then_some((word, line.moves.len())));
                continue;
            }
            let before = line.moves.len();
            let rest = read_word(text, word, &mut line.moves);
            let found = line.moves.len() - before;
            let is_name = found == 1 && rest.is_empty() && run.is_some_and(|run| is_name_after(run, word));
            if rest.is_empty() && !is_name {
                line.has_reversi_spelling |= found > 1 || CellSpelling::of(word) != CellSpelling::UpperCase;
                damaged = damaged.or(stray.take().map(|(word, _)| word));
                run = (found > PROOF_MOVES).then(|| CellSpelling::of(word));
            } else if found >= 2 && line.moves[before].played != Move::Pass {
                damaged = damaged.or(Some(rest));
            } else {
                line.moves.truncate(before);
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
        // Test whether the word before the first move is a mistyped move. It could pass for a name or a move number,
        // and the remaining moves could still be legal.
        let is_lost_move = |word: &&str| match opening_length(&line.moves) {
            0 => is_like_a_move(word) && !is_label(word),
            _ => (word.starts_with(char::is_lowercase) || word.len() > 4) && prose::is_mistyped_moves(word),
        };
        let lead = lead.filter(is_lost_move);
        let number = match numbers[..] {
            [(word, before)] if !line.has_reversi_spelling && (1..line.moves.len()).contains(&before) => Some(word),
            _ => None,
        };
        let last = stray.filter(|&(_, is_suspect)| is_suspect).map(|(word, _)| word);
        line.error = damaged
            .or(last)
            .or(lead.filter(|_| line.moves.len() > 1))
            .or(number.filter(|word| !is_label(word)))
            .map(not_a_move);
        line
    }
}

/// Whether `word` is short enough, or close enough to a cell's name, to be a mistyped move rather than a name.
fn is_like_a_move(word: &str) -> bool {
    match word.as_bytes() {
        [b'A'..=b'Z', b'a'..=b'z'] => false,
        [_] | [_, _] => true,
        bytes => bytes.len() == 3 && bytes.iter().any(u8::is_ascii_digit) || prose::is_mistyped_moves(word),
    }
}

/// Whether `word` is a name rather than a move, given the spelling `run` of the moves before it: `3d` and `R1` are
/// names after `f5d6c3d3`.
fn is_name_after(run: CellSpelling, word: &str) -> bool {
    match (run, CellSpelling::of(word)) {
        (CellSpelling::LowerCase, CellSpelling::UpperCase) => word.as_bytes()[0] > b'H',
        (run, own) => (run == CellSpelling::RowFirst) != (own == CellSpelling::RowFirst),
    }
}

fn not_a_move(word: &str) -> ParseError {
    ParseError::new(0, format!("{} is not a move", quote(word)))
}
