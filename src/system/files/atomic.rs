//! Atomic writes: a crash leaves neither half a file nor a temporary one. The exception is a file whose owner or mode
//! cannot be given to its replacement, which is overwritten in place.

use std::fs::{self, File, Metadata};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{Destination, platform};

const BUFFER_BYTES: usize = 64 << 10;

/// A file that takes the place of its target on [`AtomicFile::commit`]. Until then it has no name,
/// so it vanishes however the process ends.
pub struct AtomicFile {
    draft: BufWriter<File>,
    folder: PathBuf,
    target: PathBuf,
}

impl AtomicFile {
    /// If `path` is a symbolic link, the link stays and its target is replaced.
    pub fn create(path: &Path) -> io::Result<AtomicFile> {
        let Destination::File(target) = Destination::of(path)? else {
            return Err(io::Error::other("this is not a regular file"));
        };
        if fs::metadata(&target).is_ok_and(|old| old.permissions().readonly()) {
            return Err(io::Error::other("the file is read-only"));
        }
        let folder = target.parent().filter(|folder| folder.is_dir());
        let folder = folder.ok_or_else(|| io::Error::other("its folder does not exist"))?.to_owned();
        let draft = platform::linkable_file(&folder).or_else(|_| tempfile::tempfile_in(&folder))?;
        Ok(AtomicFile { draft: BufWriter::with_capacity(BUFFER_BYTES, draft), folder, target })
    }

    /// Whether the target file already holds exactly the bytes written so far.
    pub fn equals_target(&mut self) -> io::Result<bool> {
        self.draft.flush()?;
        let (Ok(old), mut draft) = (File::open(&self.target), self.draft.get_ref()) else { return Ok(false) };
        if old.metadata()?.len() != draft.metadata()?.len() {
            return Ok(false);
        }
        draft.rewind()?;
        let (mut old, mut block) = (BufReader::with_capacity(BUFFER_BYTES, old), vec![0; BUFFER_BYTES]);
        loop {
            let expected = old.fill_buf()?;
            let length = expected.len();
            draft.read_exact(&mut block[..length])?;
            if length == 0 || expected != &block[..length] {
                return Ok(length == 0);
            }
            old.consume(length);
        }
    }

    pub fn commit(self) -> io::Result<()> {
        let (mut draft, old) = (self.draft.into_inner()?, fs::metadata(&self.target).ok());
        draft.sync_all()?;
        let _held = platform::hold_signals();
        if old.as_ref().is_some_and(|old| copy_owner_and_mode(&draft, old).is_err()) {
            return overwrite(&mut draft, &self.target);
        }
        let names = tempfile::Builder::new();
        let named = match names.make_in(&self.folder, |name| platform::link(&draft, name)) {
            Ok(linked) => linked.into_temp_path(),
            Err(_) => {
                let mut copy = names.make_in(&self.folder, |name| File::create_new(name))?;
                old.iter().try_for_each(|old| copy_owner_and_mode(copy.as_file(), old))?;
                draft.rewind()?;
                io::copy(&mut draft, copy.as_file_mut())?;
                copy.as_file().sync_all()?;
                copy.into_temp_path()
            }
        };
        Ok(named.persist(self.target)?)
    }
}

fn copy_owner_and_mode(file: &File, old: &Metadata) -> io::Result<()> {
    platform::copy_owner(old, file)?;
    file.set_permissions(old.permissions())
}

/// Copies `draft` over `target` in place, which is the only way to keep another user as the owner. The part beyond the
/// old length is written first, so that a full disk fails before any old byte is overwritten.
fn overwrite(draft: &mut File, target: &Path) -> io::Result<()> {
    let mut file = File::options().write(true).open(target)?;
    let (old, new) = (file.seek(SeekFrom::End(0))?, draft.metadata()?.len());
    draft.seek(SeekFrom::Start(old))?;
    io::copy(draft, &mut file).inspect_err(|_| _ = file.set_len(old))?;
    draft.rewind()?;
    file.rewind()?;
    io::copy(&mut draft.take(old), &mut file)?;
    file.set_len(new)?;
    file.sync_all()
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.draft.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.draft.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_written_in_place_may_grow_or_shrink() {
        let target = tempfile::NamedTempFile::new().unwrap();
        for contents in ["abc", "longer text", "less"] {
            let mut draft = tempfile::tempfile().unwrap();
            draft.write_all(contents.as_bytes()).unwrap();
            overwrite(&mut draft, target.path()).unwrap();
            assert_eq!(fs::read_to_string(&target).unwrap(), contents);
        }
    }
}
