//! A protocol session over a WebSocket. An incoming message holds one or more commands, a line each; an outgoing
//! message holds any piece of the output.

use std::io;
use std::net::Shutdown;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use tungstenite::protocol::frame::coding::CloseCode;

use super::connection::{Closing, Connection, Socket, read_text};
use super::http::{self, LINGER};
use crate::protocol::{Announced, Announcer, Client, Interpreter};

/// The limit on input that waits to be run. A client that exceeds it is disconnected: if the reader waited for room
/// instead, it would not notice a closed tab.
const MAX_QUEUED_BYTES: usize = 8 << 20;
/// An allowance for each queued line's bookkeeping, which counts towards `MAX_QUEUED_BYTES` on top of its text.
const LINE_OVERHEAD: usize = 128;

/// The sending end of a session's input queue. Each message is sent with the bytes that it counts towards
/// `MAX_QUEUED_BYTES`, and `bytes` is their total over the messages still queued.
struct InputQueue<'a> {
    sender: mpsc::Sender<(Announced, usize)>,
    bytes: &'a AtomicUsize,
}

/// Queues incoming messages until the connection must end, and then gives the code and reason for the Close frame.
fn forward(socket: &mut Socket<'_>, announcer: &Announcer, queue: InputQueue<'_>) -> Closing {
    loop {
        let text = match read_text(socket) {
            Ok(text) => text,
            Err(closing) => return closing,
        };
        let cost = text.len() + LINE_OVERHEAD * text.split(['\n', '\r']).count();
        if queue.bytes.fetch_add(cost, Relaxed) + cost > MAX_QUEUED_BYTES {
            return (CloseCode::Policy, "too much was sent ahead of the replies");
        }
        // This cannot fail, as the receiver outlives this thread.
        queue.sender.send((announcer.announce(&text), cost)).ok();
    }
}

/// Sends the interpreter's output as WebSocket messages.
struct SocketClient<'a> {
    connection: &'a Connection,
    socket: Socket<'a>,
}

impl Client for SocketClient<'_> {
    fn send(&mut self, text: &str) -> io::Result<()> {
        self.connection.send(&mut self.socket, text)
    }
}

/// Completes the handshake, and runs the session on this thread until either side ends it.
pub fn serve(connection: &Connection, key: &str, mut interpreter: Interpreter) -> io::Result<()> {
    let stream = &connection.stream;
    connection.accept(key)?;
    let (mut client, bytes) = (SocketClient { connection, socket: connection.socket() }, &AtomicUsize::new(0));
    let (announcer, (sender, receiver)) = (interpreter.announcer(), mpsc::channel());
    thread::scope(|scope| {
        let read = move || {
            let mut socket = connection.socket();
            let (code, reason) = forward(&mut socket, &announcer, InputQueue { sender, bytes });
            connection.close(&mut socket, code, reason);
            announcer.abandon();
            http::drain(stream);
        };
        let reader = thread::Builder::new().spawn_scoped(scope, read);
        reader.inspect_err(|_| connection.close(&mut client.socket, CloseCode::Error, "out of memory or threads"))?;
        let input = receiver.iter().map(|(announced, cost)| {
            bytes.fetch_sub(cost, Relaxed);
            announced
        });
        let served = interpreter.serve(input, &mut client);
        if interpreter.has_quit() {
            connection.close(&mut client.socket, CloseCode::Normal, "");
            // Wait for the client's Close frame, on which the reader thread drops its end of the queue.
            let deadline = Instant::now() + LINGER;
            while receiver.recv_timeout(deadline.saturating_duration_since(Instant::now())).is_ok() {}
            // This wakes the reader thread if no Close frame has come.
            stream.shutdown(Shutdown::Both).ok();
        }
        served
    })
}
