//! The Connect6 format of the Chinese computer games championships.

use nom::Parser;
use nom::bytes::complete::{tag_no_case, take_till};
use nom::character::complete::{char, multispace0, satisfy};
use nom::combinator::consumed;
use nom::multi::many0;
use nom::sequence::{delimited, preceded};

use super::error::{ParseError, quote};
use super::move_list::{self, MoveList, ParsedMove};
use super::syntax::{ParseResult, letter, replace_reserved, row_number, to_half_width};
use super::{Field, Format, GameInfo, Loss, Losses, Record, Verdict, date};
use crate::base::{Colour, GameKind, Move, Outcome, Point};
use crate::notation::Coordinates;

const SIZE: u8 = 19;
const RESERVED: [char; 4] = ['[', ']', '{', '}'];
const RESULTS: [(Outcome, &str); 3] =
    [(Outcome::Win(Colour::Black), "先手胜"), (Outcome::Win(Colour::White), "后手胜"), (Outcome::Draw, "平局")];

/// Matches the ASCII character `punctuation` or its full-width form.
fn punctuation<'a>(punctuation: char) -> impl Parser<&'a str, Output = char, Error = ()> {
    satisfy(move |letter| to_half_width(letter) == punctuation)
}

/// As [`punctuation`], with any whitespace around it.
fn spaced_punctuation<'a>(spaced_punctuation: char) -> impl Parser<&'a str, Output = char, Error = ()> {
    delimited(multispace0, punctuation(spaced_punctuation), multispace0)
}

/// The text of a header field, `[...]`.
fn field(input: &str) -> ParseResult<'_, &str> {
    delimited(spaced_punctuation('['), take_till(|letter| letter == ']'), char(']')).parse(input)
}

/// A move such as `B(J,10)`, with row 1 at the bottom.
fn stone(input: &str) -> ParseResult<'_, (Colour, Point)> {
    (
        satisfy(|side| matches!(side, 'B' | 'W' | 'b' | 'w')),
        spaced_punctuation('('),
        letter,
        spaced_punctuation(','),
        row_number,
        multispace0,
        punctuation(')'),
    )
        .map(|(side, _, column, _, row, ..)| {
            let point = Point::new(column, row.wrapping_sub(1)).upside_down(SIZE.into());
            (Colour::BOTH[usize::from(side.eq_ignore_ascii_case(&'w'))], point)
        })
        .parse(input)
}

/// Whether `text` has a move of this format after a semicolon, as in `;B(J,10)`.
pub fn has_stones(text: &str) -> bool {
    text.split(';').skip(1).any(|part| stone(part).is_ok())
}

pub fn read(text: &str) -> Result<Record, ParseError> {
    let (mut rest, fields) = preceded(char('{'), many0(field)).parse(text).unwrap_or((text, Vec::new()));
    let (mut move_list, mut dropped) = (MoveList::default(), Losses::default());
    loop {
        rest = rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == ';' || letter == '；');
        rest = if let Ok((after, (word, (colour, point)))) = consumed(stone).parse(rest) {
            move_list.moves.push(ParsedMove::new(Some(colour), Move::Place(point), text, word));
            after
        } else if let Ok((after, _)) = preceded(tag_no_case("MARK"), field).parse(rest) {
            dropped.add(Loss::Markup);
            after
        } else if rest == "}" {
            let start = move_list::start(GameKind::Connect6, SIZE.into(), 0)?;
            return Ok(Record { info: header(&fields), dropped, ..move_list.replay(start, text)? });
        } else if rest.is_empty() {
            return Err(ParseError::within(text, rest, "the game is cut short: its closing } is missing"));
        } else {
            return Err(ParseError::within(
                text,
                rest,
                format!("expected a move such as B(J,10), found {}", quote(rest)),
            ));
        };
    }
}

/// Reads the header's fields. After `C6` and the two teams come the result, the date with the place, and the event. Any
/// of those three may be missing, and the place may have a field of its own.
fn header(fields: &[&str]) -> GameInfo {
    let mut info = GameInfo::default();
    let mut fields = fields.iter().skip(1).map(|field| field.trim());
    for side in [Field::Black, Field::White] {
        info.set(side, fields.next().unwrap_or_default());
    }
    let mut others = Vec::new();
    let result_is_blank = fields.clone().next() == Some("");
    for (index, field) in fields.enumerate() {
        let result = RESULTS
            .iter()
            .find(|(_, word)| field.starts_with(word))
            .filter(|_| info.verdict.is_none() && !result_is_blank);
        match (result, date::parse(field).filter(|_| index < 2 && info.get(Field::Date).is_none())) {
            (Some(&(outcome, _)), _) => info.verdict = Some(Verdict::plain(outcome)),
            (None, Some((day, rest))) => {
                let (time, place) = date::time(rest).unwrap_or(("", rest));
                for (field, text) in [(Field::Date, day.as_str()), (Field::Time, time), (Field::Site, place)] {
                    info.set(field, text);
                }
            }
            (None, None) => others.push(field),
        }
    }
    for (field, text) in [Field::Event, Field::Site].into_iter().zip(others.into_iter().rev()) {
        info.set(field, text);
    }
    info
}

pub fn write(record: &Record, out: &mut String) -> Losses {
    let info = &record.info;
    let day = info.get(Field::Date).filter(|day| matches!(date::parse(day), Some((_, ""))));
    let mut losses = info.losses(Format::Championship, |field| match field {
        Field::Date | Field::Time => day.is_some(),
        _ => matches!(field, Field::Black | Field::White | Field::Site | Field::Event),
    });
    losses.add_if(!record.comments.is_empty(), Loss::Comments);
    let outcome = record.verdict().map(|verdict| verdict.outcome);
    let result = RESULTS.iter().find(|result| Some(result.0) == outcome).map(|result| result.1);
    let day = day.map(|day| day.replace('-', "."));
    let when = [day.as_deref(), day.as_ref().and(info.get(Field::Time)), info.get(Field::Site)];
    let when = when.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let fields =
        [Some("C6"), info.get(Field::Black), info.get(Field::White), result, Some(&when), info.get(Field::Event)]
            .map(|field| replace_reserved(field.unwrap_or_default(), &RESERVED, &mut losses));
    // The place shares a field with the date and time, and may be misread as either. So parse the header again, and
    // report the place as lost if it comes back different.
    let place = info.get(Field::Site).map(|place| replace_reserved(place, &RESERVED, &mut losses));
    let read = header(&fields.each_ref().map(String::as_str));
    losses.add_if(read.get(Field::Site) != place.as_deref(), Loss::Site);
    out.push('{');
    out.extend(fields.iter().flat_map(|field| ["[", field, "]"]));
    let notation = Coordinates::Championship.on(record.game.start());
    for (colour, point) in record.game.placed() {
        let (column, row) = notation.labels(point);
        out.extend([';', colour.letter()]);
        out.extend(["(", &column, ",", &row, ")"]);
    }
    out.push_str("}\n");
    losses
}
