//! `learn`: adds NBoard's game to the user's own book.

use std::path::Path;

use super::review_limits;
use crate::protocol::call::Call;
use crate::protocol::commands::book;
use crate::protocol::failure::Failure;
use crate::system::files;

/// Where games are learned unless the engine was given a book. NBoard starts each engine in a folder of its own.
const DEFAULT_BOOK: &str = "flipsix.book";
/// A game is learned up to this many empty cells. After that the solver needs no book.
const MIN_EMPTIES: usize = 20;

/// Opens the book that earlier runs have learned, if there is one and no other.
pub fn open_book(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    if call.allows_files && call.session.own_book().is_none() && call.session.default_book.is_none() {
        let path = Path::new(DEFAULT_BOOK);
        call.session.default_book = Some(path.to_owned());
        if files::is_regular(path) {
            call.session.open_book(path)?;
        }
    }
    Ok(())
}

pub fn learn(call: &mut Call<'_, '_>) -> Result<(), Failure> {
    if call.session.game().history().is_empty() {
        return Ok(());
    }
    open_book(call)?;
    let plies = call.session.game().size().pow(2).saturating_sub(4 + MIN_EMPTIES);
    let (lines, mut limits) = (book::lines(call, None, Some(plies))?, review_limits(call.session));
    limits.depth = limits.depth.or(call.level.number.map(|level| level.max(1)));
    call.output.line("status Learning the game");
    let added = book::edit(call, limits, |builder, book| builder.add(book, &lines));
    call.output.line("status");
    added.map(drop)
}
