//! A thread for each of a child's pipes, so that the caller never blocks past its deadline.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::Builder;

const CHUNK: usize = 16 * 1024;
const QUEUED_CHUNKS: usize = 16;
const KEPT_OF_TAIL: usize = 1024;

/// Writes what it is sent. Dropping the sender closes the pipe.
pub fn feed(mut pipe: impl Write + Send + 'static) -> io::Result<Sender<Vec<u8>>> {
    let (sender, chunks) = mpsc::channel::<Vec<u8>>();
    Builder::new().spawn(move || chunks.iter().try_for_each(|chunk| pipe.write_all(&chunk)))?;
    Ok(sender)
}

/// Passes on what it reads, through a bounded queue.
pub fn forward(pipe: impl Read + Send + 'static) -> io::Result<Receiver<Vec<u8>>> {
    let (sender, chunks) = mpsc::sync_channel(QUEUED_CHUNKS);
    Builder::new().spawn(move || each_chunk(pipe, |chunk| sender.send(chunk.to_vec()).is_ok()))?;
    Ok(chunks)
}

/// The end of what came through a pipe that is otherwise thrown away.
pub struct Tail(Arc<Mutex<Vec<u8>>>);

impl Tail {
    pub fn of(pipe: impl Read + Send + 'static) -> io::Result<Tail> {
        let tail = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&tail);
        let keep = move |chunk: &[u8]| {
            let mut kept = shared.lock().unwrap_or_else(PoisonError::into_inner);
            kept.extend_from_slice(chunk);
            let excess = kept.len().saturating_sub(KEPT_OF_TAIL);
            kept.drain(..excess);
            true
        };
        Builder::new().spawn(move || each_chunk(pipe, keep))?;
        Ok(Tail(tail))
    }

    pub fn is_closed(&self) -> bool {
        Arc::strong_count(&self.0) == 1
    }

    /// The last few lines, joined into one.
    pub fn last_words(&self) -> String {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let text = String::from_utf8_lossy(&kept);
        let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        lines[lines.len().saturating_sub(3)..].join(" | ")
    }
}

fn each_chunk(mut pipe: impl Read, mut take: impl FnMut(&[u8]) -> bool) {
    let mut buffer = [0; CHUNK];
    loop {
        match pipe.read(&mut buffer) {
            Ok(length) if length > 0 && take(&buffer[..length]) => {}
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}
