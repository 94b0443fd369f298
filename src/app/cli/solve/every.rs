//! `flipsix solve --every`: each turn of each Connect6 game, and then the game's first forced win.

use std::process::ExitCode;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::Arguments;
use super::result::{SolveResult, cell_list, output_line};
use crate::analysis::forced_wins::{SolvedTurn, WinFinder};
use crate::app::batch::OutputFlags;
use crate::app::batch::messages::warn;
use crate::base::GameKind;
use crate::engine::Engine;
use crate::notation::Notation;
use crate::record::Record;
use crate::search::StopToken;

#[derive(Serialize)]
#[serde(tag = "type", rename = "turn")]
struct TurnLine {
    game: usize,
    #[serde(flatten)]
    turn: TurnKeys,
    nodes: u64,
    time: f64,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "game")]
struct GameLine {
    game: usize,
    /// `found`; or `none` if every turn is proved to have no win; or else `unknown`.
    first_win: &'static str,
    #[serde(flatten)]
    turn: Option<TurnKeys>,
    /// How many turns before the first win, or in the whole game, have no proof and so may hide a win.
    unknown: usize,
}

#[derive(Serialize)]
struct TurnKeys {
    number: usize,
    placed: usize,
    colour: String,
    #[serde(flatten)]
    result: SolveResult,
    played: Option<String>,
    /// Whether the turn played kept the win, if there was one and a turn was played.
    #[serde(skip_serializing_if = "Option::is_none")]
    kept: Option<&'static str>,
}

impl TurnKeys {
    fn new(turn: &SolvedTurn, notation: Notation) -> TurnKeys {
        let (proof, played) = (turn.proof.as_ref(), cell_list(notation, &turn.played));
        let kept = turn.played_wins.map_or("unknown", |wins| if wins { "yes" } else { "no" });
        TurnKeys {
            number: turn.number,
            placed: turn.placed,
            colour: turn.position.side().to_string(),
            result: SolveResult::new(&turn.position, proof.map(|line| line.score), proof, notation),
            kept: (turn.win_in().is_some() && played.is_some()).then_some(kept),
            played,
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { input, engine: flags, truncation, .. } = arguments;
    let (mut output, started) = (OutputFlags::default().open([input.file_id()])?, Instant::now());
    let work = |engine: &mut Engine, stop: &StopToken, number, record: Record| {
        ensure!(
            record.game.kind() == GameKind::Connect6,
            "{}: game {number} is Reversi, and --every is for Connect6; `flipsix review` solves each move of an ending",
            input.name()
        );
        let game = truncation.apply(record).game;
        // Without clearing, a proof would depend on which games this worker, or this shard, has had before.
        engine.clear();
        let turns = WinFinder { engine, limits: flags.limits(), stop }.every_turn(&game)?;
        Ok((game_text(number, &turns, input.coordinates().on(game.start()), arguments.json)?, turns))
    };
    let (mut games, mut wins, mut nodes) = (0, 0, 0);
    arguments.jobs.run(input, flags, &mut output, work, |output, (text, turns)| {
        games += 1;
        wins += usize::from(turns.iter().any(|turn| turn.win_in().is_some()));
        nodes += turns.iter().map(|turn| turn.nodes).sum::<u64>();
        output.write_and_flush(&text)
    })?;
    if games > 0 {
        let seconds = started.elapsed().as_secs_f64();
        warn(format_args!("found a forced win in {wins} of {games} games; {nodes} nodes in {seconds:.2} s"));
    }
    output.finish()
}

/// A line for each turn of game number `game`, then one for the game.
fn game_text(game: usize, turns: &[SolvedTurn], notation: Notation, as_json: bool) -> Result<String> {
    let mut text = String::new();
    for turn in turns {
        let time = turn.elapsed.as_millis() as f64 / 1000.0;
        text +=
            &output_line(&TurnLine { game, turn: TurnKeys::new(turn, notation), nodes: turn.nodes, time }, as_json)?;
    }
    let first = turns.iter().position(|turn| turn.win_in().is_some());
    let unknown = turns[..first.unwrap_or(turns.len())].iter().filter(|turn| turn.proof.is_none()).count();
    let first_win = match (first, unknown) {
        (Some(_), _) => "found",
        (None, 0) => "none",
        (None, _) => "unknown",
    };
    let turn = first.map(|index| TurnKeys::new(&turns[index], notation));
    Ok(text + &output_line(&GameLine { game, first_win, turn, unknown }, as_json)?)
}
