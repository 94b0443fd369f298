//! A protocol session over a WebSocket: a message in is one line or more, a message out is a piece of the output.

use std::io::{self, Write};
use std::net::Shutdown;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use tungstenite::handshake::derive_accept_key;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{Error, Message};

use super::http::{self, LINGER};
use super::link::{Link, Socket};
use crate::protocol::{Announced, Announcer, Client, Interpreter};

/// A client that is further ahead of the replies is cut off. Waiting for room instead would leave
/// nobody reading, and a closed tab would go unnoticed.
const MAX_QUEUED: usize = 8 << 20;
/// What a queued line costs beside its text.
const LINE_OVERHEAD: usize = 128;

struct Queue<'a> {
    sender: mpsc::Sender<(Announced, usize)>,
    bytes: &'a AtomicUsize,
}

/// Passes the messages on until the connection must end, and tells why.
fn forward(socket: &mut Socket<'_>, announcer: &Announcer, queue: Queue<'_>) -> (CloseCode, &'static str) {
    loop {
        let text = match socket.read() {
            Ok(Message::Text(text)) => text,
            Ok(Message::Binary(_)) => return (CloseCode::Unsupported, "send text"),
            Ok(Message::Close(_)) => return (CloseCode::Normal, ""),
            Ok(_) => continue,
            Err(Error::Utf8(_)) => return (CloseCode::Invalid, "the text is not UTF-8"),
            Err(Error::Capacity(_)) => return (CloseCode::Size, "a message has at most 1 MiB"),
            Err(_) => return (CloseCode::Protocol, "a frame is malformed or cut short"),
        };
        let cost = text.len() + LINE_OVERHEAD * text.split(['\n', '\r']).count();
        if queue.bytes.fetch_add(cost, Relaxed) + cost > MAX_QUEUED {
            return (CloseCode::Policy, "too much was sent ahead of the replies");
        }
        // The receiver outlives this thread.
        queue.sender.send((announcer.announce(&text), cost)).ok();
    }
}

struct Page<'a>(&'a Link, Socket<'a>);

impl Client for Page<'_> {
    fn send(&mut self, text: &str) -> io::Result<()> {
        self.0.send(&mut self.1, text)
    }
}

/// Completes the handshake, and runs the session on this thread until either side ends it.
pub fn serve(mut link: &Link, key: &str, mut interpreter: Interpreter) -> io::Result<()> {
    let stream = &link.stream;
    stream.set_nodelay(true)?;
    stream.set_read_timeout(None)?;
    // A tab in the background may be frozen for hours.
    stream.set_write_timeout(None)?;
    let accepted = "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade";
    link.write_all(
        format!("{accepted}\r\nSec-WebSocket-Accept: {}\r\n\r\n", derive_accept_key(key.as_bytes())).as_bytes(),
    )?;
    let (mut page, bytes) = (Page(link, link.socket()), &AtomicUsize::new(0));
    let (announcer, (sender, receiver)) = (interpreter.announcer(), mpsc::channel());
    thread::scope(|scope| {
        let read = move || {
            let mut socket = link.socket();
            let (code, reason) = forward(&mut socket, &announcer, Queue { sender, bytes });
            link.close(&mut socket, code, reason);
            announcer.abandon();
            http::drain(stream);
        };
        let reader = thread::Builder::new().spawn_scoped(scope, read);
        reader.inspect_err(|_| link.close(&mut page.1, CloseCode::Error, "out of memory or threads"))?;
        let input = receiver.iter().map(|(announced, cost)| {
            bytes.fetch_sub(cost, Relaxed);
            announced
        });
        let served = interpreter.serve(input, &mut page);
        if interpreter.has_quit() {
            link.close(&mut page.1, CloseCode::Normal, "");
            // The queue ends when the reader has the client's Close frame.
            let deadline = Instant::now() + LINGER;
            while receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())).is_ok() {}
            // This wakes the reader if none has come.
            stream.shutdown(Shutdown::Both).ok();
        }
        served
    })
}
