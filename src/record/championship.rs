//! The Connect6 format of the Chinese computer games championships.

use nom::Parser;
use nom::bytes::complete::{tag_no_case, take_till};
use nom::character::complete::{char, multispace0, satisfy};
use nom::combinator::consumed;
use nom::multi::many0;
use nom::sequence::{delimited, preceded};

use super::error::{Fault, quote};
use super::script::{self, Script, Step};
use super::syntax::{Parsed, letter, narrow, push_number, row_number, without_brackets};
use super::{Field, Format, Info, Loss, Losses, Record, Verdict, date};
use crate::base::{Colour, GameKind, Move, Outcome, Point};

const SIZE: u8 = 19;
const RESERVED: [char; 4] = ['[', ']', '{', '}'];
const RESULTS: [(Outcome, &str); 3] =
    [(Outcome::Win(Colour::Black), "先手胜"), (Outcome::Win(Colour::White), "后手胜"), (Outcome::Draw, "平局")];

/// A punctuation mark, in ASCII or full-width.
fn sign<'a>(sign: char) -> impl Parser<&'a str, Output = char, Error = ()> {
    satisfy(move |letter| narrow(letter) == sign)
}

fn mark<'a>(mark: char) -> impl Parser<&'a str, Output = char, Error = ()> {
    delimited(multispace0, sign(mark), multispace0)
}

fn field(input: &str) -> Parsed<'_, &str> {
    delimited(mark('['), take_till(|letter| letter == ']'), char(']')).parse(input)
}

/// `B(J,10)`, with row 1 at the bottom.
fn stone(input: &str) -> Parsed<'_, (Colour, Point)> {
    (
        satisfy(|side| matches!(side, 'B' | 'W' | 'b' | 'w')),
        mark('('),
        letter,
        mark(','),
        row_number,
        multispace0,
        sign(')'),
    )
        .map(|(side, _, column, _, row, ..)| {
            (Colour::BOTH[usize::from(side.eq_ignore_ascii_case(&'w'))], Point::new(column, SIZE.wrapping_sub(row)))
        })
        .parse(input)
}

/// Whether `text` has a move after the semicolon that joins it to a game.
pub fn has_stones(text: &str) -> bool {
    text.split(';').skip(1).any(|part| stone(part).is_ok())
}

pub fn read(text: &str) -> Result<Record, Fault> {
    let (mut rest, fields) = preceded(char('{'), many0(field)).parse(text).unwrap_or((text, Vec::new()));
    let (mut script, mut dropped) = (Script::default(), Losses::default());
    loop {
        rest = rest.trim_start_matches(|letter: char| letter.is_whitespace() || letter == ';' || letter == '；');
        rest = if let Ok((after, (word, (colour, point)))) = consumed(stone).parse(rest) {
            script.steps.push(Step::new(Some(colour), Move::Place(point), text, word));
            after
        } else if let Ok((after, _)) = preceded(tag_no_case("MARK"), field).parse(rest) {
            dropped.add(Loss::Markup);
            after
        } else if rest == "}" {
            let start = script::start(GameKind::Connect6, SIZE.into(), 0)?;
            return Ok(Record { info: header(&fields), dropped, ..script.replay(start, text)? });
        } else if rest.is_empty() {
            return Err(Fault::within(text, rest, "the game is cut short: its closing } is missing"));
        } else {
            return Err(Fault::within(text, rest, format!("expected a move such as B(J,10), found {}", quote(rest))));
        };
    }
}

/// After `C6` and the teams come the result, the date and place, and the event. Any of them may
/// be missing, and the place may have a field of its own.
fn header(fields: &[&str]) -> Info {
    let mut info = Info::default();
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
            .map(|field| without_brackets(field.unwrap_or_default(), &RESERVED, &mut losses));
    // The place shares a field with the date and time, and may be taken for either.
    let place = info.get(Field::Site).map(|place| without_brackets(place, &RESERVED, &mut losses));
    let read = header(&fields.each_ref().map(String::as_str));
    losses.add_if(read.get(Field::Site) != place.as_deref(), Loss::Site);
    out.push('{');
    out.extend(fields.iter().flat_map(|field| ["[", field, "]"]));
    for (colour, point) in record.game.placed() {
        out.extend([';', colour.letter(), '(', char::from(b'A' + point.column), ',']);
        push_number(out, (SIZE - point.row).into());
        out.push(')');
    }
    out.push_str("}\n");
    losses
}
