//! Commands that tell about the game and its position without a search.

use crate::analysis::Evaluation;
use crate::base::{Colour, Move};
use crate::connect6::{self, Threat};
use crate::game::Position;
use crate::notation::format_setup;
use crate::protocol::call::{Call, Reply};
use crate::protocol::vertex::MoveFormat;
use crate::search::{Line, Score};

pub fn history(call: &mut Call<'_, '_>) -> Reply {
    Ok(call.move_format().format_all(&call.session.game().moves().collect::<Vec<_>>(), " "))
}

pub fn getboard(call: &mut Call<'_, '_>) -> Reply {
    Ok(format_setup(call.session.position()))
}

pub fn book(call: &mut Call<'_, '_>) -> Reply {
    let describe = |line: &Line| {
        let turn = call.move_format().format_all(line.turn(), ",");
        format!("move={turn} score={} certainty={}{}", line.score, line.certainty, chance_key(line))
    };
    Ok(call.session.book().iter().map(describe).collect::<Vec<_>>().join("\n"))
}

/// ` chance=62.25`, the mover's chance of winning in percent, for a Connect6 line. Empty for a Reversi line.
pub fn chance_key(line: &Line) -> String {
    match line.score {
        Score::Centidiscs(_) => String::new(),
        _ => format!(" chance={:.2}", Evaluation::of(line).number()),
    }
}

pub fn threats(call: &mut Call<'_, '_>) -> Reply {
    let (move_format, position) = (call.move_format(), call.session.position());
    let six = or_none(move_format.format_all(&winning_line(position), ","));
    Ok(threat_keys(move_format, position).map(|keys| format!("{keys} six={six}")).unwrap_or_default())
}

/// The stones that won a game of Connect6, from one end to the other.
pub fn winning_line(position: &Position) -> Vec<Move> {
    let Position::Connect6(position) = position else { return Vec::new() };
    position.winning_line().into_iter().flatten().map(Move::Place).collect()
}

/// `black_threats=… white_threats=…`: the lines that each side could complete in one turn. `None` in Reversi.
pub fn threat_keys(move_format: MoveFormat, position: &Position) -> Option<String> {
    let Position::Connect6(position) = position else { return None };
    let threats = connect6::threats(position);
    let key = |owner: Colour| {
        let gaps = |threat: &Threat| threat.gaps.iter().map(|&gap| Move::Place(gap)).collect::<Vec<_>>();
        let owned = threats.iter().filter(|threat| threat.owner == owner);
        let list = owned.map(|threat| move_format.format_all(&gaps(threat), "+")).collect::<Vec<_>>().join(",");
        format!("{owner}_threats={}", or_none(list))
    };
    Some(Colour::BOTH.map(key).join(" "))
}

fn or_none(list: String) -> String {
    if list.is_empty() { "none".to_owned() } else { list }
}
