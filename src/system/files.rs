//! Whole files: reading one within a limit, and replacing one without ever leaving half of it.

use std::fs;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

const MAX_TEXT_MIB: usize = 16;

/// A text file in UTF-8, or in UTF-16 with a byte-order mark. Other bytes become U+FFFD, so that
/// one in a comment does no harm.
pub fn read_text(path: &Path) -> io::Result<String> {
    let (mut bytes, limit) = (Vec::new(), MAX_TEXT_MIB << 20);
    fs::File::open(path)?.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(io::Error::other(format!("it is longer than the limit of {MAX_TEXT_MIB} MiB")));
    }
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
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
