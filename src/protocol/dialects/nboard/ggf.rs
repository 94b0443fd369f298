//! Helpers for the GGF record in NBoard's `set game`: they remove its names, which NBoard does not escape, and read its
//! clocks.

use std::ops::Range;
use std::time::Duration;

use crate::base::Colour;
use crate::protocol::dialects::time_format;

/// The properties with free text: the players' names and the place.
const FREE_TEXT: [&str; 3] = ["PB", "PW", "PC"];

struct GgfProperty<'a> {
    tag: &'a str,
    value: &'a str,
    span: Range<usize>,
}

/// The `TAG[VALUE]` pairs of a record. NBoard escapes nothing, so a value ends only at a `]` that another tag
/// follows, or else at the record's last `]`.
fn properties(text: &str) -> impl Iterator<Item = GgfProperty<'_>> {
    let is_tag = |letter: char| letter.is_ascii_uppercase();
    let starts_property = move |rest: &str| {
        let rest = rest.trim_start_matches([' ', '\t', ';', '(']);
        let after_tag = rest.trim_start_matches(is_tag);
        matches!(rest.len() - after_tag.len(), 1 | 2) && after_tag.starts_with('[')
    };
    let mut offset = 0;
    std::iter::from_fn(move || {
        let open = offset + text[offset..].find('[')?;
        let start = offset + text[offset..open].trim_end_matches(is_tag).len();
        let mut brackets = text[open..].match_indices(']').map(|(at, _)| open + at);
        let close = brackets.clone().find(|&at| starts_property(&text[at + 1..])).or_else(|| brackets.next_back())?;
        offset = close + 1;
        Some(GgfProperty { tag: &text[start..open], value: &text[open + 1..close], span: start..offset })
    })
}

/// The record without its [`FREE_TEXT`] properties, whose unescaped brackets could break the GGF parser.
pub fn without_names(text: &str) -> String {
    let (mut kept, mut offset) = (String::new(), 0);
    for GgfProperty { span, .. } in properties(text).filter(|property| FREE_TEXT.contains(&property.tag)) {
        kept += &text[offset..span.start];
        offset = span.end;
    }
    kept + &text[offset..]
}

/// One side's clock, in the terms of the Generic Game Server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GgsClock {
    pub left: Duration,
    pub increment: Duration,
    /// Extra time that is added once, when the clock runs out.
    grace: Duration,
}

impl GgsClock {
    /// Reads `MAIN[/INCREMENT[/GRACE]]`. With no main time there is no clock.
    fn parse(text: &str) -> Option<GgsClock> {
        // Days are written `1.12:00:00`.
        let time = |text: &str| match text.split_once('.') {
            Some((days, rest)) if rest.contains(':') => time_format::parse(&format!("{days}:{rest}")),
            _ => time_format::parse(text),
        };
        let mut parts = text.split('/').map(time);
        let left = parts.next()?.filter(|left| !left.is_zero())?;
        let mut next = || parts.next().flatten().unwrap_or_default();
        Some(GgsClock { left, increment: next(), grace: next() })
    }

    /// Charges the clock for a move that is `written` as `MOVE/EVAL/SECONDS`, and adds the increment.
    pub fn charge(&mut self, written: &str) {
        let spent = written.split('/').nth(2).and_then(time_format::parse).unwrap_or_default();
        if spent >= self.left {
            self.left += std::mem::take(&mut self.grace);
        }
        self.left = self.left.saturating_sub(spent) + self.increment;
    }
}

/// By colour, the clocks after the record's moves. The record has only the starting clocks and each move's time.
pub fn clocks(text: &str) -> [Option<GgsClock>; 2] {
    let mut clocks = [None; 2];
    let [black, white] = Colour::BOTH.map(Colour::index);
    for GgfProperty { tag, value, .. } in properties(text) {
        match tag {
            "TI" => clocks = [GgsClock::parse(value); 2],
            "TB" => clocks[black] = GgsClock::parse(value),
            "TW" => clocks[white] = GgsClock::parse(value),
            "B" => clocks[black].iter_mut().for_each(|clock| clock.charge(value)),
            "W" => clocks[white].iter_mut().for_each(|clock| clock.charge(value)),
            _ => {}
        }
    }
    clocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_may_hold_anything() {
        for name in ["", "[bot]", "a]b", "dom\\", "x];)", "(;\u{fffd}]", "B[F5"] {
            assert_eq!(without_names(&format!("(;GM[Othello]PB[{name}]PW[{name}]TY[8];)")), "(;GM[Othello]TY[8];)");
        }
    }

    #[test]
    fn the_moves_are_taken_off_the_starting_clocks() {
        let left = |text| clocks(text).map(|clock| clock.map(|clock| clock.left.as_millis()));
        assert_eq!(left("(;TI[5:00]B[F5//1,5]W[D6/-1.00/60]B[C3];)"), [Some(298_500), Some(240_000)]);
        assert_eq!(left("(;TB[10/2]TW[1.00:00:01]B[F5//3];)"), [Some(9000), Some(86_401_000)]);
        assert_eq!(left("(;TI[10//2:00]B[F5//15]W[D6//200];)"), [Some(115_000), Some(0)]);
        assert_eq!(left("(;TI[0]B[F5//15];)"), [None, None]);
    }
}
