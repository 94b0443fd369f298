//! Files sent as text, for a client that shares no disk with the engine.

use data_encoding::BASE64;

use crate::protocol::call::{Call, Reply};
use crate::protocol::failure::{Failure, echo};
use crate::record::{Hint, Reader};

const MAX_BYTES: usize = 64 << 20;
const MAX_FILES: usize = 1000;
const MAX_NAME_BYTES: usize = 255;
const WTHOR_NAMES: [&str; 2] = ["jou", "trn"];

/// The files that wait for the command that will read them.
#[derive(Clone, Default)]
pub struct Uploads(Vec<Upload>);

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
    fn append(&mut self, name: &str, mut bytes: Vec<u8>) -> Result<(), String> {
        if name.len() > MAX_NAME_BYTES {
            return Err(format!("a name has at most {MAX_NAME_BYTES} bytes"));
        }
        if self.0.iter().map(|file| file.bytes.len()).sum::<usize>() + bytes.len() > MAX_BYTES {
            return Err(format!("at most {} MiB can be uploaded at a time", MAX_BYTES >> 20));
        }
        match self.0.iter().position(|file| file.name == name) {
            Some(index) => self.0[index].bytes.append(&mut bytes),
            None if self.0.len() < MAX_FILES => self.0.push(Upload { name: name.to_owned(), bytes }),
            None => return Err(format!("at most {MAX_FILES} files can be uploaded at a time")),
        }
        Ok(())
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// The files that may hold games, which WTHOR's files of names do not.
    fn records(&self) -> impl Iterator<Item = &Upload> {
        self.0.iter().filter(|file| !WTHOR_NAMES.iter().any(|extension| file.has_extension(extension)))
    }

    pub fn names(&self) -> String {
        self.records().map(|file| file.name.as_str()).collect::<Vec<_>>().join(", ")
    }

    pub fn readers(&self, hint: Hint) -> Result<impl Iterator<Item = Reader<'_>>, Failure> {
        let cause =
            if self.0.is_empty() { NOTHING } else { "these files hold WTHOR's names; add a .wtb file of games" };
        self.records().next().ok_or_else(|| cannot_load(cause))?;
        let [players, tournaments] = WTHOR_NAMES.map(|extension| {
            self.0.iter().find(|file| file.has_extension(extension)).map_or(&[][..], |file| &file.bytes)
        });
        let readers = self.records().map(move |file| Reader::new(&file.name, &file.bytes[..], hint));
        Ok(readers.map(move |reader| reader.with_wthor_names(players, tournaments)))
    }

    pub fn last(&self) -> Result<&[u8], Failure> {
        self.0.last().map(|file| &file.bytes[..]).ok_or_else(|| cannot_load(NOTHING))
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
            call.library.uploads.append(name, bytes).map_err(cannot_load)?;
        }
        [_] => return Err(Failure::syntax("expected the file's content after its name")),
        _ => call.library.uploads.clear(),
    }
    Ok(String::new())
}
