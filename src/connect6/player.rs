//! The Connect6 player: picks between the book, the weaker levels and the search.

use super::Position;
use super::board::Board;
use super::book::{BOOK, Book};
use super::eval::weights::{WEIGHTS, Weights};
use super::levels::{self, Style};
use super::meter::Meter;
use super::proof::{Effort, Memory, Prover};
use super::search::{self, Task, plain_line};
use crate::base::datafile::{DataError, Frame};
use crate::search::{Context, Level, Limits, Line, OutOfMemory, Report, Score, Table, Watch};

/// The threat search's table is a quarter of the main one's size, up to this.
const MAX_PROOF_MIB: usize = 32;

#[derive(Default)]
pub struct Player {
    /// Those loaded in place of the built-in ones.
    weights: Option<Box<Weights>>,
    book: Option<Book>,
    /// The threat search's table, and its size.
    proofs: Option<(Table, usize)>,
}

impl Player {
    pub fn load(&mut self, frame: Frame) -> Result<(), DataError> {
        if frame.is(WEIGHTS) {
            self.weights = Some(Box::new(Weights::read(frame)?));
        } else if frame.is(BOOK) {
            self.book = Some(Book::read(frame)?);
        } else {
            return Err(frame.wrong_kind("weights or a book"));
        }
        Ok(())
    }

    /// Forgets all proofs.
    pub fn clear(&mut self) {
        self.proofs = None;
    }

    pub fn choose(&mut self, position: &Position, context: &mut Context<'_>) -> Result<Report, OutOfMemory> {
        let settings = context.settings;
        let nodes = match Style::of(settings.level, position) {
            Style::Search { nodes } => nodes,
            Style::Instant(habit) => {
                let weights = self.weights.as_deref();
                let (turn, points) = levels::instant_turn(position, habit, weights, settings.cpu, context.random);
                let lines = vec![plain_line(&[turn], Score::Points(points), 1)];
                return Ok(Report { lines, nodes: 1, elapsed: context.watch.elapsed() });
            }
        };
        let book = settings.book.then(|| self.book());
        if let Some((turn, points)) = book.and_then(|book| book.choose(position, context.random)) {
            let lines = vec![plain_line(&[turn], Score::Points(points), 1)];
            return Ok(Report { lines, nodes: 0, elapsed: context.watch.elapsed() });
        }
        // More threads would make a graded level stronger.
        let threads = if settings.level == Level::Max { settings.threads } else { 1 };
        let task = Task { is_play: true, nodes, threads, ..self.task(context)? };
        Ok(search::run(position, task, context))
    }

    fn book(&self) -> &Book {
        self.book.as_ref().unwrap_or_else(|| Book::built_in())
    }

    pub fn book_lines(&self, position: &Position) -> Vec<Line> {
        let line = |(turn, points)| plain_line(&[turn], Score::Points(points), 1);
        self.book().turns(position).into_iter().map(line).collect()
    }

    pub fn analyze(
        &mut self,
        position: &Position,
        lines: usize,
        context: &mut Context<'_>,
    ) -> Result<Report, OutOfMemory> {
        Ok(search::run(position, Task { lines, ..self.task(context)? }, context))
    }

    pub fn solve(&mut self, position: &Position, context: &mut Context<'_>) -> Result<Report, OutOfMemory> {
        Ok(search::run(position, Task { is_solve: true, ..self.task(context)? }, context))
    }

    /// Whether the threat search that runs at every leaf wins here, so that the network is never asked.
    pub fn is_plain_win(position: &Position, scratch: &Table) -> bool {
        let (board, watch) = (&mut Board::new(position), Watch::unattended(Limits::default()));
        let meter = &mut Meter::new(&watch, u64::MAX);
        let mut prover = Prover::new(board, Memory(scratch), meter, position.side(), search::LEAF_PROOF_NODES);
        prover.prove(position.stones_left(), Effort::QUICK).is_some()
    }

    fn task(&mut self, context: &Context<'_>) -> Result<Task<'_>, OutOfMemory> {
        let mib = (context.settings.hash_mib / 4).clamp(1, MAX_PROOF_MIB);
        let kept = self.proofs.take().filter(|&(_, size)| size == mib);
        let (table, _) = self.proofs.insert(kept.map_or_else(|| Table::new(mib).map(|table| (table, mib)), Ok)?);
        table.next_search();
        Ok(Task {
            weights: self.weights.as_deref().unwrap_or_else(|| Weights::built_in()),
            proofs: Memory(table),
            lines: 1,
            is_play: false,
            is_solve: false,
            threads: context.settings.threads,
            nodes: u64::MAX,
        })
    }
}
