//! Files: opening one, reading one within a limit, and saving one safely.

mod atomic;
mod platform;

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use atomic::AtomicFile;

use crate::base::text::Utf8Reader;

const MAX_TEXT_MIB: usize = 16;

/// Opens a file, a pipe or a device.
pub fn open(path: &Path) -> io::Result<fs::File> {
    if path.is_dir() {
        return Err(io::Error::other("this is a folder, not a file"));
    }
    fs::File::open(path)
}

/// As [`open()`], but refuses a pipe or a device, which could block for ever.
pub fn open_regular(path: &Path) -> io::Result<fs::File> {
    if fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Err(io::Error::other("this is not a regular file"));
    }
    open(path)
}

pub fn is_regular(path: &Path) -> bool {
    path.is_file()
}

/// The file called `name`, in any letter case, in the same folder as `path`.
pub fn find_beside(path: &Path, name: &str) -> Option<PathBuf> {
    let mut entries = fs::read_dir(Path::new(".").join(path.parent()?)).ok()?.flatten();
    entries.find(|entry| entry.file_name().eq_ignore_ascii_case(name)).map(|entry| entry.path())
}

/// Reads a text file in UTF-8 or UTF-16, with a line feed for every line end. Invalid bytes become U+FFFD rather than
/// an error, so that a stray byte in one of the file's comments does no harm.
pub fn read_text(path: &Path) -> io::Result<String> {
    let (mut bytes, limit) = (Vec::new(), MAX_TEXT_MIB << 20);
    Utf8Reader::new(open(path)?)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(io::Error::other(format!("it is longer than the limit of {MAX_TEXT_MIB} MiB")));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Opens `path` for writing, without truncation, if it is a device, a pipe or a name such as `/dev/stdout`. `None` for
/// a regular or new file. On Unix, `may_wait` lets it block until a named pipe has a reader.
pub fn open_stream(path: &Path, may_wait: bool) -> io::Result<Option<fs::File>> {
    match Destination::of(path)? {
        Destination::File(_) => Ok(None),
        Destination::Stream { descriptor } => platform::open_stream(path, descriptor, may_wait).map(Some),
    }
}

/// Whether writing to `path` would replace a file that is there.
pub fn is_replaced(path: &Path) -> bool {
    matches!(Destination::of(path), Ok(Destination::File(file)) if file.is_file())
}

/// A file's length and time of change, which tell whether someone has written it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp(u64, Option<SystemTime>);

impl Stamp {
    /// `None` if nothing is there, or an empty file.
    pub fn of(path: &Path) -> Option<Stamp> {
        let found = fs::metadata(path).ok().filter(|found| found.len() > 0 || !found.is_file())?;
        Some(Stamp(found.len(), found.modified().ok()))
    }
}

/// The name of the file from which an interrupted run goes on, given the file that the run is to write.
pub fn checkpoint_of(out: &Path) -> PathBuf {
    let mut path = out.to_owned().into_os_string();
    path.push(".checkpoint");
    path.into()
}

/// Removes a file that is of no more use, if that is possible.
pub fn remove(path: &Path) {
    fs::remove_file(path).ok();
}

/// Makes the folder that `path` is to be in, if only that is missing.
pub fn create_folder_of(path: &Path) -> io::Result<()> {
    path.parent().filter(|folder| !folder.as_os_str().is_empty() && !folder.exists()).map_or(Ok(()), fs::create_dir)
}

/// Waits until no other process holds this lock, and holds it until the result is dropped. The lock is on the folder,
/// since a save replaces the file itself. `None` where folders cannot be locked, as on Windows.
pub fn lock_folder_of(path: &Path) -> Option<fs::File> {
    let Ok(Destination::File(file)) = Destination::of(path) else { return None };
    fs::File::open(file.parent()?).ok().filter(|folder| folder.lock().is_ok())
}

/// What a path names once its symbolic links are followed.
enum Destination {
    /// A regular file, or the place for a new one.
    File(PathBuf),
    Stream {
        descriptor: Option<u32>,
    },
}

impl Destination {
    /// Classifies `path`. Symbolic links are followed one by one rather than by `canonicalize`, since the last may
    /// dangle, and any may name a file descriptor, as `/dev/stdout` does.
    fn of(path: &Path) -> io::Result<Destination> {
        const MAX_LINKS: usize = 40;
        let mut path = Path::new(".").join(path);
        for _ in 0..MAX_LINKS {
            let folder = path.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
            if folder.ends_with("fd") && (folder.starts_with("/proc") || folder == Path::new("/dev/fd")) {
                let is_ours = Path::new("/dev/fd").canonicalize().is_ok_and(|ours| ours == folder);
                let descriptor = path.file_name().and_then(|name| name.to_str()?.parse().ok()).filter(|_| is_ours);
                return Ok(Destination::Stream { descriptor });
            }
            match fs::read_link(&path) {
                Ok(next) => path = folder.join(next),
                Err(_) if path.is_dir() => return Err(io::Error::other("this is a folder, not a file")),
                Err(_) if path.exists() && !path.is_file() => return Ok(Destination::Stream { descriptor: None }),
                Err(_) => return Ok(Destination::File(path)),
            }
        }
        Err(io::Error::other("its links go round in a circle"))
    }
}
