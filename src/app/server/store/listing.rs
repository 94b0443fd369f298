//! Lists a folder's documents with their summaries. Only files that changed since the last listing are read.

use std::collections::HashMap;
use std::fs;
use std::io;
use std::path::Path;
use std::thread;
use std::time::{Duration, SystemTime};

use serde::Serialize;
use serde_json::value::RawValue;

use super::document::Document;
use super::name::{EXTENSION, Name};

/// More than the cores of a small machine, since on a cold disk the threads mostly wait.
const THREADS: usize = 8;
const MIN_FILES_PER_THREAD: usize = 64;
/// The coarsest clock of a file system (FAT's). A file younger than this could change again and keep its time.
const CLOCK_TICK: Duration = Duration::from_secs(2);

#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum Listing {
    Whole { name: String, revision: String, summary: Box<RawValue> },
    Unreadable { name: String, error: String },
}

/// A file's length and modification time.
type Stamp = (u64, SystemTime);

/// The last listing of one folder, by ID.
#[derive(Default)]
pub struct ListingCache(HashMap<String, (Stamp, Listing)>);

impl ListingCache {
    /// The documents in the order of their IDs.
    pub fn list(&mut self, root: &Path, folder: &str) -> io::Result<Vec<Listing>> {
        let ids = ids_in(&root.join(folder))?;
        let list = |ids: &[String]| -> Vec<_> { ids.iter().map(|id| self.look_up(root, folder, id)).collect() };
        let found: Vec<_> = thread::scope(|scope| {
            let shares = ids.chunks(ids.len().div_ceil(THREADS).max(MIN_FILES_PER_THREAD));
            let workers: Vec<_> =
                shares.map(|ids| (ids, thread::Builder::new().spawn_scoped(scope, move || list(ids)))).collect();
            // A share whose thread could not start is listed here.
            let results = workers.into_iter().map(|(ids, worker)| (ids, worker.ok().and_then(|it| it.join().ok())));
            results.flat_map(|(ids, listed)| listed.unwrap_or_else(|| list(ids))).collect()
        });
        self.0.clear();
        let mut listings = Vec::with_capacity(ids.len());
        for (id, (stamp, listing)) in ids.into_iter().zip(found).filter_map(|(id, found)| Some((id, found?))) {
            self.0.extend(stamp.map(|stamp| (id, (stamp, listing.clone()))));
            listings.push(listing);
        }
        Ok(listings)
    }

    /// A document's listing, with its stamp if the listing may be cached. `None` if the file has just been removed.
    fn look_up(&self, root: &Path, folder: &str, id: &str) -> Option<(Option<Stamp>, Listing)> {
        let (name, path) = (format!("{folder}/{id}"), root.join(folder).join(format!("{id}{EXTENSION}")));
        let stamp = settled_stamp(&path);
        if let Some((_, listing)) = self.0.get(id).filter(|(cached, _)| Some(*cached) == stamp) {
            return Some((stamp, listing.clone()));
        }
        let read = || {
            Name::new(folder, id)?;
            let Some(document) = Document::read(&path)? else { return Ok(None) };
            anyhow::Ok(Some((document.revision(), document.content()?.summary.to_owned())))
        };
        Some(match read().transpose()? {
            Ok((revision, summary)) => (stamp, Listing::Whole { name, revision, summary }),
            Err(error) => (None, Listing::Unreadable { name, error: format!("{}: {error:#}", path.display()) }),
        })
    }
}

fn settled_stamp(path: &Path) -> Option<Stamp> {
    let metadata = path.metadata().ok()?;
    let modified = metadata.modified().ok()?;
    (modified.elapsed().ok()? > CLOCK_TICK).then_some((metadata.len(), modified))
}

/// The stems of a folder's JSON files, sorted. Hidden files are left out: a write that is killed may leave one.
fn ids_in(folder: &Path) -> io::Result<Vec<String>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut ids = Vec::new();
    for entry in entries {
        let name = entry?.file_name().to_string_lossy().into_owned();
        ids.extend(name.strip_suffix(EXTENSION).filter(|id| !id.starts_with('.')).map(str::to_owned));
    }
    ids.sort_unstable();
    Ok(ids)
}
