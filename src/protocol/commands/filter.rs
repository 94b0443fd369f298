//! The `KEY=VALUE` arguments with which `explore` and `games` pick games.

use crate::analysis::{FilterError, GameFilter};
use crate::protocol::failure::{Failure, echo};

const QUOTES: [char; 2] = ['"', '\''];

/// The conditions among `words`, and the words that are left.
pub struct FilterWords<'a> {
    pub filter: GameFilter,
    pub rest: Vec<&'a str>,
    /// What is wrong with the first word that has the form of a condition but no known key. It is in `rest` too.
    pub unknown_key: Option<FilterError>,
}

impl<'a> FilterWords<'a> {
    pub fn parse(words: &[&'a str]) -> Result<FilterWords<'a>, Failure> {
        let mut parsed = FilterWords { filter: GameFilter::default(), rest: Vec::new(), unknown_key: None };
        let mut words = words.iter().copied();
        while let Some(word) = words.next() {
            let is_key = |key: &str| !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphabetic());
            let Some((key, value)) = word.split_once('=').filter(|(key, _)| is_key(key)) else {
                parsed.rest.push(word);
                continue;
            };
            match parsed.filter.set(key, &unquoted(value, &mut words)?) {
                Err(error @ FilterError::Key(_)) => {
                    parsed.rest.push(word);
                    parsed.unknown_key.get_or_insert(error);
                }
                result => result?,
            }
        }
        Ok(parsed)
    }
}

/// The line's grammar knows quotes only around a whole word, so it splits `opponent="Al Lee"`. This joins it again.
fn unquoted<'a>(value: &str, later: &mut impl Iterator<Item = &'a str>) -> Result<String, Failure> {
    let Some(quote) = value.chars().next().filter(|first| QUOTES.contains(first)) else { return Ok(value.to_owned()) };
    let mut text = value[1..].to_owned();
    while !text.ends_with(quote) {
        text.push(' ');
        text += later.next().ok_or_else(|| Failure::syntax(format!("{} lacks its closing quote", echo(value))))?;
    }
    text.pop();
    Ok(text)
}

impl From<FilterError> for Failure {
    fn from(error: FilterError) -> Failure {
        Failure::new("invalid value", error)
    }
}
