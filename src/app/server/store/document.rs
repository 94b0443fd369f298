//! The file of one document: a JSON envelope around content that only the page understands.

use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context as _, ensure};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use twox_hash::XxHash3_128;

use crate::system::{files, memory};

/// Room for 64 MiB of record files in Base64.
pub const MAX_BYTES: usize = 96 << 20;
/// The envelope's name and version. The `version` beside it is that of the content.
const FORMAT: &str = "flipsix-document-1";

#[derive(Clone, Copy, Deserialize)]
pub struct Content<'a> {
    pub version: u32,
    #[serde(borrow)]
    pub summary: &'a RawValue,
    #[serde(borrow)]
    pub body: &'a RawValue,
}

#[derive(Deserialize, Serialize)]
struct Envelope<'a> {
    format: String,
    version: u32,
    #[serde(borrow)]
    summary: &'a RawValue,
    #[serde(borrow)]
    body: &'a RawValue,
}

impl Content<'_> {
    fn check(self) -> anyhow::Result<Self> {
        ensure!(self.summary.get().starts_with('{'), "its summary is not an object");
        Ok(self)
    }
}

/// The bytes of a document's file.
pub struct Document(Vec<u8>);

impl Document {
    pub fn new(content: Content<'_>) -> anyhow::Result<Document> {
        const ENVELOPE_BYTES: usize = 100;
        let Content { version, summary, body } = content.check()?;
        let mut bytes = with_room(summary.get().len() + body.get().len() + ENVELOPE_BYTES)?;
        serde_json::to_writer(&mut bytes, &Envelope { format: FORMAT.to_owned(), version, summary, body })?;
        bytes.push(b'\n');
        check_length(bytes.len() as u64).map(|()| Document(bytes))
    }

    /// `None` if there is no such file.
    pub fn read(path: &Path) -> anyhow::Result<Option<Document>> {
        let read = || {
            let length = path.metadata()?.len();
            check_length(length).map_err(io::Error::other)?;
            let mut bytes = with_room(length as usize).map_err(io::Error::other)?;
            files::open_regular(path)?.take(MAX_BYTES as u64).read_to_end(&mut bytes).map(|_| Document(bytes))
        };
        match read() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            outcome => Ok(Some(outcome?)),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// A hash of the file, so that it also changes when another program edits the file.
    pub fn revision(&self) -> String {
        format!("{:032x}", XxHash3_128::oneshot(&self.0))
    }

    pub fn content(&self) -> anyhow::Result<Content<'_>> {
        // Some editors put a byte order mark first.
        let json = self.0.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.0);
        let Envelope { format, version, summary, body } =
            serde_json::from_slice(json).context("it is damaged, or not a document of the library")?;
        ensure!(format == FORMAT, "its format is \"{format:.100}\", and this flipsix reads \"{FORMAT}\"");
        Content { version, summary, body }.check()
    }
}

fn check_length(bytes: u64) -> anyhow::Result<()> {
    ensure!(bytes <= MAX_BYTES as u64, "a document has at most {} MiB", MAX_BYTES >> 20);
    Ok(())
}

fn with_room(bytes: usize) -> Result<Vec<u8>, memory::NoMemory> {
    let mut buffer = Vec::new();
    buffer.try_reserve_exact(bytes)?;
    Ok(buffer)
}
