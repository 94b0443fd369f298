//! A random opening that leaves the game balanced, like the XOT openings of Othello.

use crate::analysis::Evaluation;
use crate::base::{GameKind, Move};
use crate::engine::openings::{self, OpeningGenerator};
use crate::engine::{Goal, Search};
use crate::game::Game;
use crate::protocol::call::{self, Call, Reply};
use crate::protocol::failure::Failure;

/// The most attempts at a balanced opening. In each, shallow searches pick a candidate, and a search of `CHECK_NODES`
/// nodes checks it.
const ROUNDS: usize = 16;
const CHECK_NODES: u64 = 60_000;

/// The largest lead that counts as balanced: in discs, or in Connect6 in percentage points of winning chance.
fn tolerance(kind: GameKind) -> f64 {
    if kind == GameKind::Reversi { 2.0 } else { 10.0 }
}

pub fn random_opening(call: &mut Call<'_, '_>) -> Reply {
    let (kind, size) = (call.session.game().kind(), call.session.game().size());
    let start = Game::new(kind, size).map_err(|error| Failure::new("unacceptable size", error))?;
    let wanted = call.words().first().map(|word| call::number(word, 1..=20)).transpose()?;
    let plies = openings::opening_plies(&start, wanted.map(|plies| plies as usize));
    let plies = plies.map_err(|cause| Failure::new("invalid value", cause))?;
    let mut generator = OpeningGenerator::new(&start, plies, call.session.engine_mut().draw_seed());
    let mut best: Option<(f64, Game)> = None;
    for round in 0..ROUNDS {
        let game = openings::most_balanced(generator.candidates(round));
        let check = Search::new(Goal::Analyze(1)).nodes(CHECK_NODES).stop(&call.interrupts.stop);
        let lead = Evaluation::of(&call.session.engine_mut().think(game.position(), check)?.lines[0]).lead().abs();
        best = best.filter(|(least, _)| *least <= lead).or(Some((lead, game)));
        if lead <= tolerance(kind) || call.interrupts.stop.is_stopped() {
            break;
        }
    }
    let moves: Vec<Move> = best.iter().flat_map(|(_, game)| game.moves()).collect();
    Ok(call.move_format().format_all(&moves, " "))
}
