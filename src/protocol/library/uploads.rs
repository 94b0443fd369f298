//! Files sent as text, for a client that shares no disk with the engine.

use crate::protocol::failure::Failure;
use crate::record::wthor::NAME_FILE_EXTENSIONS;
use crate::record::{Hint, Reader};
use crate::system::memory::MemoryMeter;

const MAX_BYTES: usize = 64 << 20;
const MAX_FILES: usize = 1000;
const MAX_NAME_BYTES: usize = 255;
const NOTHING_UPLOADED: &str = "nothing has been uploaded";

/// The files sent with `upload`, kept in memory until `open`, `database` or `settree` reads them.
#[derive(Clone, Default)]
pub struct Uploads {
    files: Vec<Upload>,
    meter: MemoryMeter,
}

#[derive(Clone)]
struct Upload {
    name: String,
    bytes: Vec<u8>,
}

impl Upload {
    fn has_extension(&self, wanted: &str) -> bool {
        self.name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(wanted))
    }
}

impl Uploads {
    pub fn append(&mut self, name: &str, mut bytes: Vec<u8>) -> Result<(), Failure> {
        if name.len() > MAX_NAME_BYTES {
            return Err(Failure::cannot_load(format!("a name has at most {MAX_NAME_BYTES} bytes")));
        }
        if self.files.iter().map(|file| file.bytes.len()).sum::<usize>() + bytes.len() > MAX_BYTES {
            return Err(Failure::cannot_load(format!("at most {} MiB can be uploaded at a time", MAX_BYTES >> 20)));
        }
        self.meter.add(bytes.len())?;
        match self.files.iter().position(|file| file.name == name) {
            Some(index) => {
                self.meter.reserve(&mut self.files[index].bytes, bytes.len())?;
                self.files[index].bytes.append(&mut bytes);
            }
            None if self.files.len() < MAX_FILES => self.files.push(Upload { name: name.to_owned(), bytes }),
            None => return Err(Failure::cannot_load(format!("at most {MAX_FILES} files can be uploaded at a time"))),
        }
        Ok(())
    }

    pub fn clear(&mut self) {
        *self = Uploads::default();
    }

    /// The files that may hold games: all but WTHOR's lists of player and tournament names.
    fn records(&self) -> impl Iterator<Item = &Upload> {
        self.files.iter().filter(|file| !NAME_FILE_EXTENSIONS.iter().any(|extension| file.has_extension(extension)))
    }

    pub fn names(&self) -> String {
        self.records().map(|file| file.name.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// A reader for each file of games, with the file's name.
    pub fn readers(&self, hint: Hint) -> Result<impl Iterator<Item = (&str, Reader<'_>)>, Failure> {
        let cause = if self.files.is_empty() {
            NOTHING_UPLOADED
        } else {
            "these files hold WTHOR's names; add a .wtb file of games"
        };
        self.records().next().ok_or_else(|| Failure::cannot_load(cause))?;
        let [players, tournaments] = NAME_FILE_EXTENSIONS.map(|extension| {
            self.files.iter().find(|file| file.has_extension(extension)).map_or(&[][..], |file| &file.bytes[..])
        });
        Ok(self.records().map(move |file| {
            (file.name.as_str(), Reader::new(&file.name, &file.bytes[..], hint).with_wthor_names(players, tournaments))
        }))
    }

    pub fn last(&self) -> Result<&[u8], Failure> {
        self.files.last().map(|file| &file.bytes[..]).ok_or_else(|| Failure::cannot_load(NOTHING_UPLOADED))
    }
}
