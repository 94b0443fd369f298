//! Tells whether two paths, or a path and a standard stream, lead to the same regular file.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::Path;

use same_file::Handle;

/// A hash of a regular file's device and inode. Unlike a [`Handle`] it keeps no descriptor open, so a command can hold
/// one for each of thousands of inputs. Pipes, devices and missing files have none.
#[derive(PartialEq, Eq)]
pub struct FileId(u64);

impl FileId {
    pub fn of(path: &Path) -> Option<FileId> {
        // Check `is_file` first. Making a handle opens the path, which on a FIFO would block until a writer came, and
        // then close the pipe on that writer.
        path.is_file().then(|| Handle::from_path(path).ok()).flatten().map(FileId::of_handle)
    }

    /// As [`FileId::of`], where `-` is stdin.
    pub fn of_input(path: &Path) -> Option<FileId> {
        if path == Path::new("-") { FileId::of_stream(Handle::stdin()) } else { FileId::of(path) }
    }

    /// The id of the regular file behind stdin or stdout. Always `None` on Windows, where a pipe's metadata can pass
    /// for that of a regular file.
    pub(super) fn of_stream(stream: io::Result<Handle>) -> Option<FileId> {
        let is_file = |handle: &Handle| cfg!(unix) && handle.as_file().metadata().is_ok_and(|data| data.is_file());
        stream.ok().filter(is_file).map(FileId::of_handle)
    }

    fn of_handle(handle: Handle) -> FileId {
        let mut hasher = DefaultHasher::new();
        handle.hash(&mut hasher);
        FileId(hasher.finish())
    }
}
