//! The console's `book` commands.

use std::path::PathBuf;

use super::EdaxConsole;
use super::files::checked_path;
use crate::analysis::{Book, BookFile, BookFormat, Extent, Growth};
use crate::book::{EdaxHeader, Scope};
use crate::protocol::call::{self, Call};
use crate::protocol::commands::book as commands;
use crate::protocol::dialects::edax_common::table::discs;
use crate::protocol::dialects::edax_common::{diagram, notation, settings};
use crate::protocol::failure::{Failure, echo};
use crate::search::{Limits, Line};
use crate::system::files;

/// Edax counts a book's depth as this less the empty cells of its last positions.
const DEPTH_AND_EMPTIES: u32 = 61;
const DEFAULT_EMPTIES: u32 = 24;

impl EdaxConsole {
    /// Runs `book` with the rest of its line.
    pub fn book_command(&mut self, call: &mut Call<'_, '_>, line: &str) -> Result<(), Failure> {
        let (name, file) = settings::split(line);
        let words: Vec<_> = settings::without_comment(file).split_whitespace().collect();
        let number =
            |index: usize, most, default| words.get(index).map_or(Ok(default), |word| call::number(word, 0..=most));
        if matches!(name.as_str(), "show" | "store" | "deviate" | "subtree") {
            self.require_position(call)?;
        }
        match name.as_str() {
            "show" => self.show_book(call),
            "info" | "stats" => {
                let (header, positions) =
                    (self.book_header(call)?, call.session.own_book().map_or(0, |own| own.positions));
                let depth = DEPTH_AND_EMPTIES.saturating_sub(header.empties);
                call.output.line(&format!("Positions: {positions}\nLevel: {}\nDepth: {depth}", header.level));
                Ok(())
            }
            "randomness" => self.set_option(call, "book-randomness", file),
            "new" => {
                let (level, depth) = (number(0, 60, 21)?, number(1, DEPTH_AND_EMPTIES, 36)?);
                let mut book = Book::empty(Scope::OTHELLO);
                book.edax = Some(EdaxHeader::new(level, DEPTH_AND_EMPTIES - depth));
                self.use_book(call, book, None);
                Ok(())
            }
            "load" | "open" => {
                let (source, book) = BookFile::open_existing(checked_path(call, file)?)?;
                book.scope.check_fits(call.session.position())?;
                self.use_book(call, book, Some(source));
                Ok(())
            }
            "save" => self.save_book(call, file),
            "merge" => commands::merge_file(call, checked_path(call, file)?).map(drop),
            "depth" => {
                let (mut header, depth) = (self.book_header(call)?, number(0, DEPTH_AND_EMPTIES, 36)?);
                header.empties = DEPTH_AND_EMPTIES - depth;
                set_header(call, header)
            }
            "store" | "add" => {
                let (path, (limits, extent)) =
                    ((name == "add").then(|| checked_path(call, file)).transpose()?, self.book_limits(call)?);
                let lines = commands::lines(call, path, extent.plies)?;
                self.keeping_header(call, |call| {
                    commands::edit(call, limits, |builder, book| builder.add(book, &lines))
                })
            }
            "deviate" => {
                let ((relative, absolute), (limits, extent)) =
                    ((number(0, 129, 2)?, number(1, 65, 4)?), self.book_limits(call)?);
                let extent = Extent { margin: Some(if relative == 0 { 0.0 } else { absolute.into() }), ..extent };
                self.keeping_header(call, |call| {
                    commands::grow_from_here(call, limits, &Growth { extent, ..Growth::by(usize::MAX) })
                })
            }
            "fix" | "negamax" => {
                call.session.with_own_book(|_, _| Ok(()))?;
                commands::edit(call, Limits::default(), |_, book| Ok(book.back_up()?)).map(drop)
            }
            "prune" | "subtree" => {
                // Only a depth that the book has may cut it, and not the usual one.
                let plies = call.session.with_own_book(|book, _| Ok(book.edax))?.map(plies);
                commands::keep_only(call, name == "subtree", Extent { plies, margin: None }).map(drop)
            }
            "verbose" => Ok(()),
            _ => Err(Failure::new("unknown command", format!("book {}; help lists the book's commands", echo(&name)))),
        }
    }

    /// Puts `book` in place of the user's books. Until `book save`, changes to it are kept in a new file beside the
    /// usual book, so that neither that book nor the `source` is replaced unasked.
    fn use_book(&mut self, call: &mut Call<'_, '_>, book: Book, source: Option<BookFile>) {
        let draft = call.session.default_book.as_deref().filter(|_| call.allows_files).and_then(|usual| {
            let named = |number: u32| {
                let mut name = usual.as_os_str().to_owned();
                name.push(if number == 1 { ".new".to_owned() } else { format!(".new{number}") });
                PathBuf::from(name)
            };
            (1..).map(named).find(|path| files::Stamp::of(path).is_none())
        });
        let file = draft.as_deref().map(|path| BookFile::replacing(path, BookFormat::Edax));
        call.session.replace_books(Some((book, file)));
        (self.book_source, self.book_draft) = (source, draft);
    }

    fn save_book(&mut self, call: &mut Call<'_, '_>, argument: &str) -> Result<(), Failure> {
        let (path, force) = argument.strip_suffix("--force").map_or((argument, false), |path| (path.trim_end(), true));
        let path = checked_path(call, path)?;
        match self.book_source.as_mut().filter(|source| source.path() == path) {
            Some(source) => call.session.with_own_book(|book, _| source.save(book))?,
            None if path.extension().is_some_and(|name| name == "book") => {
                call.session.save_book(path, BookFormat::Flipsix, force)?
            }
            None => call.session.save_book(path, BookFormat::Edax, force)?,
        }
        // The draft now holds nothing that is not saved. The next change writes it again.
        self.book_draft
            .iter()
            .filter(|&draft| draft != path && files::is_regular(path))
            .for_each(|draft| files::remove(draft));
        Ok(())
    }

    /// The book's own level and depth, or else the engine's level and Edax's usual depth.
    fn book_header(&self, call: &mut Call<'_, '_>) -> Result<EdaxHeader, Failure> {
        let has_book = call.session.own_book().is_some();
        let stored = if has_book { call.session.with_own_book(|book, _| Ok(book.edax))? } else { None };
        Ok(stored.unwrap_or(EdaxHeader::new(self.settings.level.number.unwrap_or(21), DEFAULT_EMPTIES)))
    }

    fn book_limits(&self, call: &mut Call<'_, '_>) -> Result<(Limits, Extent), Failure> {
        let header = self.book_header(call)?;
        Ok((Limits::depth(header.level.max(1)), Extent { plies: Some(plies(header)), margin: None }))
    }

    /// Runs `build`. A book that it makes gets the level and depth that it was built with, and not those of its
    /// positions.
    fn keeping_header(
        &self,
        call: &mut Call<'_, '_>,
        build: impl FnOnce(&mut Call<'_, '_>) -> call::Reply,
    ) -> Result<(), Failure> {
        let header = self.book_header(call)?;
        if call.session.own_book().is_none() {
            set_header(call, header)?;
        }
        build(call).map(drop)
    }

    fn show_book(&self, call: &mut Call<'_, '_>) -> Result<(), Failure> {
        let (lines, position) = (call.session.book()?, *call.session.position());
        let Some(best) = lines.first() else {
            call.output.line("This position is not in the book");
            return Ok(());
        };
        let engine = call.session.engine_mut();
        // As in Edax, a move that stays in the book has square brackets.
        let describe = |line: &Line| {
            let is_link = position.after(line.turn()).is_some_and(|after| !engine.book(&after).is_empty());
            let (open, close) = if is_link { ('[', ']') } else { ('<', '>') };
            format!(" {open}{}:{:+}{close}", notation::move_name(line.moves[0]), discs(line.score))
        };
        let moves: String = lines.iter().map(describe).collect();
        let board = diagram::game(call.session.game(), self.spent);
        call.output.line(&format!(
            "{board}\nLevel: {}\nBest score: {:+}\nMoves:{moves}",
            best.depth,
            discs(best.score)
        ));
        Ok(())
    }
}

fn set_header(call: &mut Call<'_, '_>, header: EdaxHeader) -> Result<(), Failure> {
    let set = commands::edit(call, Limits::default(), |_, book| {
        book.edax = Some(header);
        Ok(())
    });
    set.map(drop)
}

fn plies(header: EdaxHeader) -> usize {
    (DEPTH_AND_EMPTIES - 1).saturating_sub(header.empties) as usize
}
