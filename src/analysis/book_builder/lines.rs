//! Adds the lines of records to a book.

use super::job::Job;
use super::{BookBuilder, BuildError};
use crate::base::Move;
use crate::book::{Book, BookError, Canonical, Extent, KeyMap, Scope, Step, StoredTurn, Turn};
use crate::game::Position;
use crate::record::Record;
use crate::system::memory::{MemoryMeter, NoMemory};

/// How many jobs are planned at a time. It bounds their memory.
const BATCH: usize = 4096;

/// The lines that [`BookBuilder::add`] is to score. Each position counts once, however many records pass through it.
pub struct BookLines {
    scope: Scope,
    /// Lines end when this many discs or stones have been played. Set it before adding records.
    pub plies: Option<usize>,
    /// Only turns that at least this many records have are added.
    pub min_games: u32,
    roots: KeyMap<Position>,
    /// Each position's turns, with the number of records that have them.
    turns: KeyMap<Vec<(StoredTurn, u32)>>,
    meter: MemoryMeter,
}

impl BookLines {
    /// No lines yet, for the board of `book`.
    pub fn for_book(book: &Book) -> BookLines {
        BookLines::for_scope(book.scope)
    }

    pub(crate) fn for_scope(scope: Scope) -> BookLines {
        let (roots, turns, meter) = Default::default();
        BookLines { scope, plies: None, min_games: 1, roots, turns, meter }
    }

    /// Adds the record's main line and its variations. A record of a position adds that position.
    ///
    /// # Errors
    /// When the record is of another game or size, or the memory runs out.
    pub fn add(&mut self, record: &Record) -> Result<(), BookError> {
        let (start, extent) = (*record.game.start(), Extent { plies: self.plies, ..Extent::default() });
        self.scope.check_fits(&start)?;
        record.check_memory_for_tree()?;
        let root = start.after_forced_pass();
        if root.outcome().is_some() || !extent.has_plies_for(&root) {
            return Ok(());
        }
        self.roots.try_reserve(1).map_err(|_| NoMemory)?;
        self.roots.entry(self.scope.canonical(&root).key).or_insert(root);
        // For each node: the position at the start of its turn, and the stone placed since then, if any.
        let mut states = vec![(root, Turn::new())];
        for node in &record.tree()[1..] {
            let (position, mut turn) = states[node.parent].clone();
            turn.extend(node.played.point().map(Move::Place));
            let step = Step::new(&position, turn.clone());
            if let Some(step) = step.as_ref().filter(|step| extent.has_plies_for(&step.after)) {
                self.count(&self.scope.canonical(&position), &step.turn)?;
            }
            states.push(step.map_or((position, turn), |step| (step.after, Turn::new())));
        }
        Ok(())
    }

    fn count(&mut self, canonical: &Canonical, turn: &[Move]) -> Result<(), NoMemory> {
        self.turns.try_reserve(1).map_err(|_| NoMemory)?;
        let (turns, turn) = (self.turns.entry(canonical.key).or_default(), canonical.store(turn));
        match turns.iter_mut().find(|(known, _)| *known == turn) {
            Some((_, count)) => *count = count.saturating_add(1),
            None => self.meter.push(turns, (turn, 1))?,
        }
        Ok(())
    }

    /// The number of positions on the lines.
    ///
    /// # Errors
    /// When the memory runs out.
    pub fn positions(&self) -> Result<usize, BookError> {
        Ok(self.post_order().try_fold(0, |count, next| next.map(|_| count + 1))?)
    }

    fn steps(&self, position: &Position) -> Vec<Step> {
        let canonical = self.scope.canonical(position);
        let turns = self.turns.get(&canonical.key).into_iter().flatten().filter(|&&(_, count)| count >= self.min_games);
        turns.filter_map(|&(turn, _)| Step::new(position, canonical.turn(turn))).collect()
    }

    /// Each position with its turns, after all the positions that they lead to. So a book is whole wherever the work
    /// stops, and each search finds the later positions in the transposition table.
    fn post_order(&self) -> impl Iterator<Item = Result<(Position, Vec<Turn>), NoMemory>> {
        let (mut seen, mut roots) = (KeyMap::<()>::default(), self.roots.values());
        // The positions still to come, the next one last. Those with turns have had their later positions pushed.
        let mut stack: Vec<(Position, Option<Vec<Turn>>)> = Vec::new();
        std::iter::from_fn(move || {
            loop {
                let (position, turns) = stack.pop().or_else(|| roots.next().map(|&root| (root, None)))?;
                if let Some(turns) = turns {
                    return Some(Ok((position, turns)));
                } else if seen.try_reserve(1).is_err() {
                    return Some(Err(NoMemory));
                } else if position.outcome().is_none() && seen.insert(self.scope.canonical(&position).key, ()).is_none()
                {
                    let steps = self.steps(&position);
                    stack.push((position, Some(steps.iter().map(|step| step.turn.clone()).collect())));
                    stack.extend(steps.iter().rev().map(|step| (step.after, None)));
                }
            }
        })
    }
}

impl BookBuilder<'_> {
    /// Adds `lines` to `book`: every position on them, with the turns that were played and the best other turn. A
    /// position that the book has is searched again only if the limits ask for a greater depth.
    ///
    /// # Errors
    /// When the lines are for another board, a search fails, or `progress` does.
    pub fn add(&mut self, book: &mut Book, lines: &BookLines) -> Result<(), BuildError> {
        for root in lines.roots.values() {
            book.scope.check_fits(root)?;
            book.add_root(root)?;
        }
        let (mut positions, mut done) = (lines.post_order(), 0);
        while !self.stop.is_stopped() {
            let job = |(position, turns): (Position, Vec<Turn>)| Job::new(book, &position, &turns, self.limits.depth);
            let jobs = positions.by_ref().take(BATCH).map(|next| next.map(job)).collect::<Result<Vec<_>, _>>()?;
            if jobs.is_empty() {
                break;
            }
            self.run(book, &jobs, &mut done)?;
        }
        Ok(book.back_up()?)
    }
}
