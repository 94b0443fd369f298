//! One game from a file or a string, and files that are replaced whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{Format, Hint, Loss, Losses, Reader, Record, RecordError, transcript};

/// Game `number` of a file, counting from 1. Pipes, devices and stdin are refused, since reading
/// them could block for ever; [`Reader::open`] takes those.
pub fn load(path: &Path, number: usize) -> Result<Record, RecordError> {
    if path == Path::new("-") || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir()) {
        return Err(RecordError::in_file(path.display(), "this is not a regular file"));
    }
    Reader::open(path, Hint::default())?.game(number)
}

/// The first game in `text`, of any format.
pub fn parse(text: &str) -> Result<Record, RecordError> {
    Reader::new("record", text.as_bytes(), Hint::default()).game(1)
}

/// Replaces a file with `record`, in the format that its extension names. Tells what was not kept.
pub fn save(path: &Path, record: &Record) -> Result<Losses, RecordError> {
    let failed = |cause: String| RecordError::in_file(path.display(), cause);
    let format = Format::of_path(path).map_err(failed)?;
    let mut text = String::new();
    let mut losses = format.write(record, &mut text).map_err(failed)?;
    if format == Format::Transcript && (losses.contains(Loss::Board) || losses.contains(Loss::Start)) {
        text.insert_str(0, &transcript::label(record));
        losses.remove(Loss::Board);
        losses.remove(Loss::Start);
    }
    let write = || {
        let mut file = AtomicFile::create(path)?;
        file.write_all(text.as_bytes())?;
        file.commit()
    };
    write().map(|()| losses).map_err(|error| failed(error.to_string()))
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
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let draft = builder.prefix(".flipsix").tempfile_in(folder.map_err(io::Error::other)?)?;
        if let Some(found) = existing {
            draft.as_file().set_permissions(found.permissions())?;
        }
        Ok(AtomicFile { draft: BufWriter::new(draft), target })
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
