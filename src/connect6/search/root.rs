//! Iterative deepening, in turns with the threat search, on one thread or several.

use super::picker::Picker;
use super::report::{Finding, plain_line};
use super::shared::{DECIDED, Shared, WIN};
use super::turns::Best;
use super::{Node, Searcher, TURN};
use crate::base::Colour;
use crate::connect6::board::Board;
use crate::connect6::cell::Pair;
use crate::connect6::eval::{Evaluator, weights::Weights};
use crate::connect6::meter::Meter;
use crate::connect6::proof::{Effort, Memory, Win};
use crate::connect6::{Position, draw, greedy};
use crate::search::{Certainty, Context, Line, Report, Score, with_helpers};

const MAX_DEPTH: u32 = 30;

/// What a search is to find, and with what.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub weights: &'a Weights,
    pub proofs: Memory<'a>,
    pub lines: usize,
    /// Whether only the turn matters, so that a forced one can come at once.
    pub is_play: bool,
    /// Whether only a proof matters, so that the threat search gets most of the time.
    pub is_solve: bool,
    pub threads: usize,
    /// A limit besides the watch's.
    pub nodes: u64,
}

pub fn run(position: &Position, task: Task<'_>, context: &mut Context<'_>) -> Report {
    let (side, stones) = (position.side(), position.stones_left());
    let mut board = Board::new(position);
    if let Some(mut lines) = settled(&mut board, side, stones, task, context.random) {
        lines.truncate(task.lines);
        let report = Report { lines, nodes: 1, elapsed: context.watch.elapsed() };
        (context.progress)(&report);
        return report;
    }
    let (shared, watch, cpu) =
        (&Shared::new(context.table, task.proofs, task.threads), context.watch, context.settings.cpu);
    let new_root = || {
        let (evaluator, meter) = (Evaluator::new(task.weights, &board, cpu), Meter::new(watch, task.nodes));
        let mut searcher = Searcher { board: board.clone(), evaluator, meter, shared };
        let likeliest =
            Picker::new(side, stones, 1, &[]).next(&mut searcher, 0).expect("some turn blocks every threat");
        let findings = vec![Finding { turn: likeliest.turn(), score: 0, depth: 0, proof: None }];
        Root { searcher, task, side, stones, findings, proof_nodes: 0 }
    };
    let last_depth = watch.limits().depth.map_or(MAX_DEPTH, |depth| depth.clamp(1, MAX_DEPTH));
    let help = |_| {
        let mut root = new_root();
        for depth in 1..=last_depth {
            root.iterate(depth);
        }
    };
    with_helpers(task.threads, watch, help, || new_root().deepen(last_depth, context))
}

/// The answer where there is nothing to search: a six, a loss at once, a dead draw or an empty board.
fn settled(
    board: &mut Board,
    side: Colour,
    stones: usize,
    task: Task<'_>,
    random: &mut fastrand::Rng,
) -> Option<Vec<Line>> {
    let exact = |turns: &[Pair], score| Line { certainty: Certainty::Exact, ..plain_line(turns, score, 1) };
    if board.winning_turn(side, stones).is_some() {
        let mut sixes: Vec<Pair> = board.threats(side).filter(|gaps| gaps.len() <= stones).collect();
        sixes.sort_unstable_by_key(|&gaps| (gaps.len(), gaps));
        sixes.dedup();
        // No stone may follow a six.
        let ends_early = |gaps: Pair| gaps.len() == 2 && gaps.cells().any(|gap| sixes.contains(&Pair::single(gap)));
        Some(sixes.iter().filter(|&&gaps| !ends_early(gaps)).map(|&gaps| exact(&[gaps], Score::WinIn(1))).collect())
    } else if board.threat_count(side.opponent()) > stones {
        let turn = greedy::turn(board, side, stones, random);
        board.place_turn(turn, side);
        let turns: Vec<Pair> = std::iter::once(turn).chain(board.winning_turn(side.opponent(), 2)).collect();
        Some(vec![exact(&turns, Score::LossIn(1))])
    } else if task.lines > 1 {
        None
    } else if let Some(turn) = draw::drawing_turn(board, side, stones, random) {
        Some(vec![exact(&[turn], Score::Points(0))])
    } else {
        let turn = board.stones().is_empty().then(|| greedy::turn(board, side, stones, random))?;
        Some(vec![plain_line(&[turn], Score::Points(0), 1)])
    }
}

pub(super) struct Root<'a> {
    pub searcher: Searcher<'a>,
    task: Task<'a>,
    pub side: Colour,
    pub stones: usize,
    /// Best first, and never empty.
    pub findings: Vec<Finding>,
    /// The nodes spent on threat searches from the root.
    proof_nodes: u64,
}

impl Root<'_> {
    fn deepen(mut self, last_depth: u32, context: &mut Context<'_>) -> Report {
        let blocks = self.searcher.board.blocks(self.side.opponent()).unwrap_or_default();
        let is_forced = match self.stones {
            1 => blocks.singles.len() == 1,
            _ => blocks.singles.is_empty() && blocks.pairs.len() == 1,
        };
        let mut win = None;
        for depth in 1..=last_depth {
            let before = self.findings[0];
            win = win.or_else(|| self.seek_win(depth));
            if win.is_none() || self.task.lines > 1 {
                self.iterate(depth);
                self.check_findings();
            }
            if let Some(win) = win {
                self.put_first(Finding::won(win, depth));
            }
            let best = self.findings[0];
            // A lost position gets a second look, to find the longest defence.
            let is_over = self.findings.iter().all(|finding| finding.proof.is_some()) && (best.score > 0 || depth > 1);
            let unrest = if best.turn != before.turn || best.score < before.score - 50 { 1.5 } else { 0.8 };
            let has_time = !self.searcher.meter.is_stopped() && context.watch.allows_iteration(unrest);
            if is_over || !has_time || (is_forced && self.task.is_play) || depth == last_depth {
                break;
            }
            (context.progress)(&self.report(context.watch));
        }
        let report = self.report(context.watch);
        (context.progress)(&report);
        report
    }

    fn put_first(&mut self, finding: Finding) {
        if self.findings[0].score <= finding.score || self.findings[0].proof.is_none() {
            self.findings.retain(|other| other.turn != finding.turn && other.depth > 0);
            self.findings.insert(0, finding);
            self.findings.truncate(self.task.lines);
        }
    }

    /// Gives the threat search its share of the nodes so far. It goes on where it left off, since
    /// its table remembers what has failed.
    fn seek_win(&mut self, depth: u32) -> Option<Win> {
        let (before, stones) = (self.searcher.meter.nodes(), self.stones);
        let searched = before - self.proof_nodes;
        let nodes = match self.task {
            Task { is_solve: true, .. } => 12_000 + 3 * searched,
            // Several lines take long to reach any depth, and must not hide a win that `solve` finds at once.
            Task { lines: 2.., is_play: false, .. } => 12_000 + searched / 4,
            _ => 40 + searched / 16,
        };
        let mut prover = self.searcher.prover(self.side, nodes);
        let mut win = prover.known_win(stones);
        for effort in [Effort::QUICK, Effort::CAREFUL, Effort::THOROUGH] {
            win = win.or_else(|| prover.prove(stones, effort));
        }
        let mut prover = self.searcher.prover(self.side, nodes);
        for turns in (4..=2 * depth.min(10) as u8).step_by(2) {
            win = win.or_else(|| {
                prover.prove(stones, Effort { turns, singles: turns / 3, width: 3 * turns.min(16), ..Effort::CAREFUL })
            });
        }
        let mut prover = self.searcher.prover(self.side, 1000 + searched / 16);
        while let Some(shorter) =
            win.and_then(|win| prover.prove(stones, Effort { turns: win.turns - 1, ..Effort::THOROUGH }))
        {
            win = Some(shorter);
        }
        self.proof_nodes += self.searcher.meter.nodes() - before;
        win
    }

    /// Finds the best turn, then the best of the others, and so on.
    fn iterate(&mut self, depth: u32) {
        let node =
            Node { side: self.side, stones: self.stones, depth: depth as i32 * TURN, ply: 0, alpha: -WIN, beta: WIN };
        let (mut found, mut turns) = (Vec::new(), Vec::new());
        while found.len() < self.task.lines && !self.searcher.meter.is_stopped() {
            let earlier = self.findings.iter().find(|finding| finding.depth > 0 && !turns.contains(&finding.turn));
            let earlier = earlier.copied();
            let best = self.searcher.try_turns(node, earlier.map(|finding| finding.turn), &turns);
            let finding = match (best, earlier) {
                // The favourite has just been refuted, and this turn has not.
                (Best { score, turn: Some(_), unfinished: Some(turn) }, Some(earlier))
                    if score < -DECIDED && earlier.score > -DECIDED =>
                {
                    Finding { turn, ..earlier }
                }
                (Best { score, turn: Some(turn), .. }, _) => Finding { turn, score, depth, proof: None },
                _ => break,
            };
            turns.push(finding.turn);
            found.push(finding);
        }
        found.sort_by_key(|finding| -finding.score);
        let is_partial = self.searcher.meter.is_stopped() || found.is_empty();
        let is_kept = |old: &&Finding| is_partial && !turns.contains(&old.turn) && (old.depth > 0 || turns.is_empty());
        found.extend(self.findings.iter().filter(is_kept));
        found.truncate(self.task.lines);
        // An iteration that was cut short leaves scores of two depths.
        found.sort_by_key(|finding| -finding.score);
        self.findings = found;
    }

    /// The main search tries only some defences, so its wins and losses are put to the prover.
    fn check_findings(&mut self) {
        let (side, searcher) = (self.side, &mut self.searcher);
        let nodes = 2000 + searcher.meter.nodes() / self.findings.len() as u64;
        for (rank, finding) in self.findings.iter_mut().enumerate().filter(|(_, finding)| finding.score.abs() > DECIDED)
        {
            let is_win = finding.score > 0;
            // The best turn's loss is reported as the position's, so all other turns must lose too.
            let bound = (rank == 0 && !is_win)
                .then(|| searcher.prover(side.opponent(), nodes).refute(self.stones, Effort::GUIDED));
            let key = searcher.board.key(side, self.stones);
            searcher.board.place_turn(finding.turn, side);
            let stones = searcher.board.turn_length();
            finding.proof = if is_win {
                searcher.prover(side, nodes).win_after(finding.turn, Effort::GUIDED)
            } else if bound == Some(None) {
                None
            } else {
                let win = searcher.prover(side.opponent(), nodes).prove(stones, Effort::GUIDED);
                win.map(|win| Win { turns: win.turns.max(bound.flatten().unwrap_or(0)), ..win })
            };
            searcher.board.undo_turn(finding.turn);
            if let Some(win) = finding.proof.filter(|_| is_win && rank == 0) {
                searcher.shared.proofs.store_win(key, win);
            }
        }
    }
}
