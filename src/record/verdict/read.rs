//! Parses results for every format, as programs write them and people type them.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{digit1, one_of};
use nom::combinator::{not, opt, recognize, value};
use nom::sequence::terminated;

use super::{Ending, Verdict};
use crate::base::{Colour, Outcome};
use crate::record::syntax::{ParseResult, to_half_width};

/// What may stand between Black's score and White's.
pub const SEPARATORS: &str = "-–—−‐:";
/// Two scores that add up to at most this are match points, as in `1-0`, rather than disc counts.
const MAX_POINTS: f64 = 3.0;
/// The cells of the largest board.
const MAX_DISCS: f64 = 676.0;
/// A longer text is not parsed as a result.
const MAX_BYTES: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum ResultToken {
    Side(Colour),
    Score(f64),
    Separator,
    Wins,
    Loses,
    Draw,
    /// `+`, `by` or `on`, after which comes how the side won.
    By,
    Ending(Ending),
}

/// The tokens for a lower-case word: none for a filler, and `None` for a word that results do not have.
fn meaning(word: &str) -> Option<&'static [ResultToken]> {
    use ResultToken::{By, Draw, Loses, Separator, Side, Wins};
    Some(match word {
        "b" | "black" | "dark" | "noir" | "schwarz" | "黒" | "黑" => &[Side(Colour::Black)],
        "w" | "white" | "light" | "blanc" | "weiß" | "weiss" | "白" => &[Side(Colour::White)],
        "黒勝ち" | "黒勝" | "黑胜" | "先手胜" => &[Side(Colour::Black), Wins],
        "白勝ち" | "白勝" | "白胜" | "后手胜" => &[Side(Colour::White), Wins],
        "win" | "wins" | "won" | "winner" | "victory" | "beat" | "beats" | "gagne" | "gewinnt" => &[Wins],
        "loses" | "lost" | "loss" => &[Loses],
        "d" | "draw" | "drawn" | "tie" | "tied" | "jigo" | "nulle" | "remis" | "平局" | "和棋" | "引き分け" => {
            &[Draw]
        }
        "by" | "on" => &[By],
        "to" => &[Separator],
        "r" | "res" | "resign" | "resignation" => &[ResultToken::Ending(Ending::Resignation)],
        "t" | "time" | "timeout" => &[ResultToken::Ending(Ending::Time)],
        "f" | "ff" | "forfeit" | "default" | "walkover" => &[ResultToken::Ending(Ending::Forfeit)],
        "resigns" | "resigned" => &[Loses, ResultToken::Ending(Ending::Resignation)],
        "timed" | "flagged" => &[Loses, ResultToken::Ending(Ending::Time)],
        "forfeits" | "forfeited" => &[Loses, ResultToken::Ending(Ending::Forfeit)],
        "a" | "the" | "for" | "has" | "is" | "out" | "game" | "with" | "disc" | "discs" | "disk" | "disks"
        | "points" => &[],
        _ => return None,
    })
}

/// One side's score: `40`, `0.5`, `0,5`, `1/2` or `½`.
pub fn score(input: &str) -> ParseResult<'_, f64> {
    let half = value(0.5, terminated(alt((tag("1/2"), tag("½"))), not(digit1)));
    let fraction = alt((recognize((tag("."), digit1)), terminated(tag(",5"), not(digit1))));
    let parse = |number: &str| if number.contains(',') { number.replace(',', ".").parse() } else { number.parse() };
    half.or(recognize((digit1, opt(fraction))).map_res(parse)).parse(input)
}

/// Tokenises a lower-case result. `None` if it has an unknown word or a `?`, since either may change the meaning.
fn tokens(mut rest: &str) -> Option<Vec<ResultToken>> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        rest = if let Ok((after, number)) = score(rest) {
            tokens.push(ResultToken::Score(number));
            after
        } else if let Ok((after, word)) = take_while1::<_, _, ()>(char::is_alphabetic)(rest) {
            tokens.extend(meaning(word)?);
            after
        } else {
            let mark =
                alt((value(ResultToken::Separator, one_of::<_, _, ()>(SEPARATORS)), value(ResultToken::By, tag("+"))))
                    .parse(rest);
            tokens.extend(mark.ok().map(|(_, token)| token));
            (first != '?').then_some(&rest[first.len_utf8()..])?
        };
    }
    Some(tokens)
}

impl Verdict {
    /// Reads `40-24`, `20:44`, `1-0`, `0.5-0.5`, `B+4`, `W+R`, `White wins on time`, `Draw` and the like. Black's score
    /// comes first, unless words say otherwise. The names in `players`, Black's first, may stand for the sides.
    pub(in crate::record) fn read(text: &str, players: [Option<&str>; 2]) -> Option<Verdict> {
        let plain = |text: &str| {
            if text.is_ascii() {
                text.to_ascii_lowercase()
            } else {
                text.chars().map(to_half_width).flat_map(char::to_lowercase).collect()
            }
        };
        let text = plain(Some(text.trim()).filter(|text| text.len() <= MAX_BYTES)?);
        if text == "=" {
            return Some(Verdict::plain(Outcome::Draw));
        }
        if !text.contains(char::is_alphabetic) || players == [None; 2] {
            return interpret(&tokens(&text)?);
        }
        let mut names: Vec<_> =
            Colour::BOTH.into_iter().filter_map(|side| Some((players[side.index()]?, side))).collect();
        // Try the longer name first, since it may contain the other.
        names.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        let is_named = |&(name, _): &(&str, Colour)| name.contains(char::is_alphabetic) && plain(name) == text;
        if let Some(&(_, winner)) = names.iter().find(|name| is_named(name)).filter(|_| players[0] != players[1]) {
            return Some(Verdict::plain(Outcome::Win(winner)));
        }
        interpret(&tokens(&text).or_else(|| {
            // Replace each name with a capital `B` or `W`. Names are matched in lower case, so the second name cannot
            // match the letter that replaced the first.
            let with_sides = names
                .iter()
                .fold(text.clone(), |text, (name, side)| text.replace(&plain(name), &format!(" {} ", side.letter())));
            tokens(&with_sides.to_lowercase()).filter(|_| players[0] != players[1])
        })?)
    }
}

fn interpret(tokens: &[ResultToken]) -> Option<Verdict> {
    let (mut sides, mut scores, mut ending) = (Vec::new(), Vec::new(), None);
    for &token in tokens {
        match token {
            ResultToken::Side(side) => sides.push(side),
            ResultToken::Score(score) => scores.push(Some(score).filter(|&score| score <= MAX_DISCS)?),
            ResultToken::Ending(how) => ending = ending.or(Some(how)),
            _ => {}
        }
    }
    let stated = stated_outcome(tokens, &sides)?;
    let has = |token| tokens.contains(&token);
    let verdict = match (&scores[..], &sides[..], stated) {
        ([], _, Some(outcome)) => Verdict::plain(outcome),
        ([], &[side], None) if ending.is_none() || has(ResultToken::By) => Verdict::plain(Outcome::Win(side)),
        ([0.5], [], None) | ([0.0], _, Some(Outcome::Draw)) => Verdict::plain(Outcome::Draw),
        (&[margin], _, Some(Outcome::Win(winner))) | (&[margin], &[winner], None) => {
            let is_margin =
                has(ResultToken::By) && !tokens.ends_with(&[ResultToken::Separator, ResultToken::Score(margin)]);
            is_margin.then(|| lead_of(winner, margin))??
        }
        // Accept a third score of 0, since a spreadsheet takes `20:44` for a time and saves it as `20:44:00`.
        (&[first, second] | &[first, second, 0.0], ..) => {
            let is_pair = has(ResultToken::Separator) || sides.len() == 2;
            from_scores([first, second], &sides, stated).filter(|_| is_pair)?
        }
        _ => return None,
    };
    Some(Verdict { ending: ending.filter(|_| verdict.outcome != Outcome::Draw), ..verdict })
}

/// The outcome that words such as `wins`, `lost` and `draw` state, if there are any. Each refers to the side named
/// before it, or else to the first side named. The outer `None` means that they conflict or are ambiguous.
fn stated_outcome(tokens: &[ResultToken], sides: &[Colour]) -> Option<Option<Outcome>> {
    let (mut subject, mut stated) = (sides.first().copied(), None);
    for &token in tokens {
        let outcome = match (token, subject) {
            (ResultToken::Side(side), _) => {
                subject = Some(side);
                continue;
            }
            (ResultToken::Wins, Some(side)) => Outcome::Win(side),
            (ResultToken::Loses, Some(side)) => Outcome::Win(side.opponent()),
            // Reject `Won 40-24`, which does not say who won.
            (ResultToken::Wins, None) => return None,
            (ResultToken::Loses, None) if !tokens.iter().any(|token| matches!(token, ResultToken::Ending(_))) => {
                return None;
            }
            (ResultToken::Draw, _) => Outcome::Draw,
            _ => continue,
        };
        if *stated.get_or_insert(outcome) != outcome {
            return None;
        }
    }
    Some(stated)
}

fn lead_of(side: Colour, lead: f64) -> Option<Verdict> {
    Verdict::from_lead(if side == Colour::Black { lead } else { -lead })
}

/// The result for two scores, given the `sides` named with them and the outcome that was `stated` in words.
fn from_scores([first, second]: [f64; 2], sides: &[Colour], stated: Option<Outcome>) -> Option<Verdict> {
    let verdict = match (stated, sides) {
        (Some(Outcome::Win(winner)), _) => lead_of(winner, (first - second).abs())?,
        (_, []) => lead_of(Colour::Black, first - second)?,
        (_, &[one, other]) if one != other => lead_of(one, first - second)?,
        // With one side named, the first score must be the higher. `White 24-40` is rejected: it may be White's loss,
        // or White's win with Black's score first.
        (_, &[side]) if first > second => lead_of(side, first - second)?,
        _ => return None,
    };
    let is_consistent = first + second > 0.0 && stated.is_none_or(|outcome| outcome == verdict.outcome);
    is_consistent.then_some(if first + second <= MAX_POINTS { Verdict::plain(verdict.outcome) } else { verdict })
}
