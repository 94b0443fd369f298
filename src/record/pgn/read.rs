//! Reads a PGN game.

use std::borrow::Cow;
use std::ops::Range;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_till, take_while1};
use nom::character::complete::{char, digit1, line_ending, not_line_ending, one_of, space0};
use nom::combinator::{consumed, eof, not, opt, peek, recognize, verify};
use nom::sequence::{delimited, preceded};

use super::tags::{ENDINGS, TAGS};
use crate::base::Move;
use crate::record::error::{ANTI_REVERSI, ParseError, quote};
use crate::record::info::one_line;
use crate::record::move_list::{MoveList, ParsedMove};
use crate::record::syntax::{ParseResult, cell, reversi_move};
use crate::record::transcript::count_moves;
use crate::record::verdict::read::{SEPARATORS, score};
use crate::record::{Field, Format, GameInfo, Hint, Loss, Losses, Record, Verdict, fen, prose};

enum PgnToken<'a> {
    Move(&'a str, Move),
    Number,
    Result(&'a str),
    Comment(&'a str),
    Markup,
    Open,
    Close,
}

/// Parses `[Name "value"]` into the name and the value, which keeps its escapes.
fn tag_pair(input: &str) -> ParseResult<'_, (&str, &str)> {
    let name = take_while1(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
    let (rest, name) = delimited((char('['), space0), name, (space0, char('"'))).parse(input)?;
    let end = value_end(rest.as_bytes()).ok_or(nom::Err::Error(()))?;
    Ok((&rest[end.end..], (name, &rest[..end.start])))
}

/// The byte range of the `"]` that ends a tag's value. A quote alone does not end it, since few programs escape quotes.
pub fn value_end(value: &[u8]) -> Option<Range<usize>> {
    let mut is_escaped = false;
    for (at, &byte) in value.iter().enumerate().take_while(|&(_, &byte)| byte != b'\n') {
        if byte == b'"' && !is_escaped {
            let bracket = at + 1 + value[at + 1..].iter().take_while(|&&byte| byte == b' ').count();
            if value.get(bracket) == Some(&b']') {
                return Some(at..bracket + 1);
            }
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

fn unescaped(value: &str) -> Cow<'_, str> {
    if !value.contains('\\') {
        return value.into();
    }
    value.split("\\\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\").into()
}

fn line_comment(input: &str) -> ParseResult<'_, &str> {
    preceded(one_of(";%"), not_line_ending).parse(input)
}

fn written_result(input: &str) -> ParseResult<'_, &str> {
    // A score must be a multiple of 0.5, so that `30.47-17` is read as the move number `30.` and the result `47-17`.
    let score = || verify(score, |score| (2.0 * score).fract() == 0.0);
    let joined = (score(), one_of(SEPARATORS), score());
    // A spaced result must end its line: elsewhere `5 - 6` may be a pass between two move numbers.
    let spaced = (score(), space0, one_of(SEPARATORS), space0, score(), peek((space0, line_ending.or(eof))));
    alt((tag("*"), recognize(joined), recognize(spaced))).parse(input)
}

pub fn is_result(word: &str) -> bool {
    matches!(written_result(word), Ok(("", _)))
}

fn token(input: &str) -> ParseResult<'_, PgnToken<'_>> {
    let word = take_while1(|letter: char| letter.is_ascii_alphabetic() || letter == '-' || letter == '@');
    let dots = || take_while1(|letter| letter == '.' || letter == '…');
    alt((
        consumed(cell).map(|(word, point)| PgnToken::Move(word, Move::Place(point))),
        (digit1, char('.'), not(digit1)).map(|_| PgnToken::Number),
        written_result.map(PgnToken::Result),
        (opt(digit1), dots()).map(|_| PgnToken::Number),
        digit1.map(|_| PgnToken::Number),
        word.map_opt(|word| Some(PgnToken::Move(word, reversi_move(word)?))),
        delimited(char('{'), take_till(|letter| letter == '}'), char('}')).map(PgnToken::Comment),
        line_comment.map(PgnToken::Comment),
        preceded(char('$'), digit1).or(recognize(one_of("!?"))).map(|_| PgnToken::Markup),
        char('(').map(|_| PgnToken::Open),
        char(')').map(|_| PgnToken::Close),
    ))
    .parse(input)
}

fn skip_blanks(text: &str) -> &str {
    text.trim_start_matches(|letter: char| {
        letter <= ' ' || letter == ',' || letter == '\u{feff}' || letter.is_whitespace()
    })
}

pub fn read(text: &str, hint: Hint) -> Result<Record, ParseError> {
    let (mut rest, mut info, mut start, mut ending) = (text, GameInfo::default(), None, None);
    let (mut move_list, mut dropped, mut prescribed) = (MoveList::default(), Losses::default(), 0);
    let mut results = Vec::new();
    while rest.starts_with(['[', ';', '%']) {
        if let Ok((after, comment)) = line_comment(rest) {
            move_list.comment(comment);
            rest = skip_blanks(after);
            continue;
        }
        let broken =
            |_| ParseError::within(text, rest, format!("{} is not a tag such as [Black \"name\"]", quote(rest)));
        let (after, (name, raw)) = tag_pair(rest).map_err(broken)?;
        let value = unescaped(raw);
        let known_ending = ENDINGS.iter().find(|(_, word)| word.eq_ignore_ascii_case(&value));
        match (name.to_ascii_lowercase().as_str(), Field::tagged(&TAGS, name)) {
            (_, Some(field)) if info.get(field).is_none() => info.set(field, &value),
            (_, Some(_)) | ("setup", _) => {}
            ("result", _) => results.push(raw),
            ("termination", _) if known_ending.is_some() => ending = known_ending.map(|known| known.0),
            ("prescribed", _) => prescribed = value.parse().unwrap_or(0),
            ("fen", _) => {
                start = Some(fen::read(raw).ok_or_else(|| ParseError::within(text, raw, "FEN is not a Reversi board"))?)
            }
            ("variant", _) if one_line(&value).to_ascii_lowercase().starts_with("anti") => {
                return Err(ParseError::within(text, raw, ANTI_REVERSI));
            }
            _ => info.add_tag(Format::Pgn, name, &value),
        }
        rest = skip_blanks(after);
    }
    let result = read_moves(text, rest, &mut move_list, &mut dropped)?;
    // Reject movetext that has no move, comment or result. Otherwise a stray character among the tags, such as a digit,
    // would turn the tags before it into a game with no moves.
    if result.is_none()
        && !rest.is_empty()
        && !rest.contains(|letter: char| letter.is_alphabetic() || "{;%-".contains(letter))
    {
        return Err(ParseError::within(text, rest, format!("{} is not a move", quote(rest))));
    }
    results.extend(result);
    let record = start.map_or_else(|| move_list.replay_reversi(hint, text), |start| move_list.replay(start, text))?;
    let mut record = Record { info, dropped, prescribed, ..record };
    read_results(&results, &mut record);
    record.info.verdict = record.info.verdict.map(|verdict| Verdict { ending: ending.or(verdict.ending), ..verdict });
    Ok(record)
}

/// Stores the first of the `written` results that is understood, and notes any that disagrees. They come from `Result`
/// tags and from the end of the moves.
fn read_results(written: &[&str], record: &mut Record) {
    let mut first: Option<(&str, Verdict)> = None;
    for (index, &text) in written.iter().enumerate() {
        if index > 0 && text == written[index - 1] {
            continue;
        }
        record.read_result(text);
        match (first, record.info.verdict.take()) {
            (None, verdict) => first = verdict.map(|verdict| (text, verdict)),
            (Some((kept, verdict)), Some(other)) if other.outcome != verdict.outcome => {
                record.notes.push(format!(
                    "the results {} and {} disagree; the first is kept",
                    quote(kept),
                    quote(text)
                ));
            }
            _ => {}
        }
    }
    record.info.verdict = first.map(|(_, verdict)| verdict);
}

/// Parses the movetext `rest`, a slice of `text`, into `move_list`. Returns the result that ends it, if any.
fn read_moves<'a>(
    text: &'a str,
    mut rest: &'a str,
    move_list: &mut MoveList,
    dropped: &mut Losses,
) -> Result<Option<&'a str>, ParseError> {
    let mut depth = 0_usize;
    while !rest.is_empty() {
        let starts_line = || text[..text.len() - rest.len()].trim_end_matches(' ').ends_with('\n');
        let (after, token) = match token(rest) {
            Ok(parsed) => parsed,
            Err(_) if rest.starts_with('{') => {
                return Err(ParseError::within(text, rest, "a comment has no closing }"));
            }
            Err(_) if depth == 0 && is_result_in_words(rest) => return Ok(Some(rest)),
            Err(_) if starts_line() && is_prose(rest) && !rest.lines().any(is_mostly_moves) => {
                skip_prose(text, rest, dropped)?;
                break;
            }
            Err(_) => return Err(ParseError::within(text, rest, format!("{} is not a move", quote(rest)))),
        };
        match token {
            PgnToken::Open => depth += 1,
            PgnToken::Close if depth == 0 => return Err(ParseError::within(text, rest, "a ) closes no variation")),
            PgnToken::Close => depth -= 1,
            _ if depth > 0 => dropped.add(Loss::Variations),
            PgnToken::Move(word, played) => move_list.moves.push(ParsedMove::new(None, played, text, word)),
            PgnToken::Comment(comment) if rest.starts_with('{') && is_unclosed(comment) => {
                return Err(ParseError::within(text, rest, "a comment has no closing }"));
            }
            PgnToken::Comment(comment) => move_list.comment(comment),
            PgnToken::Markup => dropped.add(Loss::Markup),
            PgnToken::Number => {}
            PgnToken::Result(result) if is_prose(after) => {
                return skip_prose(text, after, dropped).map(|()| Some(result));
            }
            PgnToken::Result(_) => return Err(ParseError::within(text, rest, "there are moves after the result")),
        }
        rest = skip_blanks(after);
    }
    if depth > 0 {
        return Err(ParseError::new(text.len(), "a variation has no closing )"));
    }
    Ok(None)
}

fn is_result_in_words(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.trim_end().len() > 3
        && !prose::has_cells(text)
        && Verdict::read(text, [None; 2]).is_some()
}

/// Skips the `rest` of a game's text, after checking that it holds no mistyped game.
fn skip_prose(text: &str, rest: &str, dropped: &mut Losses) -> Result<(), ParseError> {
    dropped.add_if(rest.contains(char::is_alphabetic), Loss::Comments);
    rest.lines().try_for_each(|line| prose::check(line).map_err(|cause| ParseError::within(text, line, cause)))
}

/// Whether `comment` seems to lack its own `}`: it contains moves and then the `{` of a later comment.
fn is_unclosed(comment: &str) -> bool {
    comment.split_once('{').is_some_and(|(between, _)| count_moves(between) > 0)
}

/// Whether no line of `text` starts with a move or a numbered move.
fn is_prose(text: &str) -> bool {
    let starts_with_move = |line: &str| {
        cell(line.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.' || letter == ' ')).is_ok()
    };
    !text.lines().any(starts_with_move)
}

/// Whether at least half the words of `line` are moves. Such a line is not skipped as prose when its first move is
/// mistyped, as that would cut the game short.
fn is_mostly_moves(line: &str) -> bool {
    let words = line.split([' ', '\t', '.', ',']).filter(|word| word.starts_with(char::is_alphabetic));
    let (moves, others): (Vec<_>, Vec<_>) = words.partition(|word| matches!(cell(word), Ok(("", _))));
    moves.len() >= others.len().max(1)
}
