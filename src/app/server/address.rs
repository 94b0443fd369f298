//! The server's port and secret. The library remembers them, so that an open tab finds the server after a restart.

use std::fs::File;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use anyhow::{Context as _, anyhow, ensure};
use data_encoding::HEXLOWER;
use serde::{Deserialize, Serialize};

use super::store::ADVICE;
use crate::app::batch::messages::warn;

/// The port of a new library. Release 0.1 kept work in the browser under this port, where the page still finds it.
const DEFAULT_PORT: u16 = 6464;
const FILE_NAME: &str = "server.json";
const MAX_FILE_BYTES: u64 = 4096;
const VERSION: u32 = 1;
const SECRET_BYTES: usize = 16;

#[derive(Deserialize, Serialize)]
pub struct Address {
    version: u32,
    pub port: u16,
    /// A random token. It is the first segment of every path, so that the page's relative links carry it.
    pub secret: String,
}

impl Address {
    /// Listens on `port`, or else where the library's last server did, and records the address in the library.
    pub fn listen(library: &Path, port: Option<u16>) -> anyhow::Result<(TcpListener, Address)> {
        let path = library.join(FILE_NAME);
        let last = Address::read(library).unwrap_or_else(|error| {
            warn(format_args!("{}: {error:#}; the board gets a new address", path.display()));
            None
        });
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let usual = last.as_ref().map_or(DEFAULT_PORT, |last| last.port);
        let listener = match port {
            Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}"))?,
            None => bind(usual).or_else(|error| {
                warn(format_args!("cannot listen on port {usual}: {error}; the same library is at a new address"));
                bind(0).context("cannot listen on 127.0.0.1")
            })?,
        };
        // A secret never moves to another port: open tabs keep sending it to whatever program has the old one.
        let port = listener.local_addr()?.port();
        let kept = last.filter(|last| last.port == port).filter(|_| {
            let is_exposed = is_exposed(&path);
            if is_exposed {
                warn(format_args!(
                    "{}: other users may read or write it; the board gets a new address",
                    path.display()
                ));
            }
            !is_exposed
        });
        let address = kept.map_or_else(|| Address::new(port), Ok)?;
        address.write(library).with_context(|| format!("cannot write {} ({ADVICE})", path.display()))?;
        Ok((listener, address))
    }

    fn new(port: u16) -> anyhow::Result<Address> {
        Ok(Address { version: VERSION, port, secret: random_token()? })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.secret)
    }

    /// The address of the library's last server, if it has had one.
    pub fn read(library: &Path) -> anyhow::Result<Option<Address>> {
        let file = match File::open(library.join(FILE_NAME)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file?,
        };
        let address: Address = serde_json::from_reader(io::BufReader::new(file.take(MAX_FILE_BYTES)))?;
        ensure!(address.version == VERSION, "its version is {}, and this flipsix reads {VERSION}", address.version);
        ensure!(is_token(&address.secret) && address.port != 0, "it holds no port and secret");
        Ok(Some(address))
    }

    /// Unlike an `AtomicFile`, a temporary file is readable by its owner alone from the start.
    fn write(&self, library: &Path) -> io::Result<()> {
        let mut file = tempfile::NamedTempFile::new_in(library)?;
        file.write_all(format!("{}\n", serde_json::to_string(self)?).as_bytes())?;
        file.as_file().sync_all()?;
        Ok(file.into_temp_path().persist(library.join(FILE_NAME))?)
    }
}

/// On Windows a file has the rights of its folder, which in the user's profile are private.
fn is_exposed(_path: &Path) -> bool {
    #[cfg(unix)]
    return _path.metadata().is_ok_and(|file| std::os::unix::fs::MetadataExt::mode(&file) & 0o077 != 0);
    #[cfg(not(unix))]
    false
}

pub fn is_token(text: &str) -> bool {
    HEXLOWER.decode(text.as_bytes()).is_ok_and(|bytes| bytes.len() == SECRET_BYTES)
}

/// 128 random bits in hexadecimal.
pub fn random_token() -> anyhow::Result<String> {
    let mut bytes = [0; SECRET_BYTES];
    getrandom::fill(&mut bytes).map_err(|error| anyhow!("cannot draw a secret: {error}"))?;
    Ok(HEXLOWER.encode(&bytes))
}
