//! The report of a match between two engines.

use std::fmt;

use serde::Serialize;

use super::cpu_ratio::CpuRatioReport;
use super::engine_stats::EngineStats;
use super::head_to_head::HeadToHead;
use super::header::ReportHeader;
use crate::app::arena::results::{MatchResults, half_points};
use crate::app::arena::sprt::Sprt;
use crate::app::arena::stats::IntervalEstimate;

#[derive(Serialize)]
pub struct MatchReport<'a> {
    #[serde(flatten)]
    header: ReportHeader<'a>,
    first: EngineStats,
    second: EngineStats,
    #[serde(flatten)]
    head_to_head: HeadToHead,
    sprt: Option<SprtState>,
    cpu_ratio: Option<CpuRatioReport>,
}

/// The SPRT's parameters and verdict, as the report gives them.
#[derive(Serialize)]
struct SprtState {
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
    llr: f64,
    bounds: [f64; 2],
    games: u64,
    accepted: Option<&'static str>,
}

impl SprtState {
    fn new(mut sprt: Sprt, results: &MatchResults) -> SprtState {
        results.pairs().for_each(|pair| sprt.add(half_points(pair)));
        let Sprt { elo: [elo0, elo1], alpha, beta, llr, pairs } = sprt;
        let (bounds, accepted) = (sprt.bounds(), sprt.accepted());
        SprtState { elo0, elo1, alpha, beta, llr, bounds, games: 2 * pairs.count(), accepted }
    }
}

impl MatchReport<'_> {
    pub fn new(results: &MatchResults, sprt: Option<Sprt>) -> MatchReport<'_> {
        let mut both = EngineStats::all(results).into_iter();
        let [first, second] = [(); 2].map(|()| both.next().unwrap_or_default());
        let head_to_head = HeadToHead::of(&results.pairs().collect::<Vec<_>>(), results.setup.size);
        let sprt = sprt.map(|sprt| SprtState::new(sprt, results));
        MatchReport {
            header: ReportHeader::new(results),
            first,
            second,
            head_to_head,
            sprt,
            cpu_ratio: CpuRatioReport::new(results),
        }
    }
}

impl fmt::Display for MatchReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let HeadToHead { games, wins, draws, losses, pairs, repeated_pairs, score, elo, margin } = self.head_to_head;
        self.header.write(f, format_args!("{} against {}", self.first.name, self.second.name), games)?;
        if let Some((score, elo)) = score.zip(elo) {
            let IntervalEstimate { value, low, high } = score.map(|score| 100.0 * score);
            writeln!(f, "Score     {value:.1}% [{low:.1}, {high:.1}]  +{wins} ={draws} -{losses}")?;
            writeln!(f, "Elo       {elo:.1}  at 95% confidence")?;
            writeln!(f, "Pairs     {:?}  with 0, 0.5, 1, 1.5 and 2 points", pairs.0)?;
            margin.iter().try_for_each(|margin| writeln!(f, "Discs     {margin:.2}  a game"))?;
            EngineStats::write_all(f, &[&self.first, &self.second])?;
            self.cpu_ratio.iter().try_for_each(|ratio| writeln!(f, "CPU ratio {ratio}"))?;
        }
        if let Some(SprtState { elo0, elo1, llr, bounds: [lower, upper], games, accepted, .. }) = self.sprt {
            let verdict = accepted.map_or("undecided".to_owned(), |accepted| format!("{accepted} accepted"));
            writeln!(
                f,
                "SPRT      {verdict} after {games} games: LLR {llr:.2} [{lower:.2}, {upper:.2}], Elo {elo0} or {elo1}"
            )?;
        }
        self.header.write_caveats(f, repeated_pairs)
    }
}
