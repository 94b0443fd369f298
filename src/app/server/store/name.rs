//! The names of documents. They are checked here, so that none can reach a file outside the library.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, ensure};

pub const EXTENSION: &str = ".json";
const MAX_PART_BYTES: usize = 64;

/// `FOLDER/ID`.
#[derive(Clone, Copy)]
pub struct Name<'a> {
    pub folder: &'a str,
    id: &'a str,
}

impl<'a> Name<'a> {
    pub fn new(folder: &'a str, id: &'a str) -> anyhow::Result<Name<'a>> {
        check_part(folder).and(check_part(id)).map(|()| Name { folder, id })
    }

    pub fn parse(name: &'a str) -> anyhow::Result<Name<'a>> {
        let (folder, id) = name.split_once('/').with_context(|| format!("{name:.200} is not FOLDER/ID"))?;
        Name::new(folder, id)
    }

    pub fn path(self, root: &Path) -> PathBuf {
        root.join(self.folder).join(format!("{}{EXTENSION}", self.id))
    }
}

impl fmt::Display for Name<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.folder, self.id)
    }
}

/// Checks a `FOLDER` or an `ID`. Capitals are refused since some file systems ignore case.
pub fn check_part(part: &str) -> anyhow::Result<()> {
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    ensure!(
        (1..=MAX_PART_BYTES).contains(&part.len()) && part.bytes().all(is_allowed),
        "\"{part:.200}\" is not a name of 1 to {MAX_PART_BYTES} small letters, digits and hyphens"
    );
    Ok(())
}
