//! Dates and times of day as the formats spell them.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while_m_n};
use nom::character::complete::{alpha1, char, digit1, one_of};
use nom::combinator::{not, opt, recognize, verify};
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

fn number(input: &str, most_digits: usize) -> IResult<&str, u32, ()> {
    take_while_m_n(1, most_digits, |letter: char| letter.is_ascii_digit()).map_res(str::parse).parse(input)
}

/// Parses a separator (`.`, `-` or `/`) and the month or day after it. `??`, for unknown, gives 0.
fn part(input: &str) -> IResult<&str, u32, ()> {
    let unknown = take_while_m_n(1, 2, |letter| letter == '?').map(|_| 0);
    preceded(one_of(".-/"), unknown.or(|input| number(input, 2))).parse(input)
}

/// Reads a leading `2026.3.11`, `2026-03-11` or `2026.??.??`. Returns the date in ISO form, and the rest of `text`.
pub fn parse(text: &str) -> Option<(String, &str)> {
    let year = verify(|input| number(input, 4), |year| *year >= 1000);
    let (rest, (year, month, day)) = (year, opt(part), opt(part)).parse(text).ok()?;
    let is_whole = !rest.starts_with(|letter: char| letter.is_ascii_digit());
    Some((iso(year, month.unwrap_or(0), day.unwrap_or(0)).filter(|_| is_whole)?, rest))
}

/// Formats an ISO date. A month or day of 0 is unknown, and is left out.
fn iso(year: u32, month: u32, day: u32) -> Option<String> {
    match (month, day) {
        (0, _) => Some(year.to_string()),
        (1..=12, 0) => Some(format!("{year}-{month:02}")),
        (1..=12, 1..=31) => Some(format!("{year}-{month:02}-{day:02}")),
        _ => None,
    }
}

/// As [`parse`], for `11 March 2026`, `Mar 11, 2026` or `25/12/2026`. `3/4/2026` is refused, since either number may be
/// the month.
pub fn parse_year_last(text: &str) -> Option<(String, &str)> {
    const MONTHS: [&str; 12] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
    ];
    let gap = || take_while_m_n(1, 2, |letter| " ,./-".contains(letter));
    let name = || {
        terminated(alpha1, gap()).map_opt(|word: &str| {
            let is_named = |month: &&str| word.len() >= 3 && month.starts_with(&word.to_ascii_lowercase());
            Some(MONTHS.iter().position(is_named)? as u32 + 1)
        })
    };
    let ordinal = || opt(alt((tag("st"), tag("nd"), tag("rd"), tag("th"))));
    let day = || terminated(verify(|input| number(input, 2), |&day| day > 0), (ordinal(), gap()));
    let numbers = (day(), day())
        .map_opt(|(one, other)| (one == other || one.max(other) > 12).then(|| (one.min(other), one.max(other))));
    let month_and_day = alt((
        (day(), name()).map(|(day, month)| (month, day)),
        (name(), day()),
        name().map(|month| (month, 0)),
        numbers,
    ));
    let year = terminated(verify(|input| number(input, 4), |year| *year >= 1000), not(digit1));
    let (rest, ((month, day), year)) = (month_and_day, year).parse(text).ok()?;
    Some((iso(year, month, day)?, rest))
}

/// Whether SGF's `DT` may hold the text: an ISO date, or a list such as `1996-05-06,07,08`.
pub fn is_iso(text: &str) -> bool {
    let is_list =
        |rest: &str| rest.starts_with(',') && rest.bytes().all(|byte| byte.is_ascii_digit() || b",-".contains(&byte));
    parse(text).is_some_and(|(iso, rest)| text.starts_with(&iso) && (rest.is_empty() || is_list(rest)))
}

/// Reads a leading `14:00` or `14:00:30`, after an optional space, `_` or `T`. Returns the time and the rest of `text`.
pub fn time(text: &str) -> Option<(&str, &str)> {
    let below = |limit| verify(|input| number(input, 2), move |value| *value < limit);
    let clock = recognize((below(24), char(':'), below(60), opt((char(':'), below(61)))));
    preceded(opt(one_of(" _T")), clock).parse(text).ok().map(|(rest, time)| (time, rest))
}

/// The date and time in UTC, `seconds` after the start of 1970.
pub fn from_unix_time(seconds: u32) -> String {
    let time = jiff::civil::datetime(1970, 1, 1, 0, 0, 0, 0) + jiff::SignedDuration::from_secs(seconds.into());
    format!("{} {}", time.date(), time.time())
}

/// A date in PGN's form, such as `2026.03.??` for `2026-03`. Text that is no date is returned unchanged.
pub fn dotted(date: &str) -> String {
    match parse(date) {
        Some((iso, "")) => iso.split('-').chain(["??"; 2]).take(3).collect::<Vec<_>>().join("."),
        _ => date.to_owned(),
    }
}
