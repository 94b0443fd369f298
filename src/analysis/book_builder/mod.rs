//! Builds opening books: scores given lines, and grows the likeliest ones.

mod grow;
mod job;
mod lines;
#[cfg(test)]
mod tests;

pub use grow::Growth;
pub use lines::BookLines;

use crate::base::datafile::DataError;
use crate::book::{Book, BookError};
use crate::engine::{Engine, SearchError};
use crate::search::pool::{self, Order};
use crate::search::{Limits, StopToken};
use crate::system::memory::NoMemory;
use job::Job;

/// The most jobs in a row that go to one engine. Neighbouring positions of a line share much of their searches.
const MAX_CHUNK: usize = 8;

/// Why a book could not be built further. What was added before stays in it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// The book refused the change, or could not be saved.
    #[error(transparent)]
    Book(#[from] BookError),
    /// A search failed.
    #[error(transparent)]
    Search(#[from] SearchError),
}

impl From<DataError> for BuildError {
    fn from(error: DataError) -> BuildError {
        BuildError::Book(error.into())
    }
}

impl From<NoMemory> for BuildError {
    fn from(error: NoMemory) -> BuildError {
        BuildError::Book(error.into())
    }
}

impl From<std::io::Error> for BuildError {
    fn from(error: std::io::Error) -> BuildError {
        BuildError::Book(error.into())
    }
}

/// Adds to a [`Book`] by searching its positions.
///
/// ```
/// # use flipsix::{*, analysis::*};
/// let (mut book, record) = (Book::new(GameKind::Reversi, 8)?, record::parse("f5 d6 c3")?);
/// let mut lines = BookLines::for_book(&book);
/// lines.add(&record)?;
///
/// let (engines, stop) = (&mut [Engine::default(), Engine::default()], &StopToken::default());
/// let mut builder = BookBuilder { engines, limits: Limits::depth(4), stop, progress: &mut |_, _| Ok(()) };
/// builder.add(&mut book, &lines)?;
/// builder.grow(&mut book, record.game().position(), &Growth::by(20))?;
/// assert_eq!(book.len(), 24);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct BookBuilder<'a> {
    /// The engines that search, each on a thread of its own if there are several.
    pub engines: &'a mut [Engine],
    /// The limits of each search. With none, positions are solved.
    pub limits: Limits,
    /// Ends the work early. The book keeps all that was finished, and the same call goes on from there.
    pub stop: &'a StopToken,
    /// Called on this thread after each search, with the number of positions that the call has finished. It may save
    /// the book, as [`BookFile::checkpoint`](crate::analysis::BookFile::checkpoint) does.
    pub progress: &'a mut dyn FnMut(&mut Book, usize) -> Result<(), BookError>,
}

impl BookBuilder<'_> {
    /// Runs the jobs, and puts their results into the book in order, up to the first that was stopped. `done` counts
    /// those that are marked as counted.
    fn run(&mut self, book: &mut Book, jobs: &[Job], done: &mut usize) -> Result<(), BuildError> {
        let BookBuilder { engines, limits, stop, progress } = self;
        let chunk = (jobs.len() / (4 * engines.len().max(1))).clamp(1, MAX_CHUNK);
        let mut is_cut_short = false;
        let mut gather = |job: &Job, found: Result<Option<_>, SearchError>| {
            let Some(found) = found?.filter(|_| !is_cut_short) else {
                is_cut_short = true;
                return Ok(());
            };
            job.apply(book, found)?;
            *done += usize::from(job.is_counted);
            Ok::<_, BuildError>(progress(book, *done)?)
        };
        match &mut **engines {
            [] => Err(BookError::Unsuitable("a book's builder needs an engine".to_owned()).into()),
            [engine] => jobs.iter().try_for_each(|job| gather(job, job.search(engine, *limits, stop))),
            engines => {
                let search = |engine: &mut &mut Engine, chunk: &[Job]| -> Vec<_> {
                    chunk.iter().map(|job| job.search(engine, *limits, stop)).collect()
                };
                let (mut pending, order) = (jobs.iter(), Order::Submitted { ahead: 16 * engines.len() });
                pool::run(engines, jobs.chunks(chunk), order, stop, search, |found| {
                    found.into_iter().zip(&mut pending).try_for_each(|(found, job)| gather(job, found))
                })
            }
        }
    }
}
