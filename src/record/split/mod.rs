//! Cuts a text file into games and plain lines without parsing them. Each game shows its own format,
//! so a file may mix them. A broken game ends where the next one starts, so that it spoils no other.

mod ends;
mod marks;

use super::error::{Failure, Place};
use super::source::Source;
use marks::Next;

/// The most text that one game, or one line, may take.
const MAX_GAME_BYTES: usize = 16 << 20;
/// A longer JSON object is taken to wrap games, and is read a member at a time.
const MAX_OBJECT_BYTES: usize = 1 << 20;
pub const MAX_JSON_DEPTH: usize = 128;

/// What a piece of a file is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// SGF or GGF.
    Tree,
    Pgn,
    Championship,
    Json,
    /// An object or a string within a long JSON object.
    Member,
    /// The end of such an object.
    WrapperEnd,
    /// A line, or the part of one before a game.
    Plain,
}

pub struct Piece<'s> {
    pub layout: Layout,
    pub line: usize,
    pub bytes: &'s [u8],
}

pub struct Splitter<'a> {
    source: Source<'a>,
    /// How many JSON objects and arrays have been entered.
    depth: usize,
}

impl<'a> Splitter<'a> {
    pub fn new(source: Source<'a>) -> Splitter<'a> {
        Splitter { source, depth: 0 }
    }

    /// Whether the next piece would have to wait for more input.
    pub fn is_drained(&self) -> bool {
        self.source.pending().is_empty()
    }

    pub fn next(&mut self) -> Result<Option<Piece<'_>>, Failure> {
        let (layout, length) = loop {
            let found = if self.depth > 0 { self.member()? } else { self.outermost()? };
            match found {
                Some((Layout::Plain, 0)) => return Ok(None),
                Some(piece) => break piece,
                None => {}
            }
        };
        Ok(Some(Piece { layout, line: self.source.line(), bytes: self.source.consume(length) }))
    }

    /// The piece that the pending text starts with, or `None` on entering a long JSON object.
    fn outermost(&mut self) -> Result<Option<(Layout, usize)>, Failure> {
        let layout = match self.measure(|bytes, is_all| Ok(marks::next(bytes, is_all)))? {
            Some(Next::Game(layout)) => layout,
            Some(Next::Plain(length)) => return self.within_limit(length).map(|()| Some((Layout::Plain, length))),
            None => return Ok(Some((Layout::Plain, self.source.pending().len()))),
        };
        match layout {
            Layout::Tree => self.cut(layout, ends::tree),
            Layout::Pgn => self.cut(layout, |bytes, is_all| Ok(ends::pgn(bytes, is_all))),
            Layout::Championship => self.cut(layout, |bytes, _| Ok(ends::championship(bytes))),
            _ => self.object(layout),
        }
    }

    /// As [`Splitter::outermost`] within a long JSON object, where `None` is a step forward.
    fn member(&mut self) -> Result<Option<(Layout, usize)>, Failure> {
        let pending = self.source.pending();
        let skipped = pending.iter().take_while(|byte| !b"\"{}[]".contains(byte)).count();
        let next = pending.get(skipped).copied();
        self.source.consume(skipped);
        match next {
            Some(b'"') => return self.cut(Layout::Member, |bytes, _| Ok(ends::string(bytes))),
            Some(b'{') => return self.object(Layout::Member),
            Some(b'[') => self.enter()?,
            Some(_) => {
                self.depth -= 1;
                if self.depth == 0 {
                    return Ok(Some((Layout::WrapperEnd, 1)));
                }
                self.source.consume(1);
            }
            None if self.source.has_ended() => return Err(self.refusal("bad JSON: the file is cut short")),
            None => self.source.fill()?,
        }
        Ok(None)
    }

    fn object(&mut self, layout: Layout) -> Result<Option<(Layout, usize)>, Failure> {
        let end = |bytes: &[u8], _| {
            let length = ends::object(&bytes[..bytes.len().min(MAX_OBJECT_BYTES)]);
            Ok((length.is_some() || bytes.len() > MAX_OBJECT_BYTES).then_some(length))
        };
        match self.measure(end)? {
            Some(None) => self.enter().map(|()| None),
            length => Ok(Some((layout, length.flatten().unwrap_or(self.source.pending().len())))),
        }
    }

    fn enter(&mut self) -> Result<(), Failure> {
        self.depth += 1;
        self.source.consume(1);
        if self.depth > MAX_JSON_DEPTH { Err(self.refusal(too_deep())) } else { Ok(()) }
    }

    /// A game that has no end takes the rest of the file.
    fn cut(
        &mut self,
        layout: Layout,
        end: impl Fn(&[u8], bool) -> Result<Option<usize>, String>,
    ) -> Result<Option<(Layout, usize)>, Failure> {
        let length = self.measure(end)?.unwrap_or(self.source.pending().len());
        self.within_limit(length).map(|()| Some((layout, length)))
    }

    /// Reads on until `test` has an answer or the file ends. `test` is told whether it has all that is left.
    fn measure<T>(&mut self, test: impl Fn(&[u8], bool) -> Result<Option<T>, String>) -> Result<Option<T>, Failure> {
        loop {
            let answer = test(self.source.pending(), self.source.has_ended()).map_err(|cause| self.refusal(cause))?;
            if answer.is_some() {
                return Ok(answer);
            }
            self.within_limit(self.source.pending().len())?;
            if self.source.has_ended() {
                return Ok(None);
            }
            self.source.fill()?;
        }
    }

    fn within_limit(&self, length: usize) -> Result<(), Failure> {
        if length > MAX_GAME_BYTES {
            return Err(self.refusal(format!("the game is longer than the limit of {} MiB", MAX_GAME_BYTES >> 20)));
        }
        Ok(())
    }

    fn refusal(&self, cause: impl Into<String>) -> Failure {
        Failure::Rest(Place::Line(self.source.line()), cause.into())
    }
}

pub fn is_compressed(head: &[u8]) -> bool {
    head.starts_with(b"PK\x03\x04") || head.starts_with(b"\x1f\x8b")
}

pub fn too_deep() -> String {
    format!("bad JSON: it nests deeper than the limit of {MAX_JSON_DEPTH}")
}
