//! Dates and times of day as the formats spell them.

use nom::bytes::complete::take_while_m_n;
use nom::character::complete::{char, one_of};
use nom::combinator::{opt, recognize, verify};
use nom::sequence::preceded;
use nom::{IResult, Parser};

fn number(input: &str, most_digits: usize) -> IResult<&str, u32, ()> {
    take_while_m_n(1, most_digits, |letter: char| letter.is_ascii_digit()).map_res(str::parse).parse(input)
}

/// A month or a day after its separator; 0 when it is not known.
fn part(input: &str) -> IResult<&str, u32, ()> {
    let unknown = take_while_m_n(1, 2, |letter| letter == '?').map(|_| 0);
    preceded(one_of(".-/"), unknown.or(|input| number(input, 2))).parse(input)
}

/// Reads a leading `2026.3.11`, `2026-03-11` or `2026.??.??`. Gives its ISO form, and the rest.
pub fn parse(text: &str) -> Option<(String, &str)> {
    let year = verify(|input| number(input, 4), |year| *year >= 1000);
    let (rest, (year, month, day)) = (year, opt(part), opt(part)).parse(text).ok()?;
    let date = match (month.unwrap_or(0), day.unwrap_or(0)) {
        _ if rest.starts_with(|letter: char| letter.is_ascii_digit()) => return None,
        (0, _) => year.to_string(),
        (month @ 1..=12, 0) => format!("{year}-{month:02}"),
        (month @ 1..=12, day @ 1..=31) => format!("{year}-{month:02}-{day:02}"),
        _ => return None,
    };
    Some((date, rest))
}

/// Reads a leading `14:00` or `14:00:30`, perhaps after what joins it to a date. Gives the rest too.
pub fn time(text: &str) -> Option<(&str, &str)> {
    let below = |limit| verify(|input| number(input, 2), move |value| *value < limit);
    let clock = recognize((below(24), char(':'), below(60), opt((char(':'), below(61)))));
    preceded(opt(one_of(" _T")), clock).parse(text).ok().map(|(rest, time)| (time, rest))
}

/// The date and time in UTC, `seconds` after the start of 1970.
pub fn from_unix_time(seconds: u32) -> String {
    let is_leap = |year: u32| year.is_multiple_of(4) && year != 2100;
    let (mut days, mut year, mut month) = (seconds / 86_400, 1970, 1);
    loop {
        let length = match month {
            2 => 28 + u32::from(is_leap(year)),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if days < length {
            let (hour, minute, second) = (seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
            return format!("{year}-{month:02}-{:02} {hour:02}:{minute:02}:{second:02}", days + 1);
        }
        days -= length;
        (year, month) = (year + month / 12, month % 12 + 1);
    }
}

/// `2026.03.??` for `2026-03`, as PGN has it. Other text stays as it is.
pub fn dotted(date: &str) -> String {
    match parse(date) {
        Some((iso, "")) => iso.split('-').chain(["??"; 2]).take(3).collect::<Vec<_>>().join("."),
        _ => date.to_owned(),
    }
}
