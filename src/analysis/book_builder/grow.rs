//! Grows a book by drop-out expansion: in rounds, each of which extends the likeliest lines by a turn.

use super::job::Job;
use super::{BookBuilder, BuildError};
use crate::base::{Colour, Shard, splitmix64};
use crate::book::{Book, Extent, Key, KeyMap, Levels, Route, Turn};
use crate::game::Position;
use crate::system::memory::NoMemory;

/// A round adds one position for every `ROUND_DIVISOR` on the lines that grow, or up to `MIN_ROUND`. Scores are backed
/// up only between rounds, so larger rounds would rely more on stale scores. Neither depends on the number of engines,
/// and so the choice of lines does not.
const ROUND_DIVISOR: usize = 32;
const MIN_ROUND: usize = 64;
/// A round takes only lines that cost at most this much more than its cheapest, so are a twentieth as likely or more.
const ROUND_SPREAD: f64 = 3.0;

/// How [`BookBuilder::grow`] is to extend a book.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// The number of positions to add. There are fewer if the lines within the other limits run out.
    pub positions: usize,
    /// The lines that may grow.
    pub extent: Extent,
    /// The side that the book is to play, whose best moves alone matter much. With none, it is for both.
    pub colour: Option<Colour>,
    /// The most turns that a position gets.
    pub width: Option<usize>,
    pub(crate) shard: Option<Shard>,
}

impl Growth {
    /// Growth by this many positions, with no other limit.
    pub fn by(positions: usize) -> Growth {
        Growth { positions, extent: Extent::default(), colour: None, width: None, shard: None }
    }
}

/// A place where the book can grow.
struct Bud {
    cost: f64,
    position: Position,
    /// The leaf to extend, and the position after it. `None` if `position` has no leaf, and needs one.
    leaf: Option<(Turn, Position)>,
}

struct Grower<'a> {
    growth: &'a Growth,
    root: Position,
    /// The size of the book at the start. The shards divide the leaves of these positions, and each keeps what it adds.
    shared: usize,
    /// The positions in which a search for a leaf was made, with their number of moves then. A Connect6 search finds
    /// none if all other turns lose at once.
    searched: KeyMap<usize>,
}

impl BookBuilder<'_> {
    /// Adds positions after `from`, at the ends of the lines that are likeliest to be played: the best lines, and the
    /// best deviations from them.
    ///
    /// # Errors
    /// When `from` is of another board, a search fails, or `progress` does.
    pub fn grow(&mut self, book: &mut Book, from: &Position, growth: &Growth) -> Result<(), BuildError> {
        book.scope.check_fits(from)?;
        let root = from.after_forced_pass();
        let (mut grower, mut done) = (Grower { growth, root, shared: book.len(), searched: KeyMap::default() }, 0);
        if growth.positions > 0 && root.outcome().is_none() && !book.contains(&root) {
            book.add_root(&root)?;
            self.run(book, &[Job::new(book, &root, &[], None)], &mut done)?;
        }
        while done < growth.positions && !self.stop.is_stopped() {
            // Only the positions that the round visits can change, which in a large book may be few of them.
            let mut is_unvisited = book.flags(true)?;
            let jobs = grower.round(book, growth.positions - done, &mut is_unvisited)?;
            if jobs.is_empty() {
                break;
            }
            self.run(book, &jobs, &mut done)?;
            book.negamax(&root, &mut is_unvisited)?;
        }
        Ok(book.back_up()?)
    }
}

impl Grower<'_> {
    /// The next round's jobs: up to `wanted` new positions, each followed by a new leaf for the position before it.
    fn round(&mut self, book: &Book, wanted: usize, is_unvisited: &mut [bool]) -> Result<Vec<Job>, NoMemory> {
        let (mut jobs, mut parents) = (Vec::new(), KeyMap::<(Position, Vec<Turn>)>::default());
        for Bud { position, leaf, .. } in self.cheapest_buds(book, wanted, is_unvisited)? {
            let (_, turns) = parents.entry(book.scope.canonical(&position).key).or_insert((position, Vec::new()));
            if let Some((turn, after)) = leaf {
                jobs.push(Job::new(book, &after, &[], None));
                turns.push(turn);
            }
        }
        for (key, (position, turns)) in parents {
            if self.has_room(book, &position) {
                jobs.push(Job::new(book, &position, &turns, None).uncounted());
            }
            self.searched.try_reserve(1).map_err(|_| NoMemory)?;
            self.searched.insert(key, book.moves_of(key).len());
        }
        Ok(jobs)
    }

    fn has_room(&self, book: &Book, position: &Position) -> bool {
        self.growth.width.is_none_or(|width| book.moves_of(book.scope.canonical(position).key).len() < width)
    }

    fn cheapest_buds(&self, book: &Book, wanted: usize, is_unvisited: &mut [bool]) -> Result<Vec<Bud>, NoMemory> {
        let (Growth { extent, colour, shard, .. }, scope) = (self.growth, book.scope);
        let most = wanted.min(MIN_ROUND.max(book.len() / ROUND_DIVISOR));
        let (mut levels, mut buds, mut visited) = (Levels::default(), Cheapest::new(most), 0);
        levels.push(&scope.canonical(&self.root), &self.root, Route::default())?;
        while let Some((position, route)) = levels.pop() {
            let key = scope.canonical(&position).key;
            let Some(index) = book.index_of(key).filter(|_| route.cost(*colour) < buds.bar) else { continue };
            (is_unvisited[index], visited) = (false, visited + 1);
            // Nothing is to be learned after a move whose score is proved.
            let branches =
                book.branches(&position, route, extent).into_iter().filter(|(listed, ..)| !listed.value.is_exact);
            for (_, step, route) in branches {
                let child = scope.canonical(&step.after);
                if book.index_of(child.key).is_some() {
                    levels.push(&child, &step.after, route)?;
                } else if index >= self.shared
                    || shard.is_none_or(|shard| shard.contains(splitmix64(child.key.0 ^ splitmix64(child.key.1))))
                {
                    buds.offer(
                        child.key,
                        Bud { cost: route.cost(*colour), position, leaf: Some((step.turn, step.after)) },
                    )?;
                }
            }
            let (cost, moves) = (route.cost(*colour), book.moves_of(key));
            let may_lack_leaf = cost < buds.bar && self.searched.get(&key) != Some(&moves.len());
            if may_lack_leaf && self.has_room(book, &position) && Job::new(book, &position, &[], None).has_search() {
                buds.offer(key, Bud { cost, position, leaf: None })?;
            }
        }
        let mut buds = buds.sorted();
        buds.truncate(MIN_ROUND.max(visited / ROUND_DIVISOR));
        Ok(buds)
    }
}

/// Keeps the cheapest of the buds that it is offered, one for each position to be searched.
struct Cheapest {
    buds: KeyMap<Bud>,
    most: usize,
    /// A bud of this cost or more is not among the cheapest.
    bar: f64,
}

impl Cheapest {
    fn new(most: usize) -> Cheapest {
        Cheapest { buds: KeyMap::default(), most, bar: f64::INFINITY }
    }

    fn offer(&mut self, key: Key, bud: Bud) -> Result<(), NoMemory> {
        if bud.cost < self.buds.get(&key).map_or(self.bar, |known| known.cost) {
            self.buds.try_reserve(1).map_err(|_| NoMemory)?;
            self.bar = self.bar.min(bud.cost + ROUND_SPREAD);
            self.buds.insert(key, bud);
        }
        if self.buds.len() > 2 * self.most {
            self.trim();
            self.bar = self.buds.last().map_or(self.bar, |(_, dearest)| dearest.cost.min(self.bar));
        }
        Ok(())
    }

    fn trim(&mut self) {
        self.buds
            .sort_unstable_by(|key, bud, other_key, other| bud.cost.total_cmp(&other.cost).then(key.cmp(other_key)));
        self.buds.truncate(self.most);
    }

    fn sorted(mut self) -> Vec<Bud> {
        self.trim();
        self.buds.into_values().filter(|bud| bud.cost <= self.bar).collect()
    }
}
