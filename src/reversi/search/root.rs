//! Iterative deepening: ever deeper midgame searches, then ever less selective ones to the end.

use crate::simd::vectorised;
use std::cmp::Reverse;

use super::probcut::Selectivity;
use super::stored::Stored;
use super::wipe_out::{self, Hunt, MOST_ATTACKS};
use super::{INFINITY, Node, Searcher, Tuning, Window, score_step};
use crate::base::{Move, Point};
use crate::reversi::Position;
use crate::reversi::board::{self, Bits, Board, Job, with_board};
use crate::reversi::endgame;
use crate::reversi::eval::{DISC, Evaluator, disc_scale};
use crate::search::{BusyTable, Certainty, Context, Line, Report, Score, with_helpers};

/// The deepest midgame search, which keeps its depth within the table's byte.
const MAX_DEPTH: u32 = 200;

/// What a search is asked for, within the limits of its watch.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    /// How many of the best moves get a score of their own.
    pub lines: usize,
    pub depth: Option<u32>,
    /// Only the exact result matters, so the steps on the way there are as few as pay for themselves.
    pub is_for_proof: bool,
    /// Whether it looks out for wipe-outs, however far beyond its depth they are.
    pub is_wary: bool,
    /// Only a move is wanted, so a risky one need not get a score.
    pub is_for_play: bool,
    pub tuning: Tuning,
}

#[derive(Clone, Copy)]
struct Stage {
    depth: u32,
    selectivity: Selectivity,
}

impl Plan {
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
        let (table, watch, threads) = (context.table, context.watch, context.settings.threads);
        let busy = BusyTable::of(threads);
        let root =
            || Root::new(Searcher::new(board, evaluator, plan.tuning, table, watch, busy.as_ref()), position, plan);
        let report = |lines: Vec<Line>| Report { lines, nodes: watch.nodes(), elapsed: watch.elapsed() };
        let mut main = || root().lead(&mut |lines| (context.progress)(&report(lines.to_vec())));
        report(if threads > 1 { with_helpers(threads, watch, |_| root().follow(), main) } else { main() })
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
}

impl<'a, B: Board> Root<'a, B> {
    fn new(mut searcher: Searcher<'a, B>, position: &Position, plan: Plan) -> Self {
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
        let mut root =
            Root { searcher, node, plan, moves, fatal: Vec::new(), is_decided: false, symmetries, wanted: plan.lines };
        if plan.is_wary {
            root.find_wipe_outs();
        }
        if plan.is_wary && plan.is_for_play && B::IS_WIDE && !root.is_decided {
            root.shun_risks();
        }
        root.plan.lines = plan.lines.min(root.moves.len());
        root
    }

    /// Sets aside the moves that lose every disc, unless all do. Then those that last longest stay.
    /// A move that takes every disc comes first, and is all that a search for one move needs.
    fn find_wipe_outs(&mut self) {
        let (node, most) = (&self.node, self.searcher.board.shape().area * DISC);
        let [mut attack, mut defence] = [wipe_out::NODES / 4, wipe_out::NODES]
            .map(|nodes| Hunt::new(&self.searcher.board, self.searcher.watch, nodes));
        for attacks in 1..=MOST_ATTACKS {
            let after = |candidate: &RootMove<B::Bits>| node.discs_after(candidate.cell, candidate.flips);
            let wins = |(victim, attacker)| attack.is_lost(victim, attacker, attacks - 1);
            if let Some(place) = self.moves.iter().map(after).position(wins).filter(|_| self.wanted == 1) {
                self.moves = vec![RootMove { score: most, ..self.moves[place] }];
                self.is_decided = true;
                return;
            }
            // The long attacks are costly, and matter only after the few moves that may be chosen.
            let mut wanted_safe = if attacks <= 3 { usize::MAX } else { 8 };
            let (fatal, safe): (Vec<_>, Vec<_>) = self.moves.iter().partition(|candidate| {
                let (attacker, victim) = after(candidate);
                let is_fatal = wanted_safe > 0 && defence.attack(attacker, victim, attacks);
                wanted_safe = wanted_safe.saturating_sub(usize::from(!is_fatal));
                is_fatal
            });
            let lost = fatal.into_iter().map(|candidate| RootMove { score: -most, ..candidate });
            if safe.is_empty() {
                (self.moves, self.is_decided) = (lost.collect(), true);
                return;
            }
            self.fatal.splice(..0, lost);
            self.moves = safe;
        }
    }

    /// A side that is well ahead with a safe move gives up those that come close to a wipe-out. It does
    /// so only in the first half of a game, where no score is exact that a missing move could spoil.
    fn shun_risks(&mut self) {
        let Searcher { board, watch, .. } = &self.searcher;
        let area = board.shape().area;
        let is_leading = |moves: &[RootMove<B::Bits>]| moves.first().is_some_and(|best| best.score > area * DISC / 10);
        if 2 * self.node.empties as i32 <= area || !is_leading(&self.moves) {
            return;
        }
        let safe_moves = |nodes| {
            let is_safe = |candidate: &RootMove<B::Bits>| {
                let (attacker, victim) = self.node.discs_after(candidate.cell, candidate.flips);
                Hunt::new(board, watch, nodes).finds_escape(attacker, victim)
            };
            self.moves.iter().copied().filter(is_safe).collect::<Vec<_>>()
        };
        if let Some(safe) = wipe_out::ESCAPE_NODES.into_iter().map(safe_moves).find(|safe| is_leading(safe)) {
            self.moves = safe;
        }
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
        let mut unrest = 1.0_f64;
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
            unrest = if has_wavered { 1.6 } else { (unrest * 0.85).max(0.7) };
            if !is_finished || !self.searcher.watch.allows_iteration(unrest) {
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
    /// narrow round the last score, and widens until it holds the new one.
    fn aspire(&mut self, line: usize, depth: u32) -> bool {
        let step = score_step(depth, self.node.empties);
        let round = |score: i32| ((score + step / 2).div_euclid(step) * step).clamp(-INFINITY, INFINITY);
        let mut width = if step > 1 { step } else { self.disc_scale() * self.searcher.tuning.aspiration / 16 };
        let guess = round(self.moves[line].score);
        let mut window = Window { alpha: guess - width, beta: guess + width };
        loop {
            let score = self.try_moves(line, window, depth);
            if self.searcher.halt.is_some() {
                return false;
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

    fn lines(&self, stage: Stage, is_finished: bool) -> Vec<Line> {
        let is_final = is_finished && stage.depth == self.node.empties;
        let line = |candidate: &RootMove<B::Bits>| Line {
            moves: vectorised!(self.searcher.board.simd(), || self.expected_play(candidate, stage.depth),),
            turn_length: 1,
            score: Score::Centidiscs(candidate.score * 100 / DISC),
            certainty: if is_final { stage.selectivity.certainty() } else { Certainty::Estimate },
            depth: stage.depth,
        };
        let lines = self.moves[..self.plan.lines].iter().map(line);
        let fatal = self.fatal.iter().map(|candidate| Line { certainty: Certainty::Exact, ..line(candidate) });
        lines.chain(fatal).flat_map(|line| self.images(line)).take(self.wanted).collect()
    }

    /// The line, then its images that start with other moves.
    fn images(&self, line: Line) -> Vec<Line> {
        let size = self.searcher.board.shape().size;
        let mut images = vec![line];
        for &symmetry in self.symmetries[1..].iter().take_while(|_| self.wanted > 1) {
            let turned = |played: &Move| {
                played.point().map_or(Move::Pass, |point| Move::Place(point.transformed(symmetry, size)))
            };
            let moves: Vec<Move> = images[0].moves.iter().map(turned).collect();
            if images.iter().all(|image| image.moves[0] != moves[0]) {
                images.push(Line { moves, ..images[0].clone() });
            }
        }
        images
    }

    /// The move, then the table's moves for as long as they lead to its score.
    #[inline(always)]
    fn expected_play(&self, candidate: &RootMove<B::Bits>, depth: u32) -> Vec<Move> {
        let board = &self.searcher.board;
        let mut moves = vec![Move::Place(board.shape().point(candidate.cell))];
        let (mut own, mut other) = self.node.discs_after(candidate.cell, candidate.flips);
        let mut score = -candidate.score;
        for depth in (1..depth).rev() {
            if board.moves(own, other).is_none() && !board.moves(other, own).is_none() {
                (own, other, score) = (other, own, -score);
                moves.push(Move::Pass);
            }
            let stored = Stored::find(self.searcher.table, board::key(&own, &other));
            let stored = stored.filter(|stored| stored.is_lower && stored.score == score && stored.depth >= depth);
            let Some(cell) = stored.and_then(|stored| stored.best).filter(|&cell| board.moves(own, other).has(cell))
            else {
                break;
            };
            moves.push(Move::Place(board.shape().point(cell)));
            let flips = board.flips(own, other, cell);
            (own, other, score) = (other ^ flips, own ^ flips ^ B::Bits::single(cell), -score);
        }
        moves
    }
}
