//! A WebSocket connection that several threads share: one reads, and any may write or close it.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Mutex;

use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Error, Message, Utf8Bytes, WebSocket};

use super::lock;
use crate::protocol::MAX_LINE;

pub type Socket<'a> = WebSocket<&'a Connection>;
/// The code and reason for a Close frame.
pub type Closing = (CloseCode, &'static str);

pub struct Connection {
    pub stream: TcpStream,
    /// Held for each write to `stream`, so that frames do not interleave. The reader writes too, to answer pings.
    writing: Mutex<()>,
    /// Held while a message is sent, and from a Close frame until the shutdown, so that no message follows that frame.
    sending: Mutex<()>,
}

impl Connection {
    pub fn new(stream: TcpStream) -> Connection {
        Connection { stream, writing: Mutex::default(), sending: Mutex::default() }
    }

    /// Completes the handshake.
    pub fn accept(mut self: &Connection, key: &str) -> io::Result<()> {
        self.stream.set_nodelay(true)?;
        self.stream.set_read_timeout(None)?;
        // No write timeout, since the browser may freeze a background tab for hours.
        self.stream.set_write_timeout(None)?;
        let accepted = "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade";
        let key = derive_accept_key(key.as_bytes());
        self.write_all(format!("{accepted}\r\nSec-WebSocket-Accept: {key}\r\n\r\n").as_bytes())
    }

    /// A WebSocket reader and writer on this connection. Each thread needs its own.
    pub fn socket(&self) -> Socket<'_> {
        self.socket_with_limit(MAX_LINE)
    }

    /// As [`Connection::socket`], for incoming messages of up to `bytes`.
    pub fn socket_with_limit(&self, bytes: usize) -> Socket<'_> {
        let config = WebSocketConfig::default().max_message_size(Some(bytes)).max_frame_size(Some(bytes));
        WebSocket::from_raw_socket(self, Role::Server, Some(config))
    }

    pub fn send(&self, socket: &mut Socket<'_>, text: impl Into<Utf8Bytes>) -> io::Result<()> {
        let _guard = lock(&self.sending);
        socket.send(Message::text(text)).map_err(io::Error::other)
    }

    /// Sends through a writer of its own, since a writer keeps a buffer as large as its longest message.
    pub fn send_once(&self, text: String) -> io::Result<()> {
        self.send(&mut self.socket(), text)
    }

    /// Sends a Close frame and shuts down writing, so a later call sends nothing. If `socket` has read a Close frame
    /// from the client, that frame is echoed in place of `code` and `reason`.
    pub fn close(&self, socket: &mut Socket<'_>, code: CloseCode, reason: &'static str) {
        let _guard = lock(&self.sending);
        socket.close(Some(CloseFrame { code, reason: reason.into() })).ok();
        self.stream.shutdown(Shutdown::Write).ok();
    }
}

/// The next text message, or why the connection must end.
pub fn read_text(socket: &mut Socket<'_>) -> Result<Utf8Bytes, Closing> {
    loop {
        return match socket.read() {
            Ok(Message::Text(text)) => Ok(text),
            Ok(Message::Binary(_)) => Err((CloseCode::Unsupported, "send text")),
            Ok(Message::Close(_)) => Err((CloseCode::Normal, "")),
            Ok(_) => continue,
            Err(Error::Utf8(_)) => Err((CloseCode::Invalid, "the text is not UTF-8")),
            Err(Error::Capacity(_)) => Err((CloseCode::Size, "the message is too long")),
            Err(_) => Err((CloseCode::Protocol, "a frame is malformed or cut short")),
        };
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
