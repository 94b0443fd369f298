//! Builds the opening book by drop-out expansion: the lines that give away least go deepest.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::selfplay::turn_of;
use crate::base::{Move, Point};
use crate::batch::cores;
use crate::batch::messages::progress_bar;
use crate::batch::pool::{self, Order};
use crate::connect6::Position;
use crate::connect6::learning::{Book, Pair};
use crate::engine::{Engine, Goal, Search};
use crate::game;
use crate::search::{Line, Score, Settings, StopToken};
use crate::train::files;

const SIZE: u8 = 19;
/// A turn is played if it is within so many points of the best.
const MARGIN: i32 = 15;
/// A line's cost is the points that its turns give away, and so many for each turn.
const TURN_COST: i32 = 12;
/// Beyond so many points the search needs no book.
const DECIDED: i32 = 250;
/// A side that is so far behind may be lost to a longer proof, so it is left to its own search.
const RISKY: i32 = -45;
/// The prover looks longer at a turn that scores no more than this.
const DOUBTFUL: i32 = -30;
/// The positions that are searched side by side. It is fixed, so that the cores do not change the book.
const ROUND: usize = 16;
/// White's first turn has so many lines, as most are images of each other and people play them all.
const FIRST_LINES: usize = 160;

#[derive(clap::Args)]
pub struct Arguments {
    /// The book file to write.
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The most positions that are searched.
    #[arg(long, value_name = "N", default_value_t = 4000, value_parser = clap::value_parser!(u32).range(1..))]
    positions: u32,
    /// The most turns that the book holds after Black's first stone.
    #[arg(long, value_name = "N", default_value_t = 4)]
    turns: u8,
    /// The most choices in a position; White's first turn has twice as many.
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    width: u8,
    /// Nodes for a position that ends a line; earlier ones get more. The prover has at least a quarter as many to refute a choice.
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
    /// The best first.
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
    files::check_output(&arguments.out, &arguments.weights)?;
    let engine = |_| files::engine(Settings::default().hash_mib, arguments.weights.as_deref());
    let threads = arguments.threads.map_or_else(cores, NonZeroUsize::get).min(ROUND);
    let mut engines = (0..threads).map(engine).collect::<anyhow::Result<Vec<_>>>()?;
    let (mut tree, mut book, mut deeper) = (arguments.grow(&mut engines)?, Book::default(), Tree::new());
    // The deepest go first, so that what they find is backed up.
    while let Some(&(stones, _)) = tree.keys().next_back() {
        let mut layer = tree.split_off(&(stones, 0));
        side_by_side(&mut engines, layer.values_mut(), |engine, entry| arguments.choose(engine, entry, &deeper))?;
        layer.retain(|_, entry| !entry.choices.is_empty());
        for Entry { position, choices } in layer.values() {
            choices.iter().for_each(|choice| book.insert(position, choice.turn, choice.points as i16));
        }
        writeln!(std::io::stdout(), "turn={} positions={}", stones.div_ceil(2), layer.len())?;
        deeper = layer;
    }
    files::write(&arguments.out, book.encode())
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

impl Arguments {
    /// Most positions end their line, and need only their best turn. The others have twice the choices that are played,
    /// for an opponent who plays the rest.
    fn grow(&self, engines: &mut [Engine]) -> anyhow::Result<Tree> {
        let mut start = Position::new(SIZE.into())?;
        start.play(Move::Place(Point::new(SIZE / 2, SIZE / 2)))?;
        let (mut tree, wanted, last) = (Tree::new(), self.positions as usize, 2 * usize::from(self.turns));
        let (mut queue, mut seen) = (BTreeSet::from([(0, name(&start))]), HashMap::from([(name(&start), start)]));
        queue.retain(|(_, name)| name.0 < last);
        let progress = progress_bar(Some(wanted), "positions");
        while let Some(&(least, _)) = queue.first().filter(|_| tree.len() < wanted) {
            // With enough positions cheaper than any child could be, no more are needed.
            let is_full = tree.len() + queue.range(..(least + TURN_COST, (0, 0))).count() >= wanted;
            let round: Vec<_> = std::iter::from_fn(|| queue.pop_first()).take(ROUND.min(wanted - tree.len())).collect();
            let entries = side_by_side(engines, round.iter(), |engine, (_, name)| {
                self.expand(engine, seen[name], is_full || name.0 + 2 >= last)
            })?;
            for ((cost, parent), entry) in round.into_iter().zip(entries) {
                for Choice { points, after, .. } in entry.choices.iter().filter(|choice| stones(&choice.after) < last) {
                    if seen.insert(name(after), *after).is_none() {
                        queue.insert((cost + TURN_COST + entry.choices[0].points - points, name(after)));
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
        let (lines, times) = match stones(&position) {
            1 => (FIRST_LINES, 64),
            3 => (4 * usize::from(self.width), 8),
            _ if is_leaf => (1, 1),
            _ => (2 * usize::from(self.width), 2),
        };
        let (mut choices, mut images) = (Vec::new(), HashSet::new());
        for line in search(engine, &position, Goal::Analyze(lines), self.nodes.saturating_mul(times))? {
            let Score::Points(points @ ..DECIDED) = line.score else { break };
            let mut after = position;
            line.turn().iter().try_for_each(|&stone| after.play(stone))?;
            if points > -DECIDED && images.insert(Book::key(&after)) {
                choices.push(Choice { turn: turn_of(&line), points, after });
            }
        }
        Ok(Entry { position, choices })
    }

    /// Keeps the choices that are about the best, and that the prover does not refute.
    fn choose(&self, engine: &mut Engine, entry: &mut Entry, deeper: &Tree) -> anyhow::Result<()> {
        let mut choices = std::mem::take(&mut entry.choices);
        for choice in &mut choices {
            // Only halfway, since the best of several guesses is too high.
            if let Some(reply) = deeper.get(&name(&choice.after)).and_then(|next| next.choices.first()) {
                choice.points = (choice.points - reply.points) / 2;
            }
        }
        choices.sort_by_key(|choice| -choice.points);
        let width = usize::from(self.width) << usize::from(stones(&entry.position) == 1);
        for choice in choices {
            let proof_nodes = self.nodes.div_ceil(4).saturating_mul(if choice.points <= DOUBTFUL { 6 } else { 1 });
            let is_wanted = entry.choices.len() < width
                && choice.points > RISKY
                && entry.choices.first().is_none_or(|best| choice.points >= best.points - MARGIN);
            if is_wanted
                && !matches!(search(engine, &choice.after, Goal::Solve, proof_nodes)?[0].score, Score::WinIn(_))
            {
                entry.choices.push(choice);
            }
        }
        Ok(())
    }
}
