//! Builds the opening book by drop-out expansion: the lines that lose least against the best turns go deepest.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, hash_map};
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::selfplay::{points_of, turn_of};
use crate::app::batch::cores;
use crate::app::batch::messages::progress_bar;
use crate::app::batch::pool::{self, Order};
use crate::app::train::files;
use crate::base::{Move, Point};
use crate::connect6::Position;
use crate::connect6::learning::{BOOK, Book, Pair};
use crate::engine::{Engine, Goal, Search};
use crate::game;
use crate::search::{Line, Score, Settings, StopToken};

const SIZE: u8 = 19;
/// The book keeps a turn that is within this many points of the best. The margin is doubled for White's first turn.
const MARGIN: i32 = 15;
/// The cheapest lines are searched first. A line costs this many points for each turn, plus the points that its turns
/// lose against the best turns.
const TURN_COST: i32 = 32;
/// Scores are clamped to ±`DECIDED`. A position with such a score is too lopsided to need the book, and gets no turns.
const DECIDED: i32 = 250;
/// A turn with this score or less is left out, since it may be a forced loss that is too deep for `is_refuted` to find.
const RISKY: i32 = -30;
/// How many positions are searched in parallel. It is fixed, so that the book does not depend on the number of cores.
const ROUND: usize = 16;
/// The book answers White's first turn if both stones are within this many cells of Black's first stone.
const FIRST_REACH: u8 = 3;

#[derive(clap::Args)]
pub struct Arguments {
    /// The book file to write.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Replace that file even if it holds games, or data of another kind.
    #[arg(long)]
    force: bool,
    /// The most positions that are searched.
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = clap::value_parser!(u32).range(1..))]
    positions: u32,
    /// The most turns that the book holds after Black's first stone.
    #[arg(long, value_name = "N", default_value_t = 4)]
    turns: u8,
    /// The most turns that the book keeps for a position; twice as many for White's first turn.
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    width: u8,
    /// Nodes for a position that ends a line; earlier ones get more. The prover has one to eight times as many to
    /// refute a turn.
    #[arg(long, value_name = "N", default_value_t = 500_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// The weights to search with [default: the built-in ones].
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// The cores to use; any number gives the same book [default: all].
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

struct Choice {
    turn: Pair,
    points: i32,
    after: Position,
}

struct BookNode {
    position: Position,
    /// The score of the position's best turn, even if the book leaves that turn out.
    points: i32,
    choices: Vec<Choice>,
}

/// The searched positions, by [`node_key`].
type BookTree = BTreeMap<(usize, u64), BookNode>;

fn stones(position: &Position) -> usize {
    position.size().pow(2) - position.empties()
}

/// The number of stones and the book's key, so that positions sort by depth.
fn node_key(position: &Position) -> (usize, u64) {
    (stones(position), Book::key(position))
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let target = files::target(&arguments.out, BOOK, arguments.force);
    files::check_output(&target, &arguments.weights)?;
    let engine = |_| files::engine(Settings::default().hash_mib, arguments.weights.as_deref());
    let threads = arguments.threads.map_or_else(cores, NonZeroUsize::get).min(ROUND);
    let mut engines = (0..threads).map(engine).collect::<anyhow::Result<Vec<_>>>()?;
    let (mut tree, mut book, mut deeper) = (arguments.grow(&mut engines)?, Book::default(), BookTree::new());
    // Positions are processed in layers with equal numbers of stones, the deepest first, so that each layer's scores
    // can be backed up into the one before.
    while let Some(&(stones, _)) = tree.keys().next_back() {
        let mut layer = tree.split_off(&(stones, 0));
        in_parallel(&mut engines, layer.values_mut(), |engine, node| arguments.choose(engine, node, &deeper))?;
        for BookNode { position, choices, .. } in layer.values() {
            choices.iter().for_each(|choice| book.insert(position, choice.turn, choice.points as i16));
        }
        let kept = layer.values().filter(|node| !node.choices.is_empty()).count();
        writeln!(std::io::stdout(), "turn={} positions={kept}", stones.div_ceil(2))?;
        deeper = layer;
    }
    files::write(&target, book.encode())
}

fn in_parallel<J: Send, T: Send>(
    engines: &mut [Engine],
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut Engine, J) -> anyhow::Result<T> + Sync,
) -> anyhow::Result<Vec<T>> {
    let (mut results, order) = (Vec::new(), Order::Submitted { ahead: ROUND });
    let work = |engine: &mut &mut Engine, job| work(engine, job);
    pool::run(engines, jobs, order, &StopToken::default(), work, |result| result.map(|result| results.push(result)))?;
    Ok(results)
}

fn search(engine: &mut Engine, position: &Position, goal: Goal, nodes: u64) -> anyhow::Result<Vec<Line>> {
    engine.clear();
    Ok(engine.think(&game::Position::Connect6(*position), Search::new(goal).nodes(nodes))?.lines)
}

/// The line's score for the mover, clamped to ±`DECIDED`. A proved win or loss gets the limit.
fn points(line: &Line) -> i32 {
    i32::from(points_of(line)).clamp(-DECIDED, DECIDED)
}

impl Choice {
    fn new(position: &Position, turn: Pair, points: i32) -> anyhow::Result<Choice> {
        let mut after = *position;
        turn.moves().try_for_each(|stone| after.play(stone))?;
        Ok(Choice { turn, points, after })
    }
}

/// Of the choices that lead to symmetric positions, keeps only the first.
fn drop_symmetric(choices: &mut Vec<Choice>) {
    let mut seen = HashSet::new();
    choices.retain(|choice| seen.insert(Book::key(&choice.after)));
}

impl Arguments {
    /// Whether `--turns` lets the book hold a position that comes `turns` turns after `position`.
    fn reaches(&self, position: &Position, turns: usize) -> bool {
        stones(position) / 2 + turns < self.turns.into()
    }

    /// Searches up to `--positions` positions, those at the ends of the cheapest lines first (see `TURN_COST`).
    ///
    /// Most are leaves, and need only their best turn. An inner position is searched for at least twice `--width`
    /// turns, more than the book will keep, since the opponent may play any of them.
    fn grow(&self, engines: &mut [Engine]) -> anyhow::Result<BookTree> {
        let mut start = Position::new(SIZE.into())?;
        start.play(Move::Place(Point::new(SIZE / 2, SIZE / 2)))?;
        let (mut tree, wanted) = (BookTree::new(), self.positions as usize);
        let (mut queue, mut seen) = (BTreeSet::new(), HashMap::from([(node_key(&start), (start, 0))]));
        queue.extend(self.reaches(&start, 0).then_some((0, node_key(&start))));
        let progress = progress_bar(Some(wanted), "positions");
        while let Some(&(min_cost, _)) = queue.first().filter(|_| tree.len() < wanted) {
            // If the queue already holds enough positions to fill the book, all cheaper than any new child could be, no
            // child would be searched. This round's positions are then treated as leaves.
            let is_full = tree.len() + queue.range(..(min_cost + TURN_COST, (0, 0))).count() >= wanted;
            let round: Vec<_> = std::iter::from_fn(|| queue.pop_first()).take(ROUND.min(wanted - tree.len())).collect();
            let expanded = in_parallel(engines, round.iter(), |engine, (_, key)| {
                let (position, _) = seen[key];
                self.expand(engine, position, is_full || !self.reaches(&position, 1))
            })?;
            for ((_, parent), node) in round.into_iter().zip(expanded) {
                for Choice { points, after, .. } in node.choices.iter().filter(|choice| self.reaches(&choice.after, 0))
                {
                    let cost = seen[&parent].1 + TURN_COST + node.points - points;
                    if let hash_map::Entry::Vacant(slot) = seen.entry(node_key(after)) {
                        slot.insert((*after, cost));
                        // The cost of White's first turns is divided by 16 in the queue. Opponents play all sorts of
                        // them, so each should get an answer before lines go deeper.
                        queue.insert((if stones(&node.position) == 1 { cost / 16 } else { cost }, node_key(after)));
                    }
                }
                tree.insert(parent, node);
                progress.inc(1);
            }
        }
        progress.finish_and_clear();
        Ok(tree)
    }

    fn expand(&self, engine: &mut Engine, position: Position, is_leaf: bool) -> anyhow::Result<BookNode> {
        // Nearly every game passes through White's first turn (1 stone on the board) and Black's answer (3 stones), so
        // these get the most turns and nodes.
        let mut choices = match stones(&position) {
            1 => self.first_turns(engine, &position)?,
            3 => self.best_turns(engine, &position, 4 * usize::from(self.width), 8)?,
            _ if is_leaf => self.best_turns(engine, &position, 1, 1)?,
            _ => self.best_turns(engine, &position, 2 * usize::from(self.width), 2)?,
        };
        let points = choices.iter().map(|choice| choice.points).max().unwrap_or(-DECIDED);
        choices.retain(|choice| points < DECIDED && choice.points > -DECIDED);
        Ok(BookNode { position, points, choices })
    }

    /// The best `lines` turns, from a search of `node_factor` times `--nodes`.
    fn best_turns(
        &self,
        engine: &mut Engine,
        position: &Position,
        lines: usize,
        node_factor: u64,
    ) -> anyhow::Result<Vec<Choice>> {
        let lines = search(engine, position, Goal::Analyze(lines), self.nodes.saturating_mul(node_factor))?;
        let choices = lines.iter().map(|line| Choice::new(position, turn_of(line), points(line)));
        let mut choices = choices.collect::<anyhow::Result<_>>()?;
        drop_symmetric(&mut choices);
        Ok(choices)
    }

    /// Every first turn of White within `FIRST_REACH` of the centre, up to symmetry, each scored by a search for
    /// Black's answer.
    fn first_turns(&self, engine: &mut Engine, start: &Position) -> anyhow::Result<Vec<Choice>> {
        let is_near = |point: &Point| point.column.abs_diff(SIZE / 2).max(point.row.abs_diff(SIZE / 2)) <= FIRST_REACH;
        let near: Vec<_> =
            Point::all(SIZE.into()).filter(|point| is_near(point) && start.cell(*point).is_none()).collect();
        let mut choices = Vec::new();
        for (index, &first) in near.iter().enumerate() {
            for &second in &near[..index] {
                choices.push(Choice::new(start, Pair::new(first.into(), second.into()), 0)?);
            }
        }
        drop_symmetric(&mut choices);
        for choice in &mut choices {
            choice.points = -points(&search(engine, &choice.after, Goal::Analyze(1), self.nodes)?[0]);
        }
        Ok(choices)
    }

    /// Picks the node's turns for the book. It backs up scores from `deeper`, the positions one turn later, then keeps
    /// up to `--width` choices that are within `MARGIN` of the best and not proved to lose. Both limits are doubled for
    /// White's first turn.
    fn choose(&self, engine: &mut Engine, node: &mut BookNode, deeper: &BookTree) -> anyhow::Result<()> {
        let (mut choices, is_first) = (std::mem::take(&mut node.choices), stones(&node.position) == 1);
        if is_first && !deeper.is_empty() {
            // A small book may not reach Black's answer to every first turn. It keeps only the turns whose answer was
            // searched.
            choices.retain(|choice| deeper.contains_key(&node_key(&choice.after)));
        }
        for choice in &mut choices {
            // The new score is the mean of the turn's own score and the negated score of the position after it. The
            // latter alone is a maximum of noisy scores, and so is biased.
            if let Some(next) = deeper.get(&node_key(&choice.after)) {
                choice.points = (choice.points - next.points) / 2;
            }
        }
        choices.sort_by_key(|choice| -choice.points);
        let (width, margin) = (usize::from(self.width) << u8::from(is_first), MARGIN << u8::from(is_first));
        for choice in choices {
            node.points = node.choices.first().unwrap_or(&choice).points;
            // White's first turn and Black's answer keep their best choice, however low it scores.
            let is_safe = choice.points > RISKY || node.choices.is_empty() && stones(&node.position) <= 3;
            if !is_safe || node.choices.len() == width || choice.points < node.points - margin {
                break;
            } else if !self.is_refuted(engine, &choice)? {
                node.choices.push(choice);
            }
        }
        Ok(())
    }

    /// Whether the solver finds a forced win for the opponent after `choice`. A turn with a lower score is more
    /// suspect, so it gets more nodes.
    fn is_refuted(&self, engine: &mut Engine, choice: &Choice) -> anyhow::Result<bool> {
        let node_factor = match choice.points {
            ..=-15 => 8,
            -14..=15 => 3,
            _ => 1,
        };
        let lines = search(engine, &choice.after, Goal::Solve, self.nodes.saturating_mul(node_factor))?;
        Ok(matches!(lines[0].score, Score::WinIn(_)))
    }
}

#[test]
fn a_position_that_is_left_out_still_backs_up_its_best_score() {
    let arguments = Arguments {
        out: PathBuf::new(),
        force: false,
        positions: 1,
        turns: 4,
        width: 3,
        nodes: 500,
        weights: None,
        threads: None,
    };
    let (engine, mut position) = (&mut files::engine(2, None).unwrap(), Position::new(SIZE.into()).unwrap());
    for (column, row) in [(9, 9), (9, 11), (11, 7), (10, 10), (8, 8)] {
        position.play(Move::Place(Point::new(column, row))).unwrap();
    }
    let mut node = arguments.expand(engine, position, false).unwrap();
    assert!(node.choices.len() > 1);
    node.choices.iter_mut().zip(0..).for_each(|(choice, place)| choice.points = RISKY - 20 * place);
    arguments.choose(engine, &mut node, &BookTree::new()).unwrap();
    assert_eq!((node.choices.len(), node.points), (0, RISKY));
}
