//! One server for each library. A file lock tells whether there is one, and the system frees it however that one ends.

use std::fs::{File, TryLockError};
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context as _;

use super::address::Address;
use super::http::SERVER_HEADER;
use super::store::ADVICE;
use crate::app::batch::messages::warn;

const LOCK_FILE: &str = "server.lock";
const RETRY_INTERVAL: Duration = Duration::from_millis(50);
/// How long a probe may take, and how long the wait goes on before it is mentioned.
const PATIENCE: Duration = Duration::from_secs(2);
const MAX_RESPONSE_BYTES: u64 = 4096;

pub enum Instance {
    /// This process is the library's server for as long as the file is open.
    First(File),
    /// Another process serves the library at this address.
    Second(Address),
}

impl Instance {
    /// While another server holds the lock and does not answer, it is starting or ending, and this waits to see which.
    pub fn claim(library: &Path) -> anyhow::Result<Instance> {
        let path = library.join(LOCK_FILE);
        let file = File::options().write(true).create(true).truncate(false).open(&path);
        let file = file.with_context(|| format!("cannot write {} ({ADVICE})", path.display()))?;
        let mut mention_at = Some(Instant::now() + PATIENCE);
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Instance::First(file)),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(error)) => {
                    return Err(error).with_context(|| format!("cannot lock {} ({ADVICE})", path.display()));
                }
            }
            if let Ok(Some(address)) = Address::read(library)
                && is_served(&address).unwrap_or(false)
            {
                return Ok(Instance::Second(address));
            }
            if mention_at.take_if(|time| *time <= Instant::now()).is_some() {
                warn(format_args!("waiting for another flipsix study, which has {} ({ADVICE})", library.display()));
            }
            thread::sleep(RETRY_INTERVAL);
        }
    }
}

/// The address may be left from an earlier run, and its port may now be another program's.
fn is_served(address: &Address) -> io::Result<bool> {
    let host = (Ipv4Addr::LOCALHOST, address.port).into();
    let (mut stream, mut response) = (TcpStream::connect_timeout(&host, PATIENCE)?, String::new());
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.write_all(format!("HEAD /{}/ HTTP/1.1\r\nHost: {host}\r\n\r\n", address.secret).as_bytes())?;
    stream.take(MAX_RESPONSE_BYTES).read_to_string(&mut response)?;
    Ok(response.starts_with("HTTP/1.1 200 ") && response.contains(SERVER_HEADER))
}
