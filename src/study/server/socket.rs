//! A protocol session over a WebSocket: a message in is one line or more, a message out is a piece of the output.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig};
use tungstenite::{Error, Message, WebSocket};

use super::http;
use crate::protocol::{Announced, Announcer, Client, Interpreter, MAX_LINE};

/// A client that is further ahead of the replies is cut off. Waiting for room instead would leave
/// nobody reading, and a closed tab would go unnoticed.
const MAX_QUEUED: usize = 8 << 20;
/// What a queued line costs beside its text.
const LINE_OVERHEAD: usize = 128;

/// One thread reads while another writes. The reader writes too, to answer a ping or a close, so
/// each write is whole and takes the lock.
#[derive(Clone, Copy)]
struct Wire<'a> {
    stream: &'a TcpStream,
    writing: &'a Mutex<()>,
}

impl Read for Wire<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}

impl Write for Wire<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let _turn = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        self.stream.write_all(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Socket<'a>(WebSocket<Wire<'a>>);

impl<'a> Socket<'a> {
    fn new(wire: Wire<'a>) -> Socket<'a> {
        let config = WebSocketConfig::default().max_message_size(Some(MAX_LINE)).max_frame_size(Some(MAX_LINE));
        Socket(WebSocket::from_raw_socket(wire, Role::Server, Some(config)))
    }

    /// Passes the messages on until the client leaves, or until it must go for the reason given.
    fn forward(&mut self, announcer: &Announcer, queue: Queue<'_>) -> Option<(CloseCode, &'static str)> {
        loop {
            let text = match self.0.read() {
                Ok(Message::Text(text)) => text,
                Ok(Message::Binary(_)) | Err(Error::Utf8(_)) => return Some((CloseCode::Unsupported, "send text")),
                Ok(_) => continue,
                Err(Error::Capacity(_)) => return Some((CloseCode::Size, "a message has at most 1 MiB")),
                Err(_) => return None,
            };
            let cost = text.len() + LINE_OVERHEAD * text.split(['\n', '\r']).count();
            if queue.bytes.fetch_add(cost, Relaxed) + cost > MAX_QUEUED {
                return Some((CloseCode::Policy, "too much was sent ahead of the replies"));
            }
            queue.sender.send((announcer.announce(&text), cost)).ok()?;
        }
    }
}

impl Client for Socket<'_> {
    fn send(&mut self, text: &str) -> io::Result<()> {
        self.0.send(Message::text(text)).map_err(io::Error::other)
    }
}

struct Queue<'a> {
    sender: mpsc::Sender<(Announced, usize)>,
    bytes: &'a AtomicUsize,
}

/// Completes the handshake, and runs the session on this thread until either side ends it.
pub fn serve(mut stream: &TcpStream, key: &str, mut interpreter: Interpreter) -> io::Result<()> {
    stream.set_nodelay(true)?;
    stream.set_read_timeout(None)?;
    // A tab in the background may be frozen for hours.
    stream.set_write_timeout(None)?;
    let accepted = "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade";
    stream.write_all(
        format!("{accepted}\r\nSec-WebSocket-Accept: {}\r\n\r\n", derive_accept_key(key.as_bytes())).as_bytes(),
    )?;
    let (wire, bytes) = (Wire { stream, writing: &Mutex::new(()) }, &AtomicUsize::new(0));
    let (announcer, (sender, receiver)) = (interpreter.announcer(), mpsc::channel());
    thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, move || {
            let mut socket = Socket::new(wire);
            let reason = socket.forward(&announcer, Queue { sender, bytes });
            socket.0.close(reason.map(|(code, reason)| CloseFrame { code, reason: reason.into() })).ok();
            announcer.abandon();
            http::hang_up(stream)
        })?;
        let input = receiver.into_iter().map(|(announced, cost)| {
            bytes.fetch_sub(cost, Relaxed);
            announced
        });
        let served = interpreter.serve(input, &mut Socket::new(wire));
        if interpreter.has_quit() {
            // This wakes the reader.
            stream.shutdown(Shutdown::Both).ok();
        }
        served
    })
}
