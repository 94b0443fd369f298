//! Cuts a text file into chunks, which are games or plain lines, without parsing them. Each game's format is recognised
//! separately, so a file may mix formats. A broken game ends where the next one starts, so it affects no other.

mod chunk;
mod ends;
mod starts;

pub use chunk::{Chunk, ChunkKind};

use super::error::{Location, ReadFailure};
use super::window::TextWindow;
use starts::ChunkStart;

/// The most text that one game, or one line, may take.
const MAX_GAME_BYTES: usize = 16 << 20;
/// A longer JSON object is taken to wrap games, and is read a member at a time.
const MAX_OBJECT_BYTES: usize = 1 << 20;
pub const MAX_JSON_DEPTH: usize = 128;

pub struct Splitter<'a> {
    window: TextWindow<'a>,
    /// The depth of nesting inside a JSON object longer than `MAX_OBJECT_BYTES`, or 0 outside one.
    depth: usize,
}

impl<'a> Splitter<'a> {
    pub fn new(window: TextWindow<'a>) -> Splitter<'a> {
        Splitter { window, depth: 0 }
    }

    /// Whether all input read so far has been consumed, so that the next chunk would have to wait for more.
    pub fn has_no_pending_input(&self) -> bool {
        self.window.pending().is_empty()
    }

    pub fn next(&mut self) -> Result<Option<Chunk<'_>>, ReadFailure> {
        let (kind, length) = loop {
            let found = if self.depth > 0 { self.member()? } else { self.top_level()? };
            match found {
                Some((ChunkKind::Plain, 0)) => return Ok(None),
                Some(chunk) => break chunk,
                None => {}
            }
        };
        Ok(Some(Chunk { kind, line: self.window.line(), bytes: self.window.consume(length) }))
    }

    /// The kind and length of the next chunk when `depth` is 0. Returns `None` if it enters a long JSON object instead,
    /// and a plain chunk of length 0 at the end of the file.
    fn top_level(&mut self) -> Result<Option<(ChunkKind, usize)>, ReadFailure> {
        let kind = match self.measure(|bytes, at_eof| Ok(starts::next(bytes, at_eof)))? {
            Some(ChunkStart::Game(kind)) => kind,
            Some(ChunkStart::Plain(length)) => {
                return self.within_limit(length).map(|()| Some((ChunkKind::Plain, length)));
            }
            None => return Ok(Some((ChunkKind::Plain, self.window.pending().len()))),
        };
        match kind {
            ChunkKind::Tree => self.cut(kind, ends::tree),
            ChunkKind::Pgn => self.cut(kind, |bytes, at_eof| Ok(ends::pgn(bytes, at_eof))),
            ChunkKind::Championship => self.cut(kind, |bytes, _| Ok(ends::championship(bytes))),
            _ => self.object(kind),
        }
    }

    /// As [`Splitter::top_level`], inside a long JSON object. `None` means that there is no chunk yet: call again.
    fn member(&mut self) -> Result<Option<(ChunkKind, usize)>, ReadFailure> {
        let pending = self.window.pending();
        let skipped = pending.iter().take_while(|byte| !b"\"{}[]".contains(byte)).count();
        let next = pending.get(skipped).copied();
        self.window.consume(skipped);
        match next {
            Some(b'"') => return self.cut(ChunkKind::Member, |bytes, _| Ok(ends::string(bytes))),
            Some(b'{') => return self.object(ChunkKind::Member),
            Some(b'[') => self.enter()?,
            Some(_) => {
                self.depth -= 1;
                if self.depth == 0 {
                    return Ok(Some((ChunkKind::WrapperEnd, 1)));
                }
                self.window.consume(1);
            }
            None if self.window.has_ended() => return Err(self.fatal_error("bad JSON: the file is cut short")),
            None => self.window.fill()?,
        }
        Ok(None)
    }

    fn object(&mut self, kind: ChunkKind) -> Result<Option<(ChunkKind, usize)>, ReadFailure> {
        let end = |bytes: &[u8], _| {
            let length = ends::object(&bytes[..bytes.len().min(MAX_OBJECT_BYTES)]);
            Ok((length.is_some() || bytes.len() > MAX_OBJECT_BYTES).then_some(length))
        };
        match self.measure(end)? {
            Some(None) => self.enter().map(|()| None),
            length => Ok(Some((kind, length.flatten().unwrap_or(self.window.pending().len())))),
        }
    }

    fn enter(&mut self) -> Result<(), ReadFailure> {
        self.depth += 1;
        self.window.consume(1);
        if self.depth > MAX_JSON_DEPTH { Err(self.fatal_error(too_deep())) } else { Ok(()) }
    }

    /// The `kind` and length of the next chunk, whose length the function `end` finds. If it never finds one, the chunk
    /// takes the rest of the file.
    fn cut(
        &mut self,
        kind: ChunkKind,
        end: impl Fn(&[u8], bool) -> Result<Option<usize>, String>,
    ) -> Result<Option<(ChunkKind, usize)>, ReadFailure> {
        let length = self.measure(end)?.unwrap_or(self.window.pending().len());
        self.within_limit(length).map(|()| Some((kind, length)))
    }

    /// Reads more input until `test` has an answer or the file ends. `test` gets the pending bytes, and whether the
    /// file has ended.
    fn measure<T>(
        &mut self,
        test: impl Fn(&[u8], bool) -> Result<Option<T>, String>,
    ) -> Result<Option<T>, ReadFailure> {
        loop {
            let answer =
                test(self.window.pending(), self.window.has_ended()).map_err(|cause| self.fatal_error(cause))?;
            if answer.is_some() {
                return Ok(answer);
            }
            self.within_limit(self.window.pending().len())?;
            if self.window.has_ended() {
                return Ok(None);
            }
            self.window.fill()?;
        }
    }

    fn within_limit(&self, length: usize) -> Result<(), ReadFailure> {
        if length > MAX_GAME_BYTES {
            return Err(self.fatal_error(format!("the game is longer than the limit of {} MiB", MAX_GAME_BYTES >> 20)));
        }
        Ok(())
    }

    fn fatal_error(&self, cause: impl Into<String>) -> ReadFailure {
        ReadFailure::Rest(Location::Line(self.window.line()), cause.into())
    }
}

pub fn too_deep() -> String {
    format!("bad JSON: it nests deeper than the limit of {MAX_JSON_DEPTH}")
}
