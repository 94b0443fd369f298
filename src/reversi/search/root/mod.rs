//! Iterative deepening: ever deeper midgame searches, then ever less selective ones to the end.

mod lines;
mod obvious;
mod play_out;
mod wary;

use std::cmp::Reverse;

use super::probcut::Selectivity;
use super::{INFINITY, Node, Searcher, Tuning, Window, score_step};
use crate::base::Point;
use crate::reversi::Position;
use crate::reversi::board::{Bits, Board, Job, with_board};
use crate::reversi::endgame;
use crate::reversi::eval::{DISC, Evaluator, disc_scale};
use crate::search::{BusyTable, Context, Line, Report, ScoreWindow, TimeManager, with_helpers};
use crate::simd::vectorised;

/// The deepest midgame search, which keeps its depth within the table's byte.
const MAX_DEPTH: u32 = 200;
/// Up to this depth a midgame search ignores the plan's window. That costs little, and finds a good move
/// and its line, which a search that fails low does not.
const FULL_WINDOW_DEPTH: u32 = 4;

/// What a search is asked for, within the limits of its time manager.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// How many of the best moves get a score of their own.
    pub lines: usize,
    pub depth: Option<u32>,
    /// Only the exact result matters, so the steps on the way there are as few as pay for themselves.
    pub is_for_proof: bool,
    /// Whether it looks out for wipe-outs, however far beyond its depth they are.
    pub is_wary: bool,
    /// Only a move is wanted, so a risky one need not get a score, nor an obvious one all of the time.
    pub is_for_play: bool,
    /// Whether the line of an exact score goes on to the end of the game.
    pub plays_out: bool,
    pub window: Option<ScoreWindow>,
    pub tuning: Tuning,
}

#[derive(Clone, Copy)]
struct Stage {
    depth: u32,
    selectivity: Selectivity,
}

impl Plan {
    /// The widest window that a search of this depth needs.
    fn widest_window(self, depth: u32, empties: u32) -> Window {
        let Some(ScoreWindow { alpha, beta }) = self.window else { return Window::FULL };
        let window = Window { alpha: (alpha * DISC).div_euclid(100), beta: -(-beta * DISC).div_euclid(100) };
        match depth {
            _ if depth >= empties => window.on_final_scores(),
            ..=FULL_WINDOW_DEPTH => Window::FULL,
            _ => window,
        }
    }

    fn stages(self, empties: u32, is_wide: bool) -> impl Iterator<Item = Stage> {
        let limit = self.depth.unwrap_or(empties).max(1);
        let reaches_end = limit >= empties;
        let gap = if self.is_for_proof { 16 } else { self.tuning.endgame_gap as u32 };
        // A wide board's solver is slower and its last moves flip more, so a short search needs more to fall back on.
        let fallback = if is_wide && !self.is_for_proof { empties.saturating_sub(4).clamp(1, 10) } else { 1 };
        let last = if reaches_end { empties.saturating_sub(gap).max(fallback).min(empties - 1) } else { limit };
        let midgame = (1..=last.min(MAX_DEPTH)).map(|depth| Stage { depth, selectivity: Selectivity::MIDGAME });
        let passes = Selectivity::passes(empties, self.is_for_proof).filter(move |_| reaches_end);
        midgame.chain(passes.map(move |selectivity| Stage { depth: empties, selectivity }))
    }
}

/// Searches a position whose mover has a move other than a pass.
pub fn search(position: &Position, plan: Plan, evaluator: &Evaluator<'_>, context: &mut Context<'_>) -> Report {
    with_board(position.size(), context.settings.cpu, Search { position, plan, evaluator, context })
}

struct Search<'a, 'b> {
    position: &'a Position,
    plan: Plan,
    evaluator: &'a Evaluator<'a>,
    context: &'a mut Context<'b>,
}

impl Job for Search<'_, '_> {
    type Output = Report;

    fn run<B: Board>(self, board: &B) -> Report {
        let Search { position, plan, evaluator, context } = self;
        let (table, time_manager, threads) = (context.table, context.time_manager, context.settings.threads);
        let (busy, uncounted) = (BusyTable::of(threads), time_manager.uncounted());
        let searcher = || Searcher::new(board, evaluator, plan.tuning, table, time_manager, busy.as_ref());
        let root = || Root::new(searcher(), position, plan, &uncounted);
        let report = |lines: Vec<Line>| Report { lines, nodes: time_manager.nodes(), elapsed: time_manager.elapsed() };
        let mut main = || root().lead(&mut |lines| (context.progress)(&report(lines.to_vec())));
        report(if threads > 1 { with_helpers(threads, time_manager, |_| root().follow(), main) } else { main() })
    }
}

#[derive(Clone, Copy)]
struct RootMove<Bits> {
    cell: usize,
    flips: Bits,
    score: i32,
}

struct Root<'a, B: Board> {
    searcher: Searcher<'a, B>,
    node: Node<B>,
    plan: Plan,
    /// Best first, without the mirror images of others, which need no search of their own.
    moves: Vec<RootMove<B::Bits>>,
    /// The moves after which the opponent can take every disc, the slowest loss first. They are not in `moves`.
    fatal: Vec<RootMove<B::Bits>>,
    /// Whether `moves` are proved wipe-outs, won or lost, so that nothing is left to search.
    is_decided: bool,
    symmetries: Vec<u8>,
    /// How many lines a report has, mirror images included.
    wanted: usize,
    /// Takes the place of the searcher's time manager while a line is played out.
    uncounted: &'a TimeManager,
}

impl<'a, B: Board> Root<'a, B> {
    fn new(mut searcher: Searcher<'a, B>, position: &Position, plan: Plan, uncounted: &'a TimeManager) -> Self {
        let node = Node::<B>::new(position, searcher.evaluator);
        let shape = searcher.board.shape().clone();
        let symmetries: Vec<u8> = position.symmetries().collect();
        let is_first_image = |point: Point| symmetries.iter().all(|&turn| point.transformed(turn, shape.size) >= point);
        let mut moves = Vec::new();
        vectorised!(searcher.board.simd(), || {
            for cell in
                searcher.board.moves(node.own, node.other).cells().filter(|&cell| is_first_image(shape.point(cell)))
            {
                let flips = searcher.board.flips(node.own, node.other, cell);
                let score = -searcher.frontier(&node.after(cell, flips, searcher.evaluator), Window::FULL, 0);
                moves.push(RootMove { cell, flips, score });
            }
        });
        moves.sort_by_key(|candidate| Reverse(candidate.score));
        let (fatal, wanted) = (Vec::new(), plan.lines);
        let mut root = Root { searcher, node, plan, moves, fatal, is_decided: false, symmetries, wanted, uncounted };
        if plan.is_wary {
            root.find_wipe_outs();
        }
        if plan.is_wary && plan.is_for_play && B::IS_WIDE && !root.is_decided {
            root.shun_risks();
        }
        root.plan.lines = plan.lines.min(root.moves.len());
        root
    }

    /// The main thread's work: all stages, with a report after each.
    fn lead(mut self, progress: &mut dyn FnMut(&[Line])) -> Vec<Line> {
        if self.is_decided {
            let lines = self.lines(Stage { depth: self.node.empties, selectivity: Selectivity::EXACT }, true);
            self.searcher.poll();
            progress(&lines);
            return lines;
        }
        let mut lines = self.lines(Stage { depth: 1, selectivity: Selectivity::MIDGAME }, false);
        let mut instability = 1.0_f64;
        for stage in self.plan.stages(self.node.empties, B::IS_WIDE) {
            let before = self.moves[0];
            let is_finished = self.run_stage(stage);
            let best = self.moves[0];
            if is_finished {
                lines = self.lines(stage, true);
                progress(&lines);
            } else if best.cell != before.cell && self.plan.lines == 1 {
                // A move that has overtaken the old best is better, though its score is only a bound.
                lines = self.lines(stage, false);
            }
            let has_wavered = best.cell != before.cell || best.score < before.score - 2 * self.disc_scale();
            instability = if has_wavered { 1.6 } else { (instability * 0.85).max(0.7) };
            let may_go_on = is_finished && self.searcher.time_manager.allows_iteration(instability);
            if !may_go_on || (!has_wavered && self.is_obvious(stage.depth)) {
                break;
            }
        }
        lines
    }

    /// A helper's work, which reaches the main thread through the table.
    fn follow(mut self) {
        for stage in self.plan.stages(self.node.empties, B::IS_WIDE) {
            if self.is_decided || !self.run_stage(stage) {
                break;
            }
        }
    }

    fn disc_scale(&self) -> i32 {
        disc_scale(self.searcher.board.shape().area)
    }

    /// Tells whether the stage was finished.
    fn run_stage(&mut self, stage: Stage) -> bool {
        self.searcher.selectivity = stage.selectivity;
        // The moves were sorted by a search of one ply.
        let is_new = stage.depth > 1 || self.node.empties == 1;
        self.searcher.cache.prepare(stage.depth);
        if stage.depth + endgame::MAX_EMPTIES >= self.node.empties {
            self.searcher.endgame.prepare(stage.depth);
        }
        let is_finished = !is_new || (0..self.plan.lines).all(|line| self.aspire(line, stage.depth));
        if is_finished {
            self.moves[..self.plan.lines].sort_by_key(|candidate| Reverse(candidate.score));
        }
        self.searcher.poll();
        is_finished
    }

    /// Brings the best of the moves from `line` on to that place, with its score. The window starts
    /// narrow round the last score, and widens until it holds the new one, or that is outside the plan's window.
    fn aspire(&mut self, line: usize, depth: u32) -> bool {
        let step = score_step(depth, self.node.empties);
        let round = |score: i32| ((score + step / 2).div_euclid(step) * step).clamp(-INFINITY, INFINITY);
        let mut width = if step > 1 { step } else { self.disc_scale() * self.searcher.tuning.aspiration / 16 };
        let guess = round(self.moves[line].score);
        let mut window = Window { alpha: guess - width, beta: guess + width };
        let widest = self.plan.widest_window(depth, self.node.empties);
        loop {
            window = window.within(widest, step);
            let score = self.try_moves(line, window, depth);
            if self.searcher.halt.is_some() {
                return false;
            } else if !widest.contains(score) {
                self.moves[line].score = score;
                return true;
            } else if score <= window.alpha {
                window = Window { alpha: round(score - width), beta: score + step };
            } else if score >= window.beta {
                window = Window { alpha: score - step, beta: round(score + width) };
            } else {
                return true;
            }
            width = (width + width / 2).min(INFINITY);
            // Selective searches can disagree with each other for ever; a full window ends that.
            if width > 16 * self.disc_scale() {
                window = Window::FULL;
            }
        }
    }

    fn try_moves(&mut self, line: usize, mut window: Window, depth: u32) -> i32 {
        let busy = self.searcher.busy_table(&self.node, depth);
        let mut queue: Vec<_> = self.moves[line..].iter().map(|&candidate| (candidate, false)).collect();
        let (mut best, mut place) = (-INFINITY, 0);
        while let Some(&(candidate, was_put_off)) = queue.get(place).filter(|_| window.alpha < window.beta) {
            place += 1;
            let child = self.node.after(candidate.cell, candidate.flips, self.searcher.evaluator);
            let mark = busy.filter(|_| place > 1 && !was_put_off).map(|busy| busy.enter(child.key()));
            if matches!(mark, Some(None)) {
                queue.push((candidate, true));
                continue;
            }
            let reduction = self.searcher.reduction(&self.node, depth, place - 1, 0);
            let score = self.searcher.score_move(&child, window, depth, place - 1, reduction);
            if self.searcher.halt.is_some() {
                break;
            }
            best = best.max(score);
            if score > window.alpha {
                window.alpha = score;
                self.moves.retain(|other| other.cell != candidate.cell);
                self.moves.insert(line, RootMove { score, ..candidate });
            }
        }
        best
    }
}
