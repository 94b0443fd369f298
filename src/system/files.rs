//! Whole files: reading one within a limit, and replacing one without ever leaving half of it.

use std::fs;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::base::text::Decoded;

const MAX_TEXT_MIB: usize = 16;

/// Opens a file, a pipe or a device.
pub fn open(path: &Path) -> io::Result<impl Read + Send + use<>> {
    if path.is_dir() {
        return Err(io::Error::other("this is a folder, not a file"));
    }
    fs::File::open(path)
}

/// As [`open`], but refuses a pipe or a device, which could block for ever.
pub fn open_regular(path: &Path) -> io::Result<impl Read + Send + use<>> {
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

/// A text file in UTF-8 or UTF-16, with a line feed for every line end. Other bytes become U+FFFD,
/// so that one in a comment does no harm.
pub fn read_text(path: &Path) -> io::Result<String> {
    let (mut bytes, limit) = (Vec::new(), MAX_TEXT_MIB << 20);
    Decoded::new(open(path)?)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(io::Error::other(format!("it is longer than the limit of {MAX_TEXT_MIB} MiB")));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Writes `contents` to `path`, which keeps its old contents if anything fails.
pub fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    if fs::metadata(path).is_ok_and(|old| !old.is_file()) {
        // A device or a pipe is written to, never replaced.
        return fs::write(path, contents);
    }
    AtomicFile::replace(path, contents)
}

/// A file that takes the place of its target on [`AtomicFile::commit`], and otherwise vanishes.
pub struct AtomicFile {
    draft: BufWriter<NamedTempFile>,
    target: PathBuf,
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<AtomicFile> {
        // Writing through a link keeps the link.
        let target = fs::canonicalize(path).unwrap_or_else(|_| Path::new(".").join(path));
        let folder = target.parent().filter(|folder| folder.is_dir());
        let existing = fs::metadata(&target).ok();
        let folder = match (folder, &existing) {
            (_, Some(found)) if !found.is_file() => Err("this is not a regular file"),
            (_, Some(found)) if found.permissions().readonly() => Err("the file is read-only"),
            (folder, _) => folder.ok_or("its folder does not exist"),
        };
        let draft =
            tempfile::Builder::new().make_in(folder.map_err(io::Error::other)?, |name| fs::File::create_new(name))?;
        if let Some(found) = existing {
            draft.as_file().set_permissions(found.permissions())?;
        }
        Ok(AtomicFile { draft: BufWriter::new(draft), target })
    }

    /// As [`write_atomically`], but refuses a device or a pipe, which could block for ever.
    pub fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
        let mut file = AtomicFile::create(path)?;
        file.write_all(contents)?;
        file.commit()
    }

    pub fn commit(self) -> io::Result<()> {
        let draft = self.draft.into_inner()?;
        draft.as_file().sync_all()?;
        draft.persist(self.target)?;
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}
