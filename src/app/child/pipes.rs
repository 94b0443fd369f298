//! A thread for each of a child's pipes, so that the caller never blocks past its deadline.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::Builder;

use crate::system::threads::lock;

const CHUNK_BYTES: usize = 16 * 1024;
const QUEUED_CHUNKS: usize = 16;
const TAIL_BYTES: usize = 1024;

/// Starts a thread that writes to `pipe` whatever is sent to it. Dropping the sender closes the pipe.
pub fn spawn_writer(mut pipe: impl Write + Send + 'static) -> io::Result<Sender<Vec<u8>>> {
    let (sender, chunks) = mpsc::channel::<Vec<u8>>();
    Builder::new().spawn(move || chunks.iter().try_for_each(|chunk| pipe.write_all(&chunk)))?;
    Ok(sender)
}

/// Starts a thread that reads `pipe` into a bounded channel.
pub fn spawn_reader(pipe: impl Read + Send + 'static) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, chunks) = mpsc::sync_channel(QUEUED_CHUNKS);
    Builder::new().spawn(move || for_each_chunk(pipe, |chunk| sender.send(chunk.to_vec()).is_ok()))?;
    Ok(chunks)
}

/// The last `TAIL_BYTES` of a pipe, such as an engine's stderr, that a thread keeps draining.
pub struct OutputTail(Arc<Mutex<Vec<u8>>>);

impl OutputTail {
    pub fn of(pipe: impl Read + Send + 'static) -> io::Result<OutputTail> {
        let tail = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&tail);
        let keep = move |chunk: &[u8]| {
            let mut kept = lock(&shared);
            kept.extend_from_slice(chunk);
            let excess = kept.len().saturating_sub(TAIL_BYTES);
            kept.drain(..excess);
            true
        };
        Builder::new().spawn(move || for_each_chunk(pipe, keep))?;
        Ok(OutputTail(tail))
    }

    /// Whether the pipe has ended. The reading thread then exits and drops its clone of the `Arc`.
    pub fn is_closed(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    /// The last few lines, joined into one.
    pub fn last_lines(&self) -> String {
        let kept = lock(&self.0);
        let text = String::from_utf8_lossy(&kept);
        let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        lines[lines.len().saturating_sub(3)..].join(" | ")
    }
}

/// Reads `pipe` until it ends or `take` returns false.
fn for_each_chunk(mut pipe: impl Read, mut take: impl FnMut(&[u8]) -> bool) {
    let mut buffer = [0; CHUNK_BYTES];
    loop {
        match pipe.read(&mut buffer) {
            Ok(length) if length > 0 && take(&buffer[..length]) => {}
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}
