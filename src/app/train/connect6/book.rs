//! Builds the opening book by drop-out expansion: the lines that give away least go deepest.

use std::collections::hash_map::Entry as Slot;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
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
/// A turn is played if it is within so many points of the best; White's first, twice as many.
const MARGIN: i32 = 15;
/// A line's cost is the points that its turns give away, and so many for each turn.
const TURN_COST: i32 = 32;
/// Beyond so many points the search needs no book.
const DECIDED: i32 = 250;
/// A side that is so far behind may be lost to a longer proof, so it is left to its own search.
const RISKY: i32 = -30;
/// The positions that are searched side by side. It is fixed, so that the cores do not change the book.
const ROUND: usize = 16;
/// The book answers White's first turn if both stones are within so many cells of Black's.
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
    /// The most choices in a position; White's first turn has twice as many.
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    width: u8,
    /// Nodes for a position that ends a line; earlier ones get more. The prover has one to eight times as many to refute a choice.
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

struct Entry {
    position: Position,
    /// Those of its best turn, even if the book leaves that out.
    points: i32,
    choices: Vec<Choice>,
}

/// By the number of stones, and by key.
type Tree = BTreeMap<(usize, u64), Entry>;

fn stones(position: &Position) -> usize {
    position.size().pow(2) - position.empties()
}

fn name(position: &Position) -> (usize, u64) {
    (stones(position), Book::key(position))
}

pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let target = files::target(&arguments.out, BOOK, arguments.force);
    files::check_output(&target, &arguments.weights)?;
    let engine = |_| files::engine(Settings::default().hash_mib, arguments.weights.as_deref());
    let threads = arguments.threads.map_or_else(cores, NonZeroUsize::get).min(ROUND);
    let mut engines = (0..threads).map(engine).collect::<anyhow::Result<Vec<_>>>()?;
    let (mut tree, mut book, mut deeper) = (arguments.grow(&mut engines)?, Book::default(), Tree::new());
    // The deepest go first, so that what they find is backed up.
    while let Some(&(stones, _)) = tree.keys().next_back() {
        let mut layer = tree.split_off(&(stones, 0));
        side_by_side(&mut engines, layer.values_mut(), |engine, entry| arguments.choose(engine, entry, &deeper))?;
        for Entry { position, choices, .. } in layer.values() {
            choices.iter().for_each(|choice| book.insert(position, choice.turn, choice.points as i16));
        }
        let kept = layer.values().filter(|entry| !entry.choices.is_empty()).count();
        writeln!(std::io::stdout(), "turn={} positions={kept}", stones.div_ceil(2))?;
        deeper = layer;
    }
    files::write(&target, book.encode())
}

fn side_by_side<J: Send, T: Send>(
    engines: &mut [Engine],
    jobs: impl Iterator<Item = J> + Send,
    work: impl Fn(&mut Engine, J) -> anyhow::Result<T> + Sync,
) -> anyhow::Result<Vec<T>> {
    let (mut results, order) = (Vec::new(), Order::Listed { ahead: ROUND });
    let work = |engine: &mut &mut Engine, job| work(engine, job);
    pool::run(engines, jobs, order, &StopToken::default(), work, |result| result.map(|result| results.push(result)))?;
    Ok(results)
}

fn search(engine: &mut Engine, position: &Position, goal: Goal, nodes: u64) -> anyhow::Result<Vec<Line>> {
    engine.clear();
    Ok(engine.think(&game::Position::Connect6(*position), Search::new(goal).nodes(nodes))?.lines)
}

/// The mover's points. A proof counts as decided.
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

/// Keeps the first of those that are images of each other.
fn drop_images(choices: &mut Vec<Choice>) {
    let mut images = HashSet::new();
    choices.retain(|choice| images.insert(Book::key(&choice.after)));
}

impl Arguments {
    /// Whether the book may hold the position that comes so many turns after this one.
    fn reaches(&self, position: &Position, turns: usize) -> bool {
        stones(position) / 2 + turns < self.turns.into()
    }

    /// Most positions end their line, and need only their best turn. The others have twice the choices that are played,
    /// for an opponent who plays the rest.
    fn grow(&self, engines: &mut [Engine]) -> anyhow::Result<Tree> {
        let mut start = Position::new(SIZE.into())?;
        start.play(Move::Place(Point::new(SIZE / 2, SIZE / 2)))?;
        let (mut tree, wanted) = (Tree::new(), self.positions as usize);
        let (mut queue, mut seen) = (BTreeSet::new(), HashMap::from([(name(&start), (start, 0))]));
        queue.extend(self.reaches(&start, 0).then_some((0, name(&start))));
        let progress = progress_bar(Some(wanted), "positions");
        while let Some(&(least, _)) = queue.first().filter(|_| tree.len() < wanted) {
            // With enough positions cheaper than any child could be, no more are needed.
            let is_full = tree.len() + queue.range(..(least + TURN_COST, (0, 0))).count() >= wanted;
            let round: Vec<_> = std::iter::from_fn(|| queue.pop_first()).take(ROUND.min(wanted - tree.len())).collect();
            let entries = side_by_side(engines, round.iter(), |engine, (_, name)| {
                let (position, _) = seen[name];
                self.expand(engine, position, is_full || !self.reaches(&position, 1))
            })?;
            for ((_, parent), entry) in round.into_iter().zip(entries) {
                for Choice { points, after, .. } in entry.choices.iter().filter(|choice| self.reaches(&choice.after, 0))
                {
                    let cost = seen[&parent].1 + TURN_COST + entry.points - points;
                    if let Slot::Vacant(slot) = seen.entry(name(after)) {
                        slot.insert((*after, cost));
                        // People play every first turn, so each gets an answer before any line goes on.
                        queue.insert((if stones(&entry.position) == 1 { cost / 16 } else { cost }, name(after)));
                    }
                }
                tree.insert(parent, entry);
                progress.inc(1);
            }
        }
        progress.finish_and_clear();
        Ok(tree)
    }

    fn expand(&self, engine: &mut Engine, position: Position, is_leaf: bool) -> anyhow::Result<Entry> {
        // Nearly every game passes through the first turns, so they get the most work.
        let mut choices = match stones(&position) {
            1 => self.first_turns(engine, &position)?,
            3 => self.best_turns(engine, &position, 4 * usize::from(self.width), 8)?,
            _ if is_leaf => self.best_turns(engine, &position, 1, 1)?,
            _ => self.best_turns(engine, &position, 2 * usize::from(self.width), 2)?,
        };
        let points = choices.iter().map(|choice| choice.points).max().unwrap_or(-DECIDED);
        choices.retain(|choice| points < DECIDED && choice.points > -DECIDED);
        Ok(Entry { position, points, choices })
    }

    fn best_turns(
        &self,
        engine: &mut Engine,
        position: &Position,
        lines: usize,
        times: u64,
    ) -> anyhow::Result<Vec<Choice>> {
        let lines = search(engine, position, Goal::Analyze(lines), self.nodes.saturating_mul(times))?;
        let choices = lines.iter().map(|line| Choice::new(position, turn_of(line), points(line)));
        let mut choices = choices.collect::<anyhow::Result<_>>()?;
        drop_images(&mut choices);
        Ok(choices)
    }

    /// All of White's turns near the centre, each scored by Black's answer.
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
        drop_images(&mut choices);
        for choice in &mut choices {
            choice.points = -points(&search(engine, &choice.after, Goal::Analyze(1), self.nodes)?[0]);
        }
        Ok(choices)
    }

    /// Keeps the choices that are about the best, and that the prover does not refute.
    fn choose(&self, engine: &mut Engine, entry: &mut Entry, deeper: &Tree) -> anyhow::Result<()> {
        let (mut choices, is_first) = (std::mem::take(&mut entry.choices), stones(&entry.position) == 1);
        if is_first && !deeper.is_empty() {
            // A small book has no room to answer them all, and should not leave itself at once.
            choices.retain(|choice| deeper.contains_key(&name(&choice.after)));
        }
        for choice in &mut choices {
            // Only halfway, since the best of several guesses is too high.
            if let Some(next) = deeper.get(&name(&choice.after)) {
                choice.points = (choice.points - next.points) / 2;
            }
        }
        choices.sort_by_key(|choice| -choice.points);
        let (width, margin) = (usize::from(self.width) << u8::from(is_first), MARGIN << u8::from(is_first));
        for choice in choices {
            entry.points = entry.choices.first().unwrap_or(&choice).points;
            // Each side's first turn has an answer, however bleak the weights find it.
            let is_safe = choice.points > RISKY || entry.choices.is_empty() && stones(&entry.position) <= 3;
            if !is_safe || entry.choices.len() == width || choice.points < entry.points - margin {
                break;
            } else if !self.is_refuted(engine, &choice)? {
                entry.choices.push(choice);
            }
        }
        Ok(())
    }

    /// The worse a turn scores, the longer the prover looks.
    fn is_refuted(&self, engine: &mut Engine, choice: &Choice) -> anyhow::Result<bool> {
        let times = match choice.points {
            ..=-15 => 8,
            -14..=15 => 3,
            _ => 1,
        };
        let lines = search(engine, &choice.after, Goal::Solve, self.nodes.saturating_mul(times))?;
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
    let mut entry = arguments.expand(engine, position, false).unwrap();
    assert!(entry.choices.len() > 1);
    entry.choices.iter_mut().zip(0..).for_each(|(choice, place)| choice.points = RISKY - 20 * place);
    arguments.choose(engine, &mut entry, &Tree::new()).unwrap();
    assert_eq!((entry.choices.len(), entry.points), (0, RISKY));
}
