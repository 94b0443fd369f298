//! Alpha-beta over pairs of stones, with a threat search at every node.

use super::Position;
use super::board::Board;
use super::cell::{Cell, CellSet, Pair};
use super::greedy::{self, gain};
use super::meter::Meter;
use super::proof::Prover;
use crate::base::Colour;
use crate::search::{Certainty, Context, Entry, Line, Report, Score, Table};

const WIN: i32 = 30_000;
const DECIDED: i32 = WIN - 1000;
const MAX_DEPTH: u32 = 40;
const PROOF_NODES: u64 = 40;
const ROOT_PROOF_NODES: u64 = 5000;

struct Search<'a> {
    board: Board,
    table: &'a Table,
    meter: Meter<'a>,
}

/// The best `lines` turns. With `hurry`, a forced turn comes at once.
pub fn run(position: &Position, lines: usize, hurry: bool, proof_nodes: u64, context: &mut Context<'_>) -> Report {
    let (side, stones) = (position.side(), position.stones_left());
    let mut search = Search { board: Board::new(position), table: context.table, meter: Meter::new(context.watch) };
    let fallback = greedy::turn(&mut search.board, side, stones, context.random);
    let mut report = Report { lines: vec![line(&[fallback], 0, 0)], ..Report::default() };
    let nodes = proof_nodes.max(ROOT_PROOF_NODES);
    let mut prover = Prover::new(&mut search.board, search.table, &mut search.meter, side, nodes);
    let proved = prover.prove(stones).map(|win| Line {
        score: Score::WinIn(win.turns.into()),
        certainty: Certainty::Exact,
        ..line(&prover.line(win), 0, win.turns.into())
    });
    let mut turns: Vec<(i32, Pair)> = search.turns(side, stones, 60.max(lines)).into_iter().map(|t| (0, t)).collect();
    let mut last_depth = context.watch.limits().depth.unwrap_or(MAX_DEPTH).min(MAX_DEPTH);
    if proved.is_some() || turns.is_empty() || (hurry && turns.len() == 1) {
        last_depth = 0;
        report.lines = proved.map_or(report.lines, |line| vec![line]);
    }
    for depth in 1..=last_depth {
        let mut scored: Vec<(i32, Pair)> = Vec::new();
        for &(_, turn) in &turns {
            let alpha = scored.get(lines - 1).map_or(-WIN, |&(score, _)| score);
            let score = search.try_turn(side, turn, 0, depth as i32, 0, [alpha, WIN]);
            if search.meter.is_stopped() {
                break;
            }
            scored.insert(scored.partition_point(|&(other, _)| other >= score), (score, turn));
        }
        if scored.len() >= lines.min(turns.len()) {
            report.lines = scored.iter().take(lines).map(|&(score, turn)| line(&[turn], score, depth)).collect();
        }
        (report.nodes, report.elapsed) = (search.meter.total(), context.watch.elapsed());
        (context.progress)(&report);
        turns = scored;
        if !context.watch.allows_iteration(1.0) || (depth >= 2 && turns[0].0.abs() > DECIDED) {
            break;
        }
    }
    (report.nodes, report.elapsed) = (search.meter.total(), context.watch.elapsed());
    if last_depth == 0 {
        (context.progress)(&report);
    }
    report
}

pub fn line(turns: &[Pair], score: i32, depth: u32) -> Line {
    Line {
        moves: turns.iter().flat_map(|turn| turn.moves()).collect(),
        turn_length: turns[0].len(),
        score: Score::Points(score),
        certainty: Certainty::Estimate,
        depth,
    }
}

impl Search<'_> {
    fn try_turn(&mut self, side: Colour, turn: Pair, mut worth: i32, depth: i32, ply: i32, window: [i32; 2]) -> i32 {
        for cell in turn.cells() {
            worth += gain(&self.board, cell, side);
            self.board.place(cell, side);
        }
        let score = -self.node(side.opponent(), -worth, depth - 1, ply + 1, [-window[1], -window[0]]);
        self.board.undo_turn(turn);
        score
    }

    fn node(&mut self, side: Colour, worth: i32, depth: i32, ply: i32, [mut alpha, beta]: [i32; 2]) -> i32 {
        self.meter.tick();
        let stones = self.board.empties().min(2);
        if stones == 0 || self.meter.is_stopped() {
            return 0;
        }
        let threats = self.board.threat_count(side.opponent());
        if depth <= 0 && threats < 2 && worth >= beta {
            return worth;
        }
        let nodes = PROOF_NODES << (2 * depth.clamp(0, 3));
        if let Some(win) = Prover::new(&mut self.board, self.table, &mut self.meter, side, nodes).prove(stones) {
            return WIN - ply - 2 * i32::from(win.turns);
        } else if threats > stones {
            return -WIN + ply + 3;
        } else if depth <= 0 && threats < 2 {
            return worth;
        }
        let key = self.board.key(side, stones);
        let mut turns = self.turns(side, stones, 20);
        let hashed = self.table.probe(key).map(|entry| Pair::from_bits(entry.payload));
        if let Some(place) = turns.iter().position(|&turn| Some(turn) == hashed) {
            turns[..=place].rotate_right(1);
        }
        let mut best = (-WIN, Pair::default());
        for turn in turns {
            let score = self.try_turn(side, turn, worth, depth, ply, [alpha, beta]);
            if score > best.0 {
                best = (score, turn);
            }
            alpha = alpha.max(score);
            if alpha >= beta || self.meter.is_stopped() {
                break;
            }
        }
        self.table.store(key, Entry { payload: best.1.to_bits(), depth: depth.max(0) as u8 });
        best.0
    }

    /// The best-looking turns that block every threat, each pair once.
    fn turns(&mut self, side: Colour, stones: usize, width: usize) -> Vec<Pair> {
        let breadth = 2 + 2 * width.isqrt();
        let mut turns = Vec::new();
        let firsts = match self.board.blocks(side.opponent()) {
            Some(blocks) => {
                turns.extend(blocks.pairs.iter().filter(|_| stones == 2).map(|&pair| (0, pair)));
                blocks.singles.iter().map(|&cell| (gain(&self.board, cell, side), cell)).collect()
            }
            None => self.best_cells(side, breadth),
        };
        for (first_gain, first) in firsts {
            if stones == 1 {
                turns.push((first_gain, Pair::single(first)));
                continue;
            }
            self.board.place(first, side);
            for (second_gain, second) in self.best_cells(side, breadth) {
                turns.push((first_gain + second_gain, Pair::new(first, second)));
            }
            self.board.undo();
        }
        turns.sort_unstable_by_key(|&(gain, turn)| (-gain, turn));
        turns.dedup();
        turns.into_iter().take(width).map(|(_, turn)| turn).collect()
    }

    fn best_cells(&mut self, side: Colour, count: usize) -> Vec<(i32, Cell)> {
        self.meter.tick();
        let mut near = CellSet::default();
        self.board.add_gaps(side, 1, &mut near);
        self.board.add_gaps(side.opponent(), 2, &mut near);
        let cells = if near.iter().count() < count { self.board.empty() } else { &near };
        let mut ranked: Vec<_> = cells.iter().map(|cell| (gain(&self.board, cell, side), cell)).collect();
        let centre = self.board.size() / 2;
        ranked.sort_unstable_by_key(|&(gain, cell)| {
            (-gain, cell.row().abs_diff(centre) + cell.column().abs_diff(centre), cell)
        });
        ranked.truncate(count);
        ranked
    }
}
