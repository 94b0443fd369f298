//! GoGui's extensions: the rules that it asks the engine for, and its analysis window.

use super::call::{Call, Reply};
use super::commands::set_option;
use super::dialect::Dialect;
use super::failure::Failure;
use super::vertex::Spelling;
use crate::base::{Colour, GameKind, Move, Outcome, Point};
use crate::connect6;
use crate::game::Position;
use crate::search::{Report, Score};
use crate::session::OPTIONS;

/// Connect6 has too many turns to score them all.
const CONNECT6_LINES: usize = 8;

/// These commands answer in GoGui's vertices whatever the dialect.
fn spelling(position: &Position) -> Spelling {
    Spelling::new(Dialect::Gogui, position)
}

pub fn game_id(call: &mut Call<'_, '_>) -> Reply {
    Ok(match call.session.game().kind() {
        GameKind::Reversi => "Reversi".to_owned(),
        GameKind::Connect6 => "Connect6".to_owned(),
    })
}

pub fn board_size(call: &mut Call<'_, '_>) -> Reply {
    Ok(call.session.game().size().to_string())
}

pub fn board(call: &mut Call<'_, '_>) -> Reply {
    let position = call.session.position();
    let symbol = |point| match position.cell(point) {
        Some(Colour::Black) => "X",
        Some(Colour::White) => "O",
        None => ".",
    };
    let cells: Vec<_> = Point::all(position.size()).map(symbol).collect();
    let mut rows: Vec<_> = cells.chunks(position.size()).map(|row| row.join(" ")).collect();
    // GoGui draws row 1 at the bottom.
    if position.kind() == GameKind::Reversi {
        rows.reverse();
    }
    Ok(rows.join("\n"))
}

pub fn side_to_move(call: &mut Call<'_, '_>) -> Reply {
    Ok(call.session.position().side().to_string())
}

pub fn legal_moves(call: &mut Call<'_, '_>) -> Reply {
    let position = call.session.position();
    Ok(spelling(position).format_all(&position.legal_moves(), " "))
}

pub fn final_result(call: &mut Call<'_, '_>) -> Reply {
    let position = call.session.position();
    let verdict = match position.outcome() {
        None => "The game is not over".to_owned(),
        Some(Outcome::Draw) => "Draw".to_owned(),
        Some(Outcome::Win(winner)) => format!("{} wins", winner.title()),
    };
    let [black, white] = Colour::BOTH.map(|colour| position.count(colour));
    Ok(match position.kind() {
        GameKind::Reversi => format!("{verdict}: Black {black}, White {white}."),
        GameKind::Connect6 => format!("{verdict}."),
    })
}

pub fn analyze_commands(call: &mut Call<'_, '_>) -> Reply {
    let mut entries = vec!["gfx/Move Scores/gogui-scores", "gfx/Best Line/gogui-best_line"];
    if call.session.game().kind() == GameKind::Connect6 {
        entries.push("gfx/Threats/gogui-threats");
    }
    entries.extend(["string/Solve/solve", "string/Status/status", "param/Options/gogui-params"]);
    Ok(entries.join("\n"))
}

/// GoGui clips a label to its cell, which has room for a minus and three digits but not for a plus
/// in its place: +151 would read +15.
fn label(score: Score) -> String {
    match score {
        Score::Centidiscs(value @ 9_950..) => format!("{:.0}", f64::from(value) / 100.0),
        Score::Centidiscs(value) if value.abs() > 990 => format!("{:+.0}", f64::from(value) / 100.0),
        Score::Centidiscs(value) if value % 100 != 0 => format!("{:+.1}", f64::from(value) / 100.0),
        Score::Points(value) if value.abs() > 999 => format!("{}k", value / 1000),
        Score::Points(value) => value.to_string(),
        Score::WinIn(turns) => format!("W{turns}"),
        Score::LossIn(turns) => format!("L{turns}"),
        Score::Centidiscs(_) => score.to_string(),
    }
}

fn caption(spelling: Spelling, report: &Report) -> String {
    report.best().map_or("TEXT".to_owned(), |best| {
        let (turn, score, depth) = (spelling.format_all(best.turn(), " "), best.score, best.depth);
        format!("TEXT {turn} {score} ({}), depth {depth}, {} nodes", best.certainty, report.nodes)
    })
}

/// Labels each cell with the score of the best turn that takes it.
pub fn score_marks(position: &Position, report: &Report) -> String {
    let spelling = spelling(position);
    let (mut marks, mut labelled) = (String::new(), Vec::new());
    for line in &report.lines {
        for &played in line.turn() {
            if played != Move::Pass && !labelled.contains(&played) {
                labelled.push(played);
                marks += &format!("LABEL {} {}\n", spelling.format(played), label(line.score));
            }
        }
    }
    marks + &caption(spelling, report)
}

/// What analysis shows after the end. A refusal would open an error dialog, and "Auto run" asks at
/// the end of every game.
fn result_caption(call: &mut Call<'_, '_>) -> Reply {
    Ok(format!("TEXT {}", final_result(call)?))
}

pub fn scores(call: &mut Call<'_, '_>) -> Reply {
    if call.session.game().outcome().is_some() {
        return result_caption(call);
    }
    let position = *call.session.position();
    let lines = match position.kind() {
        GameKind::Reversi => position.legal_moves().len(),
        GameKind::Connect6 => CONNECT6_LINES,
    };
    let report = call.think(|session, control| session.analyze(lines, control))?;
    Ok(score_marks(&position, &report))
}

pub fn best_line(call: &mut Call<'_, '_>) -> Reply {
    if call.session.game().outcome().is_some() {
        return result_caption(call);
    }
    let report = call.think(|session, control| session.analyze(1, control))?;
    let mut position = *call.session.position();
    let spelling = spelling(&position);
    let mut variation = "VAR".to_owned();
    for &played in &report.lines[0].moves {
        let colour = if position.side() == Colour::Black { 'B' } else { 'W' };
        if position.play(played).is_err() {
            break;
        }
        variation += &format!(" {colour} {}", spelling.format(played));
    }
    Ok(format!("{variation}\n{}", caption(spelling, &report)))
}

pub fn threats(call: &mut Call<'_, '_>) -> Reply {
    let position @ Position::Connect6(stones) = call.session.position() else {
        return Err(Failure::new("not available", "only Connect6 has threats"));
    };
    let threats = connect6::threats(stones);
    let mut marks = String::new();
    for (owner, shape) in [(Colour::Black, "SQUARE"), (Colour::White, "TRIANGLE")] {
        let mut gaps: Vec<Point> =
            threats.iter().filter(|threat| threat.owner == owner).flat_map(|threat| threat.gaps.clone()).collect();
        gaps.sort_unstable();
        gaps.dedup();
        if !gaps.is_empty() {
            let gaps: Vec<Move> = gaps.into_iter().map(Move::Place).collect();
            marks += &format!("{shape} {}\n", spelling(position).format_all(&gaps, " "));
        }
    }
    Ok(marks
        + if threats.is_empty() { "TEXT No threats" } else { "TEXT Squares: Black's threats. Triangles: White's." })
}

pub fn params(call: &mut Call<'_, '_>) -> Reply {
    match call.words() {
        [] => {}
        [name, value] => return set_option(call, name, value),
        _ => return Err(Failure::syntax("expected a name and a value, or neither")),
    }
    let options = call.session.options();
    let fields = OPTIONS.iter().map(|option| match (option.name, (option.get)(&options).as_str()) {
        (name, "on") => format!("[bool] {name} 1"),
        (name, "off") => format!("[bool] {name} 0"),
        ("level", value) => format!("[list/random/greedy/1/2/3/4/5/6/7/8/9/10/max] level {value}"),
        (name, value) => format!("[string] {name} {value}"),
    });
    Ok(fields.collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_label_fits_on_a_cell() {
        for score in (-40_000..=40_000).flat_map(|value| [Score::Centidiscs(value), Score::Points(value)]) {
            let label = label(score);
            let room = if label.starts_with('+') && !label.contains('.') { 3 } else { 4 };
            assert!(label.len() <= room, "{score:?}: {label}");
        }
        let scores = [Score::Centidiscs(-117), Score::Centidiscs(1180), Score::Points(999), Score::Points(-2400)];
        assert_eq!(scores.map(label), ["-1.2", "+12", "999", "-2k"]);
    }
}
