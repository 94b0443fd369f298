//! Commands that search.

use std::path::Path;

use super::position::{chance_key, threat_keys};
use crate::base::{Colour, GameKind};
use crate::engine::{Goal, SearchError};
use crate::game::Position;
use crate::protocol::call::{self, Call, Reply};
use crate::protocol::failure::Failure;
use crate::protocol::vertex::{Flavour, MoveFormat};
use crate::search::{Certainty, Limits, Report, Score};
use crate::session::SearchHooks;

/// The largest depth that `perft` takes: enough for any game on 4×4, and far more than can finish on a larger board.
const MAX_PERFT_DEPTH: u32 = 32;
/// The most lines that a MultiPV search may be asked for. No board has this many cells.
const MAX_LINES: u32 = 1000;

fn colour(call: &Call<'_, '_>) -> Result<Option<Colour>, Failure> {
    call.words().first().map(|word| call::colour(word)).transpose()
}

fn line_count(call: &Call<'_, '_>) -> Result<usize, Failure> {
    match call.words().first() {
        None => Ok(1),
        Some(word) if !word.eq_ignore_ascii_case("all") => Ok(call::number(word, 1..=MAX_LINES)? as usize),
        Some(_) if call.session.game().kind() == GameKind::Reversi => Ok(usize::MAX),
        Some(_) => Err(Failure::new("not available", "Connect6 has too many turns to score them all; give a number")),
    }
}

/// The most moves in a reply to `genmove`. Plain GTP has room for only one stone of a Connect6 turn.
fn moves_in_reply(flavour: Flavour) -> usize {
    if flavour == Flavour::Native { usize::MAX } else { 1 }
}

pub fn genmove(call: &mut Call<'_, '_>) -> Reply {
    let (colour, max_moves) = (colour(call)?, moves_in_reply(call.flavour));
    if call.flavour != Flavour::Native && call.session.pass_after_end() {
        return Ok("pass".to_owned());
    }
    let moves = call.think(|session, hooks| session.generate(colour, max_moves, hooks))?;
    Ok(call.move_format().format_all(&moves, " "))
}

pub fn reg_genmove(call: &mut Call<'_, '_>) -> Reply {
    let colour = colour(call)?;
    let report = match call.think(|session, hooks| session.choose(colour, hooks)) {
        Err(SearchError::GameOver(_)) if call.flavour != Flavour::Native => return Ok("pass".to_owned()),
        result => result?,
    };
    let turn = report.lines[0].turn();
    Ok(call.move_format().format_all(&turn[..turn.len().min(moves_in_reply(call.flavour))], " "))
}

fn nodes_and_time(report: &Report) -> String {
    format!("nodes={} time={:.3}", report.nodes, report.elapsed.as_secs_f64())
}

fn format_report(move_format: MoveFormat, position: &Position, report: &Report) -> String {
    let shared =
        nodes_and_time(report) + &threat_keys(move_format, position).map(|keys| format!(" {keys}")).unwrap_or_default();
    let lines = report.lines.iter().zip(1..).map(|(line, rank)| {
        let (turn, pv) = (move_format.format_all(line.turn(), ","), move_format.format_all(&line.moves, ","));
        let (score, depth, certainty, chance) = (line.score, line.depth, line.certainty, chance_key(line));
        format!("move={turn} score={score} depth={depth} pv={pv} rank={rank} certainty={certainty}{chance} {shared}")
    });
    lines.collect::<Vec<_>>().join("\n")
}

pub fn analyze(call: &mut Call<'_, '_>) -> Reply {
    let lines = line_count(call)?;
    let report = call.think(|session, hooks| session.analyze(lines, hooks))?;
    Ok(format_report(call.move_format(), call.session.position(), &report))
}

/// Streams the lines of each iteration. The reply stays open until the next line of input, even if the search ends
/// sooner.
pub fn analyze_stream(call: &mut Call<'_, '_>) -> Reply {
    let (goal, move_format, position) =
        (Goal::Analyze(line_count(call)?), call.move_format(), *call.session.position());
    let stop = &call.interrupts.next_line;
    let mut shown = Vec::new();
    let mut show = |report: &Report| {
        if report.lines != shown && !report.lines.is_empty() {
            call.output.stream(call.request.id, &format_report(move_format, &position, report));
            shown.clone_from(&report.lines);
        }
        if call.output.is_broken() {
            stop.stop();
        }
    };
    match call.session.search(&position, goal, Limits::default(), SearchHooks { stop, progress: &mut show }) {
        Ok(report) => show(&report),
        Err(error) if call.output.is_streaming() => call.output.log_failure(&error.into()),
        Err(error) => return Err(error.into()),
    }
    Ok(String::new())
}

/// If the solve does not finish, the reply has no `score` key, so that a script cannot take an estimate for exact.
pub fn solve(call: &mut Call<'_, '_>) -> Reply {
    let report =
        if call.words().is_empty() { call.think(|session, hooks| session.solve(hooks))? } else { prove(call)? };
    let best = &report.lines[0];
    let turn = call.move_format().format_all(best.turn(), ",");
    let pv = call.move_format().format_all(&best.moves, ",");
    let statistics = nodes_and_time(&report);
    Ok(match (best.score, best.certainty) {
        (score @ Score::Centidiscs(_), Certainty::Exact) => format!("score={score} move={turn} {statistics} pv={pv}"),
        (score @ Score::Centidiscs(_), _) => format!("result=unknown estimate={score} move={turn} {statistics}"),
        (Score::WinIn(turns), Certainty::Exact) => format!("result=win turns={turns} move={turn} {statistics} pv={pv}"),
        // `result` is only ever `win` or `unknown`, so a proved loss has a key of its own.
        (Score::LossIn(turns), Certainty::Exact) => {
            format!("result=unknown loses_in={turns} move={turn} {statistics} pv={pv}")
        }
        _ => format!("result=unknown {statistics}"),
    })
}

/// Solves a Connect6 position, and writes the proof, if there is one, to the SGF file that the arguments name.
fn prove(call: &mut Call<'_, '_>) -> Result<Report, Failure> {
    let path = Path::new(call.request.output_path().0);
    if call.session.position().kind() != GameKind::Connect6 {
        return Err(Failure::new("not available", "only a Connect6 solve takes a file"));
    } else if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sgf")) {
        return Err(Failure::new("cannot save file", "a proof is written as SGF, so its name must end in .sgf"));
    }
    let (report, proof) = call.think(|session, hooks| session.prove(hooks))?;
    if let Some(proof) = proof {
        let proof = proof.map_err(|cause| Failure::new("cannot save file", cause))?;
        super::files::write(call.request, None, &proof)?;
    }
    Ok(report)
}

pub fn perft(call: &mut Call<'_, '_>) -> Reply {
    let depth = call::number(call.words()[0], 0..=MAX_PERFT_DEPTH)?;
    let leaves = call.session.perft(depth, &call.interrupts.stop)?;
    leaves.map(|leaves| leaves.to_string()).ok_or_else(|| Failure::new("stopped", "the count was not finished"))
}
