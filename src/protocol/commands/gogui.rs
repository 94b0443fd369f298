//! GoGui's extensions: the rules that it asks the engine for, and its analysis window.

use super::settings::set_option;
use crate::base::{Colour, GameKind, Move, Outcome, Point};
use crate::connect6;
use crate::game::Position;
use crate::protocol::call::{Call, Reply};
use crate::protocol::failure::Failure;
use crate::protocol::graphics::{caption, score_marks};
use crate::protocol::vertex::{Flavour, MoveFormat};
use crate::session::OPTIONS;

/// How many Connect6 turns `gogui-scores` labels. There are too many to score them all.
const CONNECT6_LINES: usize = 8;

/// The move format of the `gogui-` commands, which use GoGui's coordinates whatever the dialect.
fn move_format(position: &Position) -> MoveFormat {
    MoveFormat::new(Flavour::Gogui, position)
}

pub fn game_id(call: &mut Call<'_, '_>) -> Reply {
    Ok(call.session.game().kind().title().to_owned())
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
    // GoGui draws row 1 at the bottom, and Reversi's row 1 is the position's top row.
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
    Ok(move_format(position).format_all(&position.legal_moves(), " "))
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

/// The game's result as status bar text: the reply to an analysis command after the end. It is not refused, since
/// GoGui's "Auto run" would then open an error dialog at the end of every game.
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
    let report = call.think(|session, hooks| session.analyze(lines, hooks))?;
    Ok(score_marks(&position, &report))
}

pub fn best_line(call: &mut Call<'_, '_>) -> Reply {
    if call.session.game().outcome().is_some() {
        return result_caption(call);
    }
    let report = call.think(|session, hooks| session.analyze(1, hooks))?;
    let mut position = *call.session.position();
    let move_format = move_format(&position);
    let mut variation = "VAR".to_owned();
    for &played in &report.lines[0].moves {
        let colour = position.side().letter();
        if position.play(played).is_err() {
            break;
        }
        variation += &format!(" {colour} {}", move_format.format(played));
    }
    Ok(format!("{variation}\n{}", caption(move_format, &report)))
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
            marks += &format!("{shape} {}\n", move_format(position).format_all(&gaps, " "));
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
    // GoGui's coordinates are fixed, so it is not offered the choice.
    let fields = OPTIONS.iter().filter(|option| option.name != "coordinates");
    let fields = fields.map(|option| match (option.name, (option.get)(&options).as_str()) {
        (name, "on") => format!("[bool] {name} 1"),
        (name, "off") => format!("[bool] {name} 0"),
        ("level", value) => format!("[list/random/greedy/1/2/3/4/5/6/7/8/9/10/max] level {value}"),
        (name, value) => format!("[string] {name} {value}"),
    });
    Ok(fields.collect::<Vec<_>>().join("\n"))
}
