//! The choice among a position's book moves.

use super::key::Scope;
use super::moves::{DECIDED, Value};
use crate::search::Line;
use crate::search::random::choice;

/// Any of `lines`, which are best first, that is at most `variety` discs behind the best. A proved win is never given
/// up for variety, nor is a proved loss hastened.
pub fn pick(mut lines: Vec<(Line, Value)>, scope: Scope, variety: f64, random: &mut fastrand::Rng) -> Option<Line> {
    let best = lines.first()?.1.score;
    let margin = if best.abs() > DECIDED { 0.0 } else { (variety * scope.disc()).round() };
    lines.retain(|(_, value)| f64::from(best - value.score) <= margin);
    choice(random, lines).map(|(line, _)| line)
}
