//! A WebSocket connection that several threads share: one reads, and any may write or close it.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use crate::protocol::MAX_LINE;

pub type Socket<'a> = WebSocket<&'a Connection>;

pub struct Connection {
    pub stream: TcpStream,
    /// Held for each write to `stream`, so that frames do not interleave. The reader writes too, to answer pings.
    writing: Mutex<()>,
    /// Held while a message is sent, and from a Close frame until the shutdown, so that no message follows that frame.
    sending: Mutex<()>,
}

fn lock(mutex: &Mutex<()>) -> MutexGuard<'_, ()> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Connection {
    pub fn new(stream: TcpStream) -> Connection {
        Connection { stream, writing: Mutex::default(), sending: Mutex::default() }
    }

    /// A WebSocket reader and writer on this connection. Each thread needs its own.
    pub fn socket(&self) -> Socket<'_> {
        let config = WebSocketConfig::default().max_message_size(Some(MAX_LINE)).max_frame_size(Some(MAX_LINE));
        WebSocket::from_raw_socket(self, Role::Server, Some(config))
    }

    pub fn send(&self, socket: &mut Socket<'_>, text: &str) -> io::Result<()> {
        let _guard = lock(&self.sending);
        socket.send(Message::text(text)).map_err(io::Error::other)
    }

    /// Sends a Close frame and shuts down writing, so a later call sends nothing. If `socket` has read a Close frame
    /// from the client, that frame is echoed in place of `code` and `reason`.
    pub fn close(&self, socket: &mut Socket<'_>, code: CloseCode, reason: &'static str) {
        let _guard = lock(&self.sending);
        socket.close(Some(CloseFrame { code, reason: reason.into() })).ok();
        self.stream.shutdown(Shutdown::Write).ok();
    }
}

impl Read for &Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&self.stream).read(buffer)
    }
}

impl Write for &Connection {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _guard = lock(&self.writing);
        (&self.stream).write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
