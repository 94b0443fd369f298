//! The games of a text file: each piece is decoded, and goes to the reader of its format.

use std::io::Read;

use encoding_rs::{Encoding, GBK, UTF_8, WINDOWS_1252};

use super::error::{Failure, Fault};
use super::plain::Plain;
use super::source::Source;
use super::split::{Layout, Piece, Splitter};
use super::{Hint, Record, championship, ggf, json, pgn, prose, results, sgf, tree};
use crate::base::text::decode_legacy;

pub struct TextGames<'a> {
    splitter: Option<Splitter<'a>>,
    has_bom: bool,
    is_live: bool,
    games: Games,
}

struct Games {
    hint: Hint,
    /// It also holds the games that are ready, in the order of the file.
    plain: Plain,
    /// Once a match's header has come, JSON is the match's.
    results: Option<results::Games>,
    wrapper_has_games: bool,
}

impl<'a> TextGames<'a> {
    /// `head` is the first few bytes that `input` will give.
    pub fn new(head: &[u8], input: Box<dyn Read + Send + 'a>, hint: Hint, is_live: bool) -> Result<Self, Failure> {
        let (source, has_bom) = (Source::new(input)?, Encoding::for_bom(head).is_some());
        if super::split::is_compressed(head) {
            let cause = "this is a compressed file or a workbook; unpack it first, or save it as CSV";
            return Err(Failure::File(cause.to_owned()));
        }
        if !has_bom && head.iter().filter(|&&byte| byte == 0).count() > 2 {
            return Err(Failure::File("this is neither text nor a WTHOR file of games".to_owned()));
        }
        let games = Games { hint, plain: Plain::new(hint), results: None, wrapper_has_games: false };
        Ok(TextGames { splitter: Some(Splitter::new(source)), has_bom, is_live, games })
    }

    pub fn first_remark(&self) -> Option<usize> {
        self.games.plain.first_remark
    }

    pub fn next(&mut self) -> Result<Option<Record>, Failure> {
        while self.games.plain.ready.is_empty()
            && let Some(splitter) = &mut self.splitter
        {
            match splitter.next() {
                Ok(Some(piece)) => {
                    self.games.add(&piece, self.has_bom);
                    if self.is_live && splitter.is_drained() {
                        self.games.plain.release_position();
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

impl Games {
    fn add(&mut self, piece: &Piece<'_>, has_bom: bool) {
        let declared = (piece.layout == Layout::Tree).then(|| declared_encoding(piece.bytes, has_bom)).flatten();
        let implied = if piece.layout == Layout::Championship { GBK } else { WINDOWS_1252 };
        let text = &*decode_legacy(piece.bytes, declared, implied);
        if piece.layout == Layout::Plain {
            return self.plain.add(text, piece.line);
        }
        self.plain.interrupt();
        if matches!(piece.layout, Layout::Json | Layout::Member) {
            // JSON has members that are not read.
            self.plain.first_remark.get_or_insert(piece.line);
        }
        let mut add = |game: Result<Record, Fault>| {
            self.plain.ready.push_back(game.map_err(|fault| fault.locate(text, piece.line)))
        };
        let no_games = || Err(Fault::new(0, json::NO_GAMES));
        match piece.layout {
            Layout::Tree => add(read_tree(text, self.hint)),
            Layout::Pgn => add(pgn::read(text, self.hint)),
            Layout::Championship => add(championship::read(text)),
            Layout::Json if self.results.is_some() || results::is_header(piece.bytes) => {
                self.results.get_or_insert_default().add(text).into_iter().for_each(add);
            }
            Layout::Json | Layout::Member => {
                let games = json::read(text, self.hint);
                self.wrapper_has_games |= piece.layout == Layout::Member && !games.is_empty();
                if games.is_empty() && piece.layout == Layout::Json {
                    add(no_games());
                } else if games.is_empty() {
                    prose::check(text).err().into_iter().for_each(|cause| add(Err(Fault::new(0, cause))));
                }
                games.into_iter().for_each(add);
            }
            Layout::WrapperEnd if !std::mem::take(&mut self.wrapper_has_games) => add(no_games()),
            Layout::WrapperEnd | Layout::Plain => {}
        }
    }
}

fn read_tree(text: &str, hint: Hint) -> Result<Record, Fault> {
    let tree = tree::parse(text)?;
    if ggf::is_ggf(&tree) { ggf::read(&tree) } else { sgf::read(&tree, hint) }
}

/// What SGF's `CA` names, where that makes a difference.
fn declared_encoding(bytes: &[u8], has_bom: bool) -> Option<&'static Encoding> {
    // ISO-2022-JP is ASCII with escapes.
    if bytes.is_ascii() && !bytes.contains(&0x1b) || has_bom && str::from_utf8(bytes).is_ok() {
        return None;
    }
    let is_property =
        |&at: &usize| !bytes[..at].ends_with(b"[") && !bytes[..at].last().is_some_and(u8::is_ascii_alphanumeric);
    let label = &bytes[memchr::memmem::find_iter(bytes, b"CA[").find(is_property)? + 3..];
    // The output encoding of UTF-16 is UTF-8 too, and a file that is not UTF-8 has both wrong.
    Encoding::for_label(label.split(|&byte| byte == b']').next()?)
        .filter(|encoding| encoding.output_encoding() != UTF_8)
}
