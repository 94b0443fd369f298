//! The user's library on disk: folders of JSON documents, each changed only by a writer that knows its revision.
//! `docs/study-library.md` describes the files and the socket.

mod document;
mod listing;
mod name;
pub mod socket;

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use anyhow::Context as _;
use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};

use super::lock;
use crate::system::files::AtomicFile;
pub use document::Content;
use document::Document;
use listing::{Listing, ListingCache};
pub use name::Name;

/// What to do about a library that cannot be used.
pub const ADVICE: &str = "--library names another folder";

pub struct Store {
    root: PathBuf,
    /// Held from the check of a revision until the change is durable.
    changing: Mutex<()>,
    listings: Mutex<HashMap<String, ListingCache>>,
}

impl Store {
    /// Opens the library in `folder`, or else in the platform's data folder, and creates it if need be.
    pub fn open(folder: Option<&Path>) -> anyhow::Result<Store> {
        let root = path::absolute(folder.map_or_else(default_folder, |folder| Ok(folder.to_owned()))?)?;
        create_folder(&root).with_context(|| format!("cannot create the library {} ({ADVICE})", root.display()))?;
        Ok(Store { root, changing: Mutex::default(), listings: Mutex::default() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn list(&self, folder: &str) -> anyhow::Result<Vec<Listing>> {
        name::check_part(folder)?;
        let listed = lock(&self.listings).entry(folder.to_owned()).or_default().list(&self.root, folder);
        listed.with_context(|| format!("cannot list {}", self.root.join(folder).display()))
    }

    /// Gives `take` the document's revision and content. `None` if there is no such document.
    fn read<T>(
        &self,
        name: Name<'_>,
        take: impl FnOnce(String, Content<'_>) -> anyhow::Result<T>,
    ) -> anyhow::Result<Option<T>> {
        let path = name.path(&self.root);
        let read = || Document::read(&path)?.map(|found| take(found.revision(), found.content()?)).transpose();
        read().with_context(|| path.display().to_string())
    }

    /// Gives the new revision, or `None` if the stored one is not `revision`, which is empty for a new document.
    pub fn write(&self, name: Name<'_>, revision: &str, content: Content<'_>) -> anyhow::Result<Option<String>> {
        let path = name.path(&self.root);
        let failure = || format!("cannot write {}", path.display());
        let document = Document::new(content).with_context(failure)?;
        let Some(_changing) = self.lock_at(name, revision)? else { return Ok(None) };
        let write = || {
            let folder = self.root.join(name.folder);
            create_folder(&folder)?;
            let mut file = AtomicFile::create(&path)?;
            file.write_all(document.bytes())?;
            file.commit().and_then(|()| sync_folder(&folder))
        };
        write().with_context(failure).map(|()| Some(document.revision()))
    }

    /// Gives false if the stored revision is not `revision`.
    fn remove(&self, name: Name<'_>, revision: &str) -> anyhow::Result<bool> {
        let Some(_changing) = self.lock_at(name, revision)? else { return Ok(false) };
        if !revision.is_empty() {
            let path = name.path(&self.root);
            let removed = fs::remove_file(&path).and_then(|()| sync_folder(&self.root.join(name.folder)));
            removed.with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(true)
    }

    /// Waits for the change in progress, and holds off all others until the result is dropped.
    pub fn pause(&self) -> MutexGuard<'_, ()> {
        lock(&self.changing)
    }

    /// Takes the lock for a change, if the document is at `revision`. A damaged file is an error, so it never changes.
    fn lock_at(&self, name: Name<'_>, revision: &str) -> anyhow::Result<Option<MutexGuard<'_, ()>>> {
        let changing = self.pause();
        let stored = self.read(name, |stored, _| Ok(stored))?.unwrap_or_default();
        Ok((stored == revision).then_some(changing))
    }
}

fn default_folder() -> anyhow::Result<PathBuf> {
    let data = choose_native_strategy().ok().map(|folders| folders.data_dir()).filter(|data| data.is_absolute());
    Ok(data
        .context("there is no home folder to keep the library in; --library names a folder")?
        .join("flipsix")
        .join("library"))
}

/// Creates a folder and its missing parents, durably, and for their owner alone.
fn create_folder(folder: &Path) -> io::Result<()> {
    let missing = folder.ancestors().take_while(|each| !each.is_dir()).count();
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    folder.ancestors().skip(1).take(missing).try_for_each(sync_folder)
}

/// Makes a change to a folder's entries outlast a power cut, where the system has a way to.
fn sync_folder(folder: &Path) -> io::Result<()> {
    if !cfg!(unix) {
        return Ok(());
    }
    match fs::File::open(folder)?.sync_all() {
        // Some network file systems cannot sync a folder.
        Err(error) if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) => Ok(()),
        synced => synced,
    }
}
