//! Files sent as text, for a client that shares no disk with the engine.

use data_encoding::BASE64;

use crate::protocol::call::{Call, Reply};
use crate::protocol::failure::{Failure, echo};
use crate::record::{Hint, Reader};
use crate::system::memory::Meter;

const MAX_BYTES: usize = 64 << 20;
const MAX_FILES: usize = 1000;
const MAX_NAME_BYTES: usize = 255;
const WTHOR_NAMES: [&str; 2] = ["jou", "trn"];
/// More than the 16-bit index of a game can reach.
const MAX_WTHOR_NAMES_BYTES: usize = 2 << 20;

/// The files that wait for the command that will read them.
#[derive(Clone, Default)]
pub struct Uploads {
    files: Vec<Upload>,
    meter: Meter,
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
    fn append(&mut self, name: &str, mut bytes: Vec<u8>) -> Result<(), Failure> {
        if name.len() > MAX_NAME_BYTES {
            return Err(cannot_load(format!("a name has at most {MAX_NAME_BYTES} bytes")));
        }
        if self.files.iter().map(|file| file.bytes.len()).sum::<usize>() + bytes.len() > MAX_BYTES {
            return Err(cannot_load(format!("at most {} MiB can be uploaded at a time", MAX_BYTES >> 20)));
        }
        self.meter.add(bytes.len())?;
        match self.files.iter().position(|file| file.name == name) {
            Some(index) => {
                self.meter.reserve(&mut self.files[index].bytes, bytes.len())?;
                self.files[index].bytes.append(&mut bytes);
            }
            None if self.files.len() < MAX_FILES => self.files.push(Upload { name: name.to_owned(), bytes }),
            None => return Err(cannot_load(format!("at most {MAX_FILES} files can be uploaded at a time"))),
        }
        Ok(())
    }

    pub fn clear(&mut self) {
        *self = Uploads::default();
    }

    /// The files that may hold games, which WTHOR's files of names do not.
    fn records(&self) -> impl Iterator<Item = &Upload> {
        self.files.iter().filter(|file| !WTHOR_NAMES.iter().any(|extension| file.has_extension(extension)))
    }

    pub fn names(&self) -> String {
        self.records().map(|file| file.name.as_str()).collect::<Vec<_>>().join(", ")
    }

    /// Each with its file's name.
    pub fn readers(&self, hint: Hint) -> Result<impl Iterator<Item = (&str, Reader<'_>)>, Failure> {
        let cause =
            if self.files.is_empty() { NOTHING } else { "these files hold WTHOR's names; add a .wtb file of games" };
        self.records().next().ok_or_else(|| cannot_load(cause))?;
        let [players, tournaments] = WTHOR_NAMES.map(|extension| {
            self.files
                .iter()
                .find(|file| file.has_extension(extension))
                .map_or(&[][..], |file| &file.bytes[..file.bytes.len().min(MAX_WTHOR_NAMES_BYTES)])
        });
        Ok(self.records().map(move |file| {
            (file.name.as_str(), Reader::new(&file.name, &file.bytes[..], hint).with_wthor_names(players, tournaments))
        }))
    }

    pub fn last(&self) -> Result<&[u8], Failure> {
        self.files.last().map(|file| &file.bytes[..]).ok_or_else(|| cannot_load(NOTHING))
    }
}

const NOTHING: &str = "nothing has been uploaded";

pub fn cannot_load(cause: impl std::fmt::Display) -> Failure {
    Failure::new("cannot load file", cause)
}

pub fn upload(call: &mut Call<'_, '_>) -> Reply {
    match *call.words() {
        [name, text] => {
            let bytes = BASE64.decode(text.as_bytes());
            let bytes = bytes.map_err(|error| Failure::syntax(format!("{} is not Base64: {error}", echo(text))))?;
            call.library.uploads.append(name, bytes)?;
        }
        [_] => return Err(Failure::syntax("expected the file's content after its name")),
        _ => call.library.uploads.clear(),
    }
    Ok(String::new())
}
