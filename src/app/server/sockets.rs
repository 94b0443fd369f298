//! The open WebSockets of one kind, kept in order to limit their number and to close them when the server stops.

use std::sync::{Arc, Mutex, Weak, mpsc};
use std::thread;

use tungstenite::protocol::frame::coding::CloseCode;

use super::connection::Connection;
use super::http::{HttpError, LINGER};
use super::lock;

pub struct OpenSockets {
    limit: usize,
    /// An entry expires when its connection ends.
    connections: Mutex<Vec<Weak<Connection>>>,
}

impl OpenSockets {
    pub fn new(limit: usize) -> OpenSockets {
        OpenSockets { limit, connections: Mutex::default() }
    }

    pub fn admit(&self, connection: &Arc<Connection>) -> Result<(), HttpError> {
        let mut connections = lock(&self.connections);
        connections.retain(|each| each.strong_count() > 0);
        if connections.len() >= self.limit {
            return Err(HttpError::Busy);
        }
        connections.push(Arc::downgrade(connection));
        Ok(())
    }
}

/// Sends each socket a Close frame. A frozen tab can block a write for ever, so each frame is sent by a thread of its
/// own, and this waits for at most [`LINGER`].
pub fn close_all(kinds: &[&OpenSockets]) {
    let (closing, all_closed) = mpsc::channel::<()>();
    for connection in kinds.iter().flat_map(|kind| lock(&kind.connections).clone()).filter_map(|each| each.upgrade()) {
        let closing = closing.clone();
        let close = move || {
            connection.close(&mut connection.socket(), CloseCode::Away, "the server is stopping");
            drop(closing);
        };
        thread::Builder::new().spawn(close).ok();
    }
    drop(closing);
    all_closed.recv_timeout(LINGER).ok();
}
