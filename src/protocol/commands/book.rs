//! Commands that look in the book, and change the user's own.

use std::path::Path;

use super::position::chance_key;
use crate::analysis::{Book, BookBuilder, BookError, BookFile, BookFormat, BookLines, BuildError, Extent, Growth};
use crate::base::printable;
use crate::book::Scope;
use crate::protocol::call::{self, Call, Reply};
use crate::protocol::failure::Failure;
use crate::record::{self, Hint};
use crate::search::{Limits, Line};
use crate::session::options::parse_discs;

pub fn book(call: &mut Call<'_, '_>) -> Reply {
    let describe = |line: &Line| {
        let turn = call.move_format().format_all(line.turn(), ",");
        format!(
            "move={turn} score={} certainty={}{} depth={}",
            line.score,
            line.certainty,
            chance_key(line),
            line.depth
        )
    };
    Ok(call.session.book()?.iter().map(describe).collect::<Vec<_>>().join("\n"))
}

fn path<'a>(call: &Call<'a, '_>) -> &'a Path {
    Path::new(call.request.joined(call.words().len()))
}

pub fn info(call: &mut Call<'_, '_>) -> Reply {
    let Some(own) = call.session.own_book() else { return Ok("positions=0".to_owned()) };
    let file = own.path.map(|path| format!(" file={}", printable(&path.display().to_string()).replace('\n', " ")));
    Ok(format!("positions={}{}", own.positions, file.unwrap_or_default()))
}

pub fn open(call: &mut Call<'_, '_>) -> Reply {
    call.session.open_book(path(call))?;
    info(call)
}

pub fn close(call: &mut Call<'_, '_>) -> Reply {
    call.session.replace_books(None);
    Ok(String::new())
}

/// Changes the user's own book, with searches within `limits` that `stop` ends.
pub fn edit(
    call: &mut Call<'_, '_>,
    limits: Limits,
    change: impl FnOnce(&mut BookBuilder<'_>, &mut Book) -> Result<(), BuildError>,
) -> Reply {
    if call.session.own_book().map_or(call.session.default_book.is_some(), |own| own.path.is_some()) {
        call.require_files()?;
    }
    call.session.edit_book(limits, &call.interrupts.stop, change)?;
    info(call)
}

fn no_lines(call: &Call<'_, '_>) -> Result<BookLines, Failure> {
    call.session.own_book().iter().try_for_each(|own| own.scope.check_sized())?;
    Ok(BookLines::for_scope(Scope::of(call.session.position())))
}

/// The lines of the games in `file`, or else of the current game. One bad game refuses them all.
pub fn lines(call: &Call<'_, '_>, file: Option<&Path>, plies: Option<usize>) -> Result<BookLines, Failure> {
    let position = call.session.position();
    let mut lines = no_lines(call)?;
    lines.plies = plies;
    match file {
        None => lines.add(&call.session.record())?,
        Some(path) => {
            let hint = Hint { kind: Some(position.kind()), size: Some(position.size()), ..Hint::default() };
            for record in record::open_regular(path, hint).map_err(Failure::cannot_load)? {
                lines.add(&record.map_err(Failure::cannot_load)?)?;
            }
        }
    }
    Ok(lines)
}

pub fn add(call: &mut Call<'_, '_>) -> Reply {
    let lines = lines(call, Some(path(call)).filter(|_| !call.words().is_empty()), None)?;
    edit(call, call.session.options().limits(), |builder, book| builder.add(book, &lines))
}

pub fn grow(call: &mut Call<'_, '_>) -> Reply {
    let mut growth = Growth::by(call::number(call.words()[0], 0..=u32::MAX)? as usize);
    growth.colour = call.words().get(1).map(|word| call::colour(word)).transpose()?;
    grow_from_here(call, call.session.options().limits(), &growth)
}

/// Adds the moves that led here, so that the new lines count in the positions before them, and grows the book.
pub fn grow_from_here(call: &mut Call<'_, '_>, limits: Limits, growth: &Growth) -> Reply {
    let game = call.session.game().clone();
    let mut lines = no_lines(call)?;
    if !game.history().is_empty() {
        lines.add(&record::Record::new(game.clone()))?;
    }
    edit(call, limits, |builder, book| {
        builder.add(book, &lines).and_then(|()| builder.grow(book, game.position(), growth))
    })
}

pub fn merge(call: &mut Call<'_, '_>) -> Reply {
    merge_file(call, path(call))
}

pub fn merge_file(call: &mut Call<'_, '_>, path: &Path) -> Reply {
    let (_, other) = BookFile::open_existing(path)?;
    edit(call, Limits::default(), |_, book| Ok(book.merge(&other).map_err(BookError::in_file(path))?))
}

pub fn prune(call: &mut Call<'_, '_>) -> Reply {
    let plies = Some(call::number(call.words()[0], 0..=u32::MAX)? as usize);
    let margin = call.words().get(1).map(|word| parse_discs(word).map_err(Failure::syntax)).transpose()?;
    keep_only(call, false, Extent { plies, margin })
}

/// Prunes the user's own book to `extent`, and with `is_from_here` to the lines from the current position.
pub fn keep_only(call: &mut Call<'_, '_>, is_from_here: bool, extent: Extent) -> Reply {
    let from = is_from_here.then(|| *call.session.position());
    call.session.with_own_book(|_, _| Ok(()))?;
    edit(call, Limits::default(), |_, book| Ok(book.pruned(from.as_ref(), &extent).map(|pruned| *book = pruned)?))
}

pub fn save(call: &mut Call<'_, '_>) -> Reply {
    let (path, force) = call.request.output_path();
    let path = Path::new(path);
    call.session.save_book(path, BookFormat::of_path(path), force)?;
    info(call)
}
