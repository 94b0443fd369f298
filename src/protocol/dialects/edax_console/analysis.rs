//! `analyze`: each move of the game beside the best other one, from the last move back.

use crate::analysis::SymmetricHash;
use crate::base::{Colour, Move};
use crate::game::Position;
use crate::protocol::call::Call;
use crate::protocol::dialects::edax_common::notation;
use crate::protocol::dialects::edax_common::settings::EdaxSettings;
use crate::protocol::dialects::edax_common::table::{self, SearchTable};
use crate::protocol::failure::Failure;
use crate::search::{Certainty, Line};

const HEADER: &str = "
              N     played        alternative
ply  level   alt. move  score     score   move
---+-------+-----+-----------+--+---------------";
const SUMMARY: &str = "\n      | rejections : discs | errors    : discs | error rate |";
/// A move whose estimated loss is more discs than this gets "Edax disagrees strongly".
const STRONG_LOSS: i32 = 4;

/// Totals over one side's moves that had an alternative: how many, how many were worse, and the discs lost.
#[derive(Clone, Copy, Default)]
struct LossTotals {
    moves: u32,
    worse: u32,
    discs: i32,
}

/// Analyses the last `count` moves, not counting passes. A move's score is that of the best play after it.
pub fn analyze(call: &mut Call<'_, '_>, settings: &EdaxSettings, count: usize) -> Result<(), Failure> {
    let game = call.session.game().clone();
    let mut last = best_lines(call, settings, game.position(), 1)?.swap_remove(0);
    let (mut score, mut remaining) = (table::discs(last.score), count);
    // Indexed by colour, then by whether the alternative's score is estimated (0) or exact (1).
    let mut all_totals = [[LossTotals::default(); 2]; 2];
    call.output.line(HEADER);
    for (position, played) in game.positions().zip(game.moves()).collect::<Vec<_>>().into_iter().rev() {
        if remaining == 0 {
            break;
        }
        (remaining, score) = (remaining - usize::from(played != Move::Pass), -score);
        let others = alternatives(&position, played);
        let mut comparison = String::new();
        if !others.is_empty() {
            // `played` and its mirror images can fill at most `images` lines, so one more line is sure to hold a
            // different move.
            let images = position.legal_moves().len() - others.len();
            let lines = best_lines(call, settings, &position, images + 1)?;
            last = lines.into_iter().find(|line| others.contains(&line.moves[0])).unwrap_or(last);
            let totals = &mut all_totals[position.side().index()][usize::from(last.certainty == Certainty::Exact)];
            let loss = (table::discs(last.score) - score).max(0);
            *totals = LossTotals {
                moves: totals.moves + 1,
                worse: totals.worse + u32::from(loss > 0),
                discs: totals.discs + loss,
            };
            comparison = compare(&position, score, &last);
        }
        if call.interrupts.stop.is_stopped() {
            break;
        }
        let (ply, name) = (61 - position.empties() as i32, name(&position, played));
        let percent = table::shown_percent(&position, &last).map(|percent| format!("@{percent}%")).unwrap_or_default();
        let (depth, choices) = (last.depth, others.len());
        call.output.line(&format!("{ply:3}  {depth:3}{percent:4}{choices:3}    {name}    {score:+3}  {comparison}"));
        if choices > 0 {
            score = score.max(table::discs(last.score));
        }
    }
    call.output.line(SUMMARY);
    for (side, [estimated, exact]) in ["Black", "White"].into_iter().zip(all_totals) {
        let rate = f64::from(exact.discs) / f64::from(exact.moves.max(1));
        call.output.line(&format!(
            "{side} | {:3} / {:3}  :  {:+4} | {:3} / {:3} :  {:+4} |      {rate:5.3} |",
            estimated.worse, estimated.moves, estimated.discs, exact.worse, exact.moves, exact.discs
        ));
    }
    Ok(())
}

/// The legal moves but `played` and its mirror images.
fn alternatives(position: &Position, played: Move) -> Vec<Move> {
    let key = |choice| position.after(&[choice]).map(|after| SymmetricHash::of(&after).key());
    position.legal_moves().into_iter().filter(|&choice| key(choice) != key(played)).collect()
}

fn best_lines(
    call: &mut Call<'_, '_>,
    settings: &EdaxSettings,
    position: &Position,
    count: usize,
) -> Result<Vec<Line>, Failure> {
    if position.outcome().is_some() {
        return Ok(table::final_report(position).lines);
    }
    let mut table = SearchTable::new(settings, *position);
    table.settings.verbosity = 0;
    Ok(table.analyze(call, count)?.lines)
}

fn name(position: &Position, played: Move) -> String {
    notation::line_names(&[played], position.side(), Colour::Black).collect()
}

/// The right half of a row: how the played move's `score` compares with the best alternative.
fn compare(position: &Position, score: i32, alternative: &Line) -> String {
    let other = table::discs(alternative.score);
    let (sign, remark) = match (other - score, alternative.certainty) {
        (..0, _) => ('>', ""),
        (0, _) => ('=', ""),
        (_, Certainty::Exact) => ('<', "<- Mistake"),
        (_, Certainty::Selective(_)) => ('<', "<- Possible mistake"),
        (..=STRONG_LOSS, Certainty::Estimate) => ('<', "<- Edax disagrees"),
        (_, Certainty::Estimate) => ('<', "<- Edax disagrees strongly"),
    };
    format!(" {sign}   {other:+3}     {} {remark}", name(position, alternative.moves[0]))
}
