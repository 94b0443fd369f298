//! `flipsix book add`.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context as _;

use super::flags::{BoardFlags, SearchFlags};
use super::workshop::{Workshop, open_for_adding};
use crate::analysis::{Book, BookError, BookLines};
use crate::app::batch::messages::{NotePrinter, warn};
use crate::base::Shard;
use crate::book::Scope;
use crate::record::Reader;

#[derive(clap::Args)]
pub struct Arguments {
    /// The book, which is made if need be
    #[arg(id = "BOOK")]
    path: PathBuf,
    /// Records or positions in any format; - is stdin
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Only the first N discs or stones of each line
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// Only moves that were played in at least N games
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    min_games: u32,
    /// Take every Nth game, starting with the Ith
    #[arg(long, value_name = "I/N", conflicts_with = "min_games")]
    shard: Option<Shard>,
    #[command(flatten)]
    board: BoardFlags,
    #[command(flatten)]
    search: SearchFlags,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (mut engines, limits) = arguments.search.engines()?;
    let (file, mut book) = open_for_adding(&arguments.path)?;
    let (lines, failures) = arguments.read_lines(&mut book)?;
    let (book, lines) = book.zip(lines).context("there is no game to add")?;
    let mut workshop = Workshop::new(file, book)?;
    workshop.build((&mut engines, limits), lines.positions()?, |builder, book| builder.add(book, &lines))?;
    let code = workshop.finish()?;
    Ok(if failures > 0 && code == ExitCode::SUCCESS { ExitCode::FAILURE } else { code })
}

impl Arguments {
    /// The lines of all the files, if any game was good, and the number of bad games. Each of those is reported. If
    /// there is no book yet, the first game starts one.
    fn read_lines(&self, book: &mut Option<Book>) -> anyhow::Result<(Option<BookLines>, usize)> {
        let hint = self.board.hint(book.as_ref().map(|book| book.scope))?;
        let (mut lines, mut notes, mut games, mut failures) = (None, NotePrinter::default(), 0, 0);
        let mut good = 0;
        for path in &self.files {
            let name = path.display().to_string();
            for (number, record) in (1..).zip(Reader::open(path, hint)?) {
                games += 1;
                let problem = match record {
                    Err(error) if error.ends_the_file() => error.to_string(),
                    _ if self.shard.is_some_and(|shard| !shard.contains(games - 1)) => continue,
                    Err(error) => error.to_string(),
                    Ok(record) => {
                        notes.print(&name, number, &record);
                        let book = book.get_or_insert_with(|| Book::empty(Scope::of(record.game.start())));
                        let lines = lines.get_or_insert_with(|| BookLines::for_book(book));
                        (lines.plies, lines.min_games) = (self.plies, self.min_games);
                        match lines.add(&record) {
                            Err(BookError::Unsuitable(cause)) => format!("{name}: game {number}: {cause}"),
                            added => {
                                good += added.map(|()| 1)?;
                                continue;
                            }
                        }
                    }
                };
                warn(problem);
                failures += 1;
            }
        }
        Ok((lines.filter(|_| good > 0), failures))
    }
}
