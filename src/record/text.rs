//! Reads the games of a text file: decodes each chunk, and passes it to the parser of its format.

use std::io::Read;

use encoding_rs::{Encoding, GBK, UTF_8, WINDOWS_1252};

use super::error::{ParseError, ReadFailure};
use super::plain::PlainTextReader;
use super::split::{Chunk, ChunkKind, Splitter};
use super::window::TextWindow;
use super::{Hint, Record, championship, ggf, json, pgn, property_tree, prose, results, sgf, signature};
use crate::base::text::decode_legacy;

pub struct TextReader<'a> {
    /// `None` once the input has ended or failed.
    splitter: Option<Splitter<'a>>,
    /// Whether the file starts with a byte-order mark, which overrules the encoding named in SGF's `CA` property.
    has_bom: bool,
    is_live: bool,
    games: ChunkReader,
}

/// Turns chunks into games.
struct ChunkReader {
    hint: Hint,
    /// Reads the plain lines. Its queue `ready` takes the games of every format, to keep them in the file's order.
    plain: PlainTextReader,
    /// Set once the header of a results file has been seen. All later JSON is then read as match results.
    results: Option<results::ResultsReader>,
    /// Whether a game has been found in the current wrapper: a JSON object so long that it is read member by member.
    wrapper_has_games: bool,
}

impl<'a> TextReader<'a> {
    /// `head` is the first few bytes that `input` will give.
    pub fn new(head: &[u8], input: Box<dyn Read + Send + 'a>, hint: Hint, is_live: bool) -> Result<Self, ReadFailure> {
        let (window, has_bom) = (TextWindow::new(input)?, Encoding::for_bom(head).is_some());
        if signature::is_compressed(head) {
            let cause = "this is a compressed file or a workbook; unpack it first, or save it as CSV";
            return Err(ReadFailure::File(cause.to_owned()));
        }
        if !has_bom && head.iter().filter(|&&byte| byte == 0).count() > 2 {
            return Err(ReadFailure::File("this is neither text nor a WTHOR file of games".to_owned()));
        }
        let games = ChunkReader { hint, plain: PlainTextReader::new(hint), results: None, wrapper_has_games: false };
        Ok(TextReader { splitter: Some(Splitter::new(window)), has_bom, is_live, games })
    }

    pub fn first_remark(&self) -> Option<usize> {
        self.games.plain.first_remark
    }

    pub fn next(&mut self) -> Result<Option<Record>, ReadFailure> {
        while self.games.plain.ready.is_empty()
            && let Some(splitter) = &mut self.splitter
        {
            match splitter.next() {
                Ok(Some(chunk)) => {
                    self.games.add(&chunk, self.has_bom);
                    if self.is_live && splitter.has_no_pending_input() {
                        self.games.plain.flush_position();
                    }
                }
                end => {
                    self.games.plain.finish();
                    self.games.plain.ready.extend(end.err().map(Err));
                    self.splitter = None;
                }
            }
        }
        self.games.plain.ready.pop_front().transpose()
    }
}

impl ChunkReader {
    fn add(&mut self, chunk: &Chunk<'_>, has_bom: bool) {
        let declared = (chunk.kind == ChunkKind::Tree).then(|| declared_encoding(chunk.bytes, has_bom)).flatten();
        let implied = if chunk.kind == ChunkKind::Championship { GBK } else { WINDOWS_1252 };
        let text = &*decode_legacy(chunk.bytes, declared, implied);
        if chunk.kind == ChunkKind::Plain {
            return self.plain.add(text, chunk.line);
        }
        self.plain.interrupt();
        if matches!(chunk.kind, ChunkKind::Json | ChunkKind::Member) {
            // JSON may have members that are not read, so it counts as text that rewriting the file would lose.
            self.plain.first_remark.get_or_insert(chunk.line);
        }
        let mut add = |game: Result<Record, ParseError>| {
            self.plain.ready.push_back(game.map_err(|error| error.locate(text, chunk.line)))
        };
        let no_games = || Err(ParseError::new(0, json::NO_GAMES));
        match chunk.kind {
            ChunkKind::Tree => add(read_tree(text, self.hint)),
            ChunkKind::Pgn => add(pgn::read(text, self.hint)),
            ChunkKind::Championship => add(championship::read(text)),
            ChunkKind::Json if self.results.is_some() || results::is_header(chunk.bytes) => {
                self.results.get_or_insert_default().add(text).into_iter().for_each(add);
            }
            ChunkKind::Json | ChunkKind::Member => {
                let games = json::read(text, self.hint);
                self.wrapper_has_games |= chunk.kind == ChunkKind::Member && !games.is_empty();
                if games.is_empty() && chunk.kind == ChunkKind::Json {
                    add(no_games());
                } else if games.is_empty() {
                    prose::check(text).err().into_iter().for_each(|cause| add(Err(ParseError::new(0, cause))));
                }
                games.into_iter().for_each(add);
            }
            ChunkKind::WrapperEnd if !std::mem::take(&mut self.wrapper_has_games) => add(no_games()),
            ChunkKind::WrapperEnd | ChunkKind::Plain => {}
        }
    }
}

fn read_tree(text: &str, hint: Hint) -> Result<Record, ParseError> {
    let tree = property_tree::parse(text)?;
    if ggf::is_ggf(&tree) { ggf::read(&tree) } else { sgf::read(&tree, hint) }
}

/// The encoding that SGF's `CA` property names. `None` if there is none, or if the text is ASCII or known to be UTF-8.
fn declared_encoding(bytes: &[u8], has_bom: bool) -> Option<&'static Encoding> {
    // Text with the escape character may be ISO-2022-JP, although all its bytes are ASCII.
    if bytes.is_ascii() && !bytes.contains(&0x1b) || has_bom && str::from_utf8(bytes).is_ok() {
        return None;
    }
    let is_property =
        |&at: &usize| !bytes[..at].ends_with(b"[") && !bytes[..at].last().is_some_and(u8::is_ascii_alphanumeric);
    let label = &bytes[memchr::memmem::find_iter(bytes, b"CA[").find(is_property)? + 3..];
    // Ignore a label of UTF-8 or UTF-16 (`output_encoding` gives UTF-8 for both). Valid UTF-8 is decoded as such
    // anyway, and for any other bytes the label is wrong.
    Encoding::for_label(label.split(|&byte| byte == b']').next()?)
        .filter(|encoding| encoding.output_encoding() != UTF_8)
}
