//! The builder's unit of work: to give one position its links and a leaf.

use crate::base::GameKind;
use crate::base::datafile::DataError;
use crate::book::{Book, BookMove, Canonical, Step, Turn};
use crate::engine::{Engine, Goal, Search, SearchError};
use crate::game::Position;
use crate::search::{Certainty, Limits, Line, Score, StopToken};

/// A Connect6 position with a lead of at least this many points also gets a search for a forced win, which the ordinary
/// search may miss.
const SUSPECT_POINTS: i32 = 15;

pub struct Job {
    position: Position,
    canonical: Canonical,
    /// The turns to link.
    links: Vec<Turn>,
    /// The moves whose searches were too shallow.
    stale: Vec<BookMove>,
    /// The turns that the search for a leaf leaves out, mirror images included. `None` if no leaf is wanted.
    excluded: Option<Vec<Turn>>,
    /// Whether the position is searched for the first time, or anew.
    is_fresh: bool,
    /// Whether the job counts as a finished position in the builder's progress.
    pub is_counted: bool,
}

impl Job {
    /// The job that links `turns` in `position`, and finds a leaf if it would then have none. Leaves from searches of
    /// less than `min_depth` are replaced.
    pub fn new(book: &Book, position: &Position, turns: &[Turn], min_depth: Option<u32>) -> Job {
        let canonical = book.scope.canonical(position);
        let in_book = book.possible_links(position, &canonical).filter(|step| book.contains(&step.after));
        let links: Vec<Turn> = turns.iter().cloned().chain(in_book.map(|step| step.turn)).collect();
        let linked: Vec<_> = links.iter().map(|turn| canonical.store(turn)).collect();
        let is_leaf = |listed: &BookMove| !linked.contains(&canonical.normalized(listed.turn));

        let moves = book.moves_of(canonical.key);
        let is_solved = moves.iter().any(|listed| listed.is_searched && listed.value.is_exact);
        let min_depth = min_depth.filter(|_| !is_solved).map_or(0, |depth| depth.min(position.empties() as u32));
        let (stale, kept): (Vec<BookMove>, Vec<_>) = moves.iter().partition(|listed| {
            (listed.is_searched || is_leaf(listed))
                && !listed.value.is_exact
                && u32::from(listed.value.depth) < min_depth
        });
        let is_fresh = moves.is_empty() || !stale.is_empty();
        let has_leaf = !is_fresh && kept.iter().any(|listed| listed.is_searched && is_leaf(listed));
        let excluded = canonical.all_turns(linked.iter().copied().chain(kept.iter().map(|listed| listed.turn)));
        let wants_leaf = !is_solved && !has_leaf && excluded.len() < position.turn_count();
        Job {
            position: *position,
            canonical,
            links,
            stale,
            excluded: wants_leaf.then_some(excluded),
            is_fresh,
            is_counted: true,
        }
    }

    pub fn uncounted(self) -> Job {
        Job { is_counted: false, ..self }
    }

    pub fn has_search(&self) -> bool {
        self.excluded.is_some()
    }

    /// The lines for [`Job::apply`], or `None` if the search was stopped.
    pub fn search(
        &self,
        engine: &mut Engine,
        limits: Limits,
        stop: &StopToken,
    ) -> Result<Option<Vec<Line>>, SearchError> {
        let mut lines = Vec::new();
        if let Some(excluded) = self.excluded.as_ref().filter(|_| !stop.is_stopped()) {
            let is_connect6 = self.position.kind() == GameKind::Connect6;
            let mut best = |goal, excluded: &[Turn]| {
                if is_connect6 {
                    // Visits left by other searches would count as this one's, and make the book depend on their order.
                    engine.clear();
                    engine.seed(0);
                }
                let search = Search::new(goal).limits(limits).stop(stop).excluding(excluded);
                engine.think(&self.position, search).map(|report| report.lines.into_iter().next())
            };
            let is_new = |line: &Line| {
                !excluded.iter().any(|turn| turn[..] == *line.turn() || turn.iter().rev().eq(line.turn()))
            };
            // Connect6's search looks for a forced win only if no turn is left out.
            if is_connect6 && self.is_fresh {
                lines.extend(best(Goal::Analyze(1), &[])?);
                if matches!(lines[0].score, Score::Points(SUSPECT_POINTS..)) {
                    let win = best(Goal::Solve, &[])?.filter(|line| matches!(line.score, Score::WinIn(_)));
                    lines = win.map_or(lines, |win| vec![win]);
                }
            }
            if lines.iter().all(|line| !is_new(line) && line.certainty != Certainty::Exact) {
                let goal =
                    if limits == Limits::default() && excluded.is_empty() { Goal::Solve } else { Goal::Analyze(1) };
                lines.extend(best(goal, excluded)?.filter(is_new));
            }
        }
        Ok((!stop.is_stopped()).then_some(lines))
    }

    /// Puts the search's `lines` and the links into the book. The positions after the links must be there already.
    pub fn apply(&self, book: &mut Book, lines: Vec<Line>) -> Result<(), DataError> {
        let mut moves = book.moves_of(self.canonical.key).to_vec();
        moves.retain(|listed| self.stale.iter().all(|stale| stale.turn != listed.turn));
        for line in &lines {
            let mut leaf = BookMove::searched(&self.canonical, line);
            // A deeper search has found its own leaf to be at least as good as this one.
            let deeper = moves.iter().filter(|listed| listed.is_searched && listed.value.outranks(leaf.value));
            leaf.value.score = deeper.map(|listed| listed.value.score).fold(leaf.value.score, i32::min);
            moves.retain(|listed| self.canonical.normalized(listed.turn) != leaf.turn);
            moves.push(leaf);
        }
        for step in self.links.iter().filter_map(|turn| Step::new(&self.position, turn.clone())) {
            book.link(&mut moves, &self.canonical, &self.position, &step);
        }
        book.set_linked(&self.position, &self.canonical, &mut moves)
    }
}
