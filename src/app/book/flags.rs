//! The flags that the subcommands of `book` share.

use anyhow::{Context as _, ensure};
use clap::Args;

use crate::analysis::{Book, Extent, Opening};
use crate::app::batch::WorkerFlags;
use crate::app::flags::{CoordinatesFlag, EngineFlags, hidden};
use crate::app::review::effort::check_full_strength;
use crate::base::GameKind;
use crate::book::Scope;
use crate::engine::Engine;
use crate::game::Game;
use crate::record::{self, Hint, Record};
use crate::search::Limits;
use crate::session::options;

#[derive(Args, Clone, Copy)]
pub struct BoardFlags {
    /// The game of a new book, if nothing else tells it [default: reversi]
    #[arg(long, value_name = "reversi|connect6", value_parser = GameKind::parse)]
    game: Option<GameKind>,
    /// The board size of a new book, if nothing else tells it
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(4..=26))]
    size: Option<u8>,
    #[command(flatten)]
    pub coordinates: CoordinatesFlag,
}

impl BoardFlags {
    /// How to read records for a book of `scope`, or for a new book. The flags must not contradict the book.
    pub fn hint(self, scope: Option<Scope>) -> anyhow::Result<Hint> {
        let (kind, size) = (self.game.or(scope.map(|scope| scope.kind)), self.size.map(usize::from));
        let size = size.or(scope.filter(|scope| kind == Some(scope.kind)).and_then(|scope| scope.size));
        let hint = Hint { kind, size, coordinates: self.coordinates.get() };
        if kind.is_some() {
            let start = start_of(hint)?;
            scope.into_iter().try_for_each(|scope| scope.check_fits(start.game.position()))?;
        }
        Ok(hint)
    }
}

fn start_of(hint: Hint) -> anyhow::Result<Record> {
    let kind = hint.kind.unwrap_or(GameKind::Reversi);
    Ok(Record::new(Game::new(kind, hint.size.unwrap_or(kind.default_size()))?))
}

/// The game that `--from` gives: moves, a position, or an opening's name. With no text, it is the start.
pub fn line_from(text: Option<&str>, hint: Hint) -> anyhow::Result<Record> {
    let Some(text) = text.filter(|text| !text.trim().is_empty()) else { return start_of(hint) };
    match Opening::find(text) {
        Ok(opening) => Ok(Record::new(opening.game().clone())),
        Err(unknown) if text.chars().all(|letter| !letter.is_ascii_digit()) && text.len() < 17 => Err(unknown.into()),
        Err(_) => record::parse_position(text, hint).context("--from takes moves, a position or an opening's name"),
    }
}

#[derive(Args)]
pub struct PartFlags {
    /// Only the lines after these moves, this position or this named opening
    #[arg(long, value_name = "MOVES", allow_hyphen_values = true)]
    pub from: Option<String>,
    /// Only positions with at most this many discs or stones played
    #[arg(long, value_name = "N")]
    plies: Option<usize>,
    /// Only lines in which both sides together give away at most this much; in Connect6 a disc is 40 points
    #[arg(long, value_name = "DISCS", value_parser = options::parse_discs)]
    margin: Option<f64>,
}

impl PartFlags {
    pub fn extent(&self) -> Extent {
        Extent { plies: self.plies, margin: self.margin }
    }

    /// The part of `book` that the flags pick, or `None` if no flag is given.
    pub fn part_of(&self, book: &Book) -> anyhow::Result<Option<Book>> {
        if self.from.is_none() && self.extent() == Extent::default() {
            return Ok(None);
        }
        let hint = Hint { kind: Some(book.scope.kind), size: book.scope.size, ..Hint::default() };
        let from = self.from.as_deref().map(|text| line_from(Some(text), hint)).transpose()?;
        let mut part = book.pruned(from.as_ref().map(|record| record.game.position()), &self.extent())?;
        part.lead_in = from.map(|record| record.game);
        Ok(Some(part))
    }
}

#[derive(Args)]
#[command(mut_args(|flag| if ["level", "book", "variety"].contains(&flag.get_id().as_str()) { hidden(flag) } else { flag }))]
pub struct SearchFlags {
    #[command(flatten)]
    workers: WorkerFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

impl SearchFlags {
    /// An engine for each worker, and the limits of their searches: one second unless some limit is given.
    pub fn engines(&self) -> anyhow::Result<(Vec<Engine>, Limits)> {
        check_full_strength(&self.engine)?;
        ensure!(self.engine.book != Some(true), "--book is for playing; every position of a book is searched");
        Ok((self.workers.engines(&self.engine, None)?, self.engine.limits_for_batch()))
    }
}
