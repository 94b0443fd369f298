//! The one reader of results, as formats spell them and people type them.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{digit1, one_of};
use nom::combinator::{not, opt, recognize, value};
use nom::sequence::terminated;

use super::{Ending, Verdict};
use crate::base::{Colour, Outcome};
use crate::record::syntax::{Parsed, narrow};

/// What may stand between Black's score and White's.
pub const SEPARATORS: &str = "-–—−‐:";
/// Scores that add up to no more than this are points, such as `1-0`, since a board has more discs.
const MOST_POINTS: f64 = 3.0;
/// The cells of the largest board.
const MOST_DISCS: f64 = 676.0;
/// A longer text is a remark.
const LONGEST: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Token {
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

fn meaning(word: &str) -> Option<&'static [Token]> {
    use Token::{By, Draw, Loses, Separator, Side, Wins};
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
        "r" | "res" | "resign" | "resignation" => &[Token::Ending(Ending::Resignation)],
        "t" | "time" | "timeout" => &[Token::Ending(Ending::Time)],
        "f" | "ff" | "forfeit" | "default" | "walkover" => &[Token::Ending(Ending::Forfeit)],
        "resigns" | "resigned" => &[Loses, Token::Ending(Ending::Resignation)],
        "timed" | "flagged" => &[Loses, Token::Ending(Ending::Time)],
        "forfeits" | "forfeited" => &[Loses, Token::Ending(Ending::Forfeit)],
        "a" | "the" | "for" | "has" | "is" | "out" | "game" | "with" | "disc" | "discs" | "disk" | "disks"
        | "points" => &[],
        _ => return None,
    })
}

/// One side's score: `40`, `0.5`, `0,5`, `1/2` or `½`.
pub fn score(input: &str) -> Parsed<'_, f64> {
    let half = value(0.5, terminated(alt((tag("1/2"), tag("½"))), not(digit1)));
    let fraction = alt((recognize((tag("."), digit1)), terminated(tag(",5"), not(digit1))));
    let parse = |number: &str| if number.contains(',') { number.replace(',', ".").parse() } else { number.parse() };
    half.or(recognize((digit1, opt(fraction))).map_res(parse)).parse(input)
}

/// `None` if there is a word that results do not have, as it may change the sense.
fn tokens(mut rest: &str) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        rest = if let Ok((after, number)) = score(rest) {
            tokens.push(Token::Score(number));
            after
        } else if let Ok((after, word)) = take_while1::<_, _, ()>(char::is_alphabetic)(rest) {
            tokens.extend(meaning(word)?);
            after
        } else {
            let mark =
                alt((value(Token::Separator, one_of::<_, _, ()>(SEPARATORS)), value(Token::By, tag("+")))).parse(rest);
            tokens.extend(mark.ok().map(|(_, token)| token));
            (first != '?').then_some(&rest[first.len_utf8()..])?
        };
    }
    Some(tokens)
}

impl Verdict {
    /// Reads `40-24`, `20:44`, `1-0`, `0.5-0.5`, `B+4`, `W+R`, `White wins on time`, `Draw` and the like. Scores
    /// have Black's first, unless words say otherwise. The `players` may stand for their sides.
    pub(in crate::record) fn read(text: &str, players: [Option<&str>; 2]) -> Option<Verdict> {
        let plain = |text: &str| {
            if text.is_ascii() {
                text.to_ascii_lowercase()
            } else {
                text.chars().map(narrow).flat_map(char::to_lowercase).collect()
            }
        };
        let text = plain(Some(text.trim()).filter(|text| text.len() <= LONGEST)?);
        if text == "=" {
            return Some(Verdict::plain(Outcome::Draw));
        }
        if !text.contains(char::is_alphabetic) || players == [None; 2] {
            return interpret(&tokens(&text)?);
        }
        let mut names: Vec<_> =
            Colour::BOTH.into_iter().filter_map(|side| Some((players[side.index()]?, side))).collect();
        // One name may be a part of the other.
        names.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
        let is_named = |&(name, _): &(&str, Colour)| name.contains(char::is_alphabetic) && plain(name) == text;
        if let Some(&(_, winner)) = names.iter().find(|name| is_named(name)).filter(|_| players[0] != players[1]) {
            return Some(Verdict::plain(Outcome::Win(winner)));
        }
        interpret(&tokens(&text).or_else(|| {
            // Capitals cannot be a part of a name that is in lower case.
            let with_sides = names
                .iter()
                .fold(text.clone(), |text, (name, side)| text.replace(&plain(name), &format!(" {} ", side.letter())));
            tokens(&with_sides.to_lowercase()).filter(|_| players[0] != players[1])
        })?)
    }
}

fn interpret(tokens: &[Token]) -> Option<Verdict> {
    let (mut sides, mut scores, mut ending) = (Vec::new(), Vec::new(), None);
    for &token in tokens {
        match token {
            Token::Side(side) => sides.push(side),
            Token::Score(score) => scores.push(Some(score).filter(|&score| score <= MOST_DISCS)?),
            Token::Ending(how) => ending = ending.or(Some(how)),
            _ => {}
        }
    }
    let said = stated_outcome(tokens, &sides)?;
    let has = |token| tokens.contains(&token);
    let verdict = match (&scores[..], &sides[..], said) {
        ([], _, Some(outcome)) => Verdict::plain(outcome),
        ([], &[side], None) if ending.is_none() || has(Token::By) => Verdict::plain(Outcome::Win(side)),
        ([0.5], [], None) | ([0.0], _, Some(Outcome::Draw)) => Verdict::plain(Outcome::Draw),
        (&[margin], _, Some(Outcome::Win(winner))) | (&[margin], &[winner], None) => {
            let is_margin = has(Token::By) && !tokens.ends_with(&[Token::Separator, Token::Score(margin)]);
            is_margin.then(|| lead_of(winner, margin))??
        }
        // A spreadsheet takes `20:44` for a time, and adds the seconds.
        (&[first, second] | &[first, second, 0.0], ..) => {
            let is_pair = has(Token::Separator) || sides.len() == 2;
            from_scores([first, second], &sides, said).filter(|_| is_pair)?
        }
        _ => return None,
    };
    Some(Verdict { ending: ending.filter(|_| verdict.outcome != Outcome::Draw), ..verdict })
}

/// What the verbs say: each is about the side before it, or else the first. `None` if they disagree.
fn stated_outcome(tokens: &[Token], sides: &[Colour]) -> Option<Option<Outcome>> {
    let (mut subject, mut said) = (sides.first().copied(), None);
    for &token in tokens {
        let outcome = match (token, subject) {
            (Token::Side(side), _) => {
                subject = Some(side);
                continue;
            }
            (Token::Wins, Some(side)) => Outcome::Win(side),
            (Token::Loses, Some(side)) => Outcome::Win(side.opponent()),
            // `Won 40-24` is from the view of a player who is not named.
            (Token::Wins, None) => return None,
            (Token::Loses, None) if !tokens.iter().any(|token| matches!(token, Token::Ending(_))) => return None,
            (Token::Draw, _) => Outcome::Draw,
            _ => continue,
        };
        if *said.get_or_insert(outcome) != outcome {
            return None;
        }
    }
    Some(said)
}

fn lead_of(side: Colour, lead: f64) -> Option<Verdict> {
    Verdict::from_lead(if side == Colour::Black { lead } else { -lead })
}

fn from_scores([first, second]: [f64; 2], sides: &[Colour], said: Option<Outcome>) -> Option<Verdict> {
    let verdict = match (said, sides) {
        (Some(Outcome::Win(winner)), _) => lead_of(winner, (first - second).abs())?,
        (_, []) => lead_of(Colour::Black, first - second)?,
        (_, &[one, other]) if one != other => lead_of(one, first - second)?,
        // `White 24-40` may be White's loss, or White's win with Black's score first.
        (_, &[side]) if first > second => lead_of(side, first - second)?,
        _ => return None,
    };
    let is_sound = first + second > 0.0 && said.is_none_or(|outcome| outcome == verdict.outcome);
    is_sound.then_some(if first + second <= MOST_POINTS { Verdict::plain(verdict.outcome) } else { verdict })
}
