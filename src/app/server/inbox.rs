//! Hands the files of a second `flipsix study` to the running one's page, as a document in the library's inbox.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context as _, ensure};
use data_encoding::BASE64;
use serde::Serialize;
use serde_json::json;
use serde_json::value::to_raw_value;

use super::address::{is_token, random_token};
use super::preload::{self, Contents};
use super::store::{Content, Name, Store};
use crate::app::batch::InputFlags;
use crate::notation::Coordinates;
use crate::record::wthor;
use crate::system::files;

const FOLDER: &str = "inbox";
const VERSION: u32 = 1;
/// As much as the page opens at a time.
const MAX_BYTES: usize = 64 << 20;
/// A document that no page took in this time is removed. It holds only copies of files.
const MAX_AGE: Duration = Duration::from_secs(7 * 24 * 3600);

#[derive(Serialize)]
struct Body {
    files: Vec<File>,
    /// The arguments of the protocol's `open`.
    board: String,
    index: Option<u32>,
    databases: Vec<Vec<File>>,
}

#[derive(Serialize)]
struct File {
    name: String,
    /// Base64.
    data: String,
}

/// Checks the files as a first `study` would, writes their document, and gives its ID.
pub fn post(store: &Store, input: Option<&InputFlags>, database: &[PathBuf]) -> anyhow::Result<String> {
    let mut parcel = Parcel::default();
    let files = input.map(|input| parcel.pack(&[input.path()])).transpose()?.unwrap_or_default();
    let paths: Vec<_> = database.iter().map(PathBuf::as_path).filter(|path| !preload::is_name_list(path)).collect();
    paths.iter().try_for_each(|path| parcel.read(path))?;
    // WTHOR files from one folder go together, so that they share one copy of its lists of names.
    let belong_together =
        |one: &&Path, next: &&Path| one.parent() == next.parent() && parcel.is_wthor(one) && parcel.is_wthor(next);
    let groups: Vec<_> = paths.chunk_by(belong_together).collect();
    let databases = groups.into_iter().map(|group| parcel.pack(group)).collect::<anyhow::Result<_>>()?;
    preload::read(input, database, &parcel.contents)?;

    let hint = input.map(InputFlags::hint).transpose()?.unwrap_or_default();
    let coordinates = (hint.coordinates != Coordinates::Native).then(|| hint.coordinates.to_string());
    let board = [hint.kind.map(|kind| kind.to_string()), hint.size.map(|size| size.to_string()), coordinates];
    let board = board.into_iter().flatten().collect::<Vec<_>>().join(" ");
    let body = to_raw_value(&Body { files, board, index: input.and_then(InputFlags::index), databases })?;
    let (id, summary) = (random_token()?, to_raw_value(&json!({}))?);
    remove_stale(&store.root().join(FOLDER)).ok();
    let content = Content { version: VERSION, summary: &summary, body: &body };
    store.write(Name::new(FOLDER, &id)?, "", content)?.context("the inbox already has a document of this name")?;
    Ok(id)
}

/// The files read so far. Each is read once, since it may be a pipe.
#[derive(Default)]
struct Parcel {
    contents: Contents,
}

impl Parcel {
    fn read(&mut self, path: &Path) -> anyhow::Result<()> {
        if self.contents.contains_key(path) {
            return Ok(());
        }
        let room = MAX_BYTES - self.contents.values().map(|bytes| bytes.len()).sum::<usize>();
        let (name, mut bytes) = (preload::name_of(path), Vec::new());
        let mut read = || {
            let input: Box<dyn Read> =
                if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(files::open(path)?) };
            input.take(room as u64 + 1).read_to_end(&mut bytes)
        };
        read().with_context(|| name.clone())?;
        ensure!(
            bytes.len() <= room,
            "{name}: a flipsix study that is already running takes at most {} MiB of files; stop it first",
            MAX_BYTES >> 20
        );
        self.contents.insert(path.to_owned(), bytes.into());
        Ok(())
    }

    fn is_wthor(&self, path: &Path) -> bool {
        self.contents.get(path).is_some_and(|bytes| wthor::is_wthor(bytes))
    }

    /// The files of `paths`, and if they are WTHOR's, the lists of names beside them.
    fn pack(&mut self, paths: &[&Path]) -> anyhow::Result<Vec<File>> {
        paths.iter().try_for_each(|path| self.read(path))?;
        let beside = paths.first().filter(|path| self.is_wthor(path) && **path != Path::new("-"));
        let lists: Vec<_> = beside.into_iter().flat_map(|path| wthor::name_files_beside(path)).flatten().collect();
        // As in a first `study`, a list that cannot be read only costs the names.
        let lists: Vec<_> = lists.iter().filter(|list| files::is_regular(list) && self.read(list).is_ok()).collect();
        let file = |path: &Path| File {
            name: preload::name_of(path.file_name().map_or(path, Path::new)),
            data: BASE64.encode(&self.contents[path]),
        };
        Ok(paths.iter().copied().chain(lists.into_iter().map(PathBuf::as_path)).map(file).collect())
    }
}

fn remove_stale(inbox: &Path) -> io::Result<()> {
    for entry in fs::read_dir(inbox)? {
        let entry = entry?;
        let is_ours = entry.file_name().to_str().and_then(|name| name.strip_suffix(".json")).map(is_token);
        if is_ours == Some(true) && entry.metadata()?.modified()?.elapsed().is_ok_and(|age| age > MAX_AGE) {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}
