//! Writes a failing script as a suite that reproduces the failure.

use super::execute::Difference;
use super::profile::EngineProfile;
use super::query::Query;
use super::script::{self, ScriptStep};
use crate::app::conform::display::printable;
use crate::app::conform::results::TestFailure;
use crate::app::conform::suite::{Expectation, TextMatcher};
use crate::base::{Move, Point};
use crate::game::Position;
use crate::render::text;

/// Builds the report of a failure, with a suite that reproduces it. `script` ends with the step that failed. `origin`
/// is a sentence that says which game it came from.
pub fn failure(profile: &EngineProfile, script: &[ScriptStep], difference: Difference, origin: &str) -> TestFailure {
    let Difference { at, command, expected, actual, problem, summary } = difference;
    let (mut game, mut lines) = (script::placeholder_game(profile.kind), String::new());
    for &step in &script[..at] {
        let refusal = if matches!(step, ScriptStep::PlayIllegal(_)) { "?\n" } else { "" };
        lines.extend(step.commands(profile, &game).iter().map(|command| format!("> {command}\n{refusal}")));
        step.apply(&mut game);
    }
    let earlier = script[at].commands(profile, &game).into_iter().take_while(|earlier| *earlier != command);
    lines.extend(earlier.map(|command| format!("> {command}\n")));
    let board = match script[at] {
        ScriptStep::NewGame(size) => format!("{} {size}x{size}", game.kind()),
        _ => format!("{} {size}x{size}", game.kind(), size = game.size()),
    };
    if !matches!(script[at], ScriptStep::NewGame(_) | ScriptStep::Query(Query::Board)) {
        lines += &comment("The board by the rules:", &diagram(profile, game.position()));
    }
    lines += &comment("The engine answered:", if actual.is_empty() { "(nothing)" } else { &actual });
    let title = printable(&summary).replace('\n', " ");
    let suite = format!("@case {board}: {title}\n# {origin}\n{lines}> {command}\n{}\n", as_suite_lines(&expected));
    TestFailure { line: 0, command, expected: expected.to_string(), actual, problem, suite: Some(suite) }
}

fn comment(heading: &str, text: &str) -> String {
    let lines: String = printable(text).lines().map(|line| format!("#   {line}\n")).collect();
    format!("# {heading}\n{lines}")
}

fn diagram(profile: &EngineProfile, position: &Position) -> String {
    let label = |point: Point| {
        let name = profile.move_format(position).format(Move::Place(point));
        (name.replace(char::is_numeric, ""), name.replace(char::is_alphabetic, ""))
    };
    text::labelled_board(position, label, |_, symbol| symbol.to_string())
}

/// An expectation as the lines of a suite.
fn as_suite_lines(expected: &Expectation) -> String {
    match expected {
        Expectation::Reply { success: true, text: TextMatcher::Any } => "= …".to_owned(),
        Expectation::Reply { success: false, text: TextMatcher::Any } => "?".to_owned(),
        _ => ['\\', '>', '=', '?', '<', '@', '#']
            .into_iter()
            .fold(expected.to_string(), |text, mark| text.replace(&format!("\n{mark}"), &format!("\n\\{mark}"))),
    }
}
