//! The library over a WebSocket: JSON requests, answered in order, and notices of what other clients changed.

use std::io;
use std::net::Shutdown;
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};
use std::{ptr, thread};

use anyhow::{Context as _, bail};
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::{RawValue, to_raw_value};
use tungstenite::protocol::frame::coding::CloseCode;

use super::{Content, Name, Store, document};
use crate::app::server::connection::{Closing, Connection, read_text};
use crate::app::server::{http, lock};
use crate::system::memory;

/// More than a document may have, so that one which is a little too large is refused by name.
const MAX_MESSAGE_BYTES: usize = document::MAX_BYTES + (1 << 20);
/// A client that falls further behind, such as a frozen tab, is disconnected. It catches up when it reconnects.
const MAX_QUEUED_NOTICES: usize = 4096;

#[derive(Deserialize)]
struct Request<'a> {
    id: u64,
    method: String,
    #[serde(default)]
    name: String,
    revision: Option<String>,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

#[derive(Serialize)]
struct Reply {
    id: u64,
    result: Box<RawValue>,
}

#[derive(Serialize)]
struct Stored<'a> {
    revision: String,
    version: u32,
    summary: &'a RawValue,
    body: &'a RawValue,
}

struct Subscriber {
    connection: Arc<Connection>,
    notices: SyncSender<String>,
}

/// The store, and the clients that are connected to it.
pub struct StoreService {
    pub store: Store,
    subscribers: Mutex<Vec<Subscriber>>,
}

impl StoreService {
    pub fn new(store: Store) -> StoreService {
        StoreService { store, subscribers: Mutex::default() }
    }

    /// Completes the handshake, and answers requests on this thread until the connection ends.
    pub fn serve(&self, connection: &Arc<Connection>, key: &str) -> io::Result<()> {
        // Subscribe before the handshake, so that a client misses no change from the moment that it is connected.
        let (notices, queued) = mpsc::sync_channel(MAX_QUEUED_NOTICES);
        lock(&self.subscribers).push(Subscriber { connection: Arc::clone(connection), notices });
        thread::scope(|scope| {
            let served = connection.accept(key).and_then(|()| {
                // Notices have a thread of their own, so that a client that does not read blocks no other.
                let notify = move || queued.iter().try_for_each(|notice| connection.send_once(notice));
                thread::Builder::new().spawn_scoped(scope, notify)?;
                let mut socket = connection.socket_with_limit(MAX_MESSAGE_BYTES);
                let (code, reason) = loop {
                    match read_text(&mut socket).and_then(|text| self.reply(connection, &text)) {
                        Ok(reply) => connection.send_once(reply)?,
                        Err(closing) => break closing,
                    }
                };
                connection.close(&mut socket, code, reason);
                http::drain(&connection.stream);
                Ok(())
            });
            lock(&self.subscribers).retain(|each| !Arc::ptr_eq(&each.connection, connection));
            served
        })
    }

    fn reply(&self, client: &Connection, text: &str) -> Result<String, Closing> {
        let request: Request<'_> =
            serde_json::from_str(text).map_err(|_| (CloseCode::Policy, "a request is JSON with an id and a method"))?;
        let id = request.id;
        let reply = self.run(client, &request).and_then(|result| Ok(serde_json::to_string(&Reply { id, result })?));
        Ok(reply.unwrap_or_else(|error| json!({ "id": id, "error": format!("{error:#}") }).to_string()))
    }

    fn run(&self, client: &Connection, request: &Request<'_>) -> anyhow::Result<Box<RawValue>> {
        let name = || Name::parse(&request.name);
        let revision = || request.revision.as_deref().context("the request has no revision");
        Ok(match request.method.as_str() {
            "place" => to_raw_value(&self.store.root().to_string_lossy())?,
            "list" => to_raw_value(&self.store.list(&request.name)?)?,
            "read" => self.store.read(name()?, stored)?.unwrap_or_default(),
            "write" => {
                let content = serde_json::from_str(request.content.context("the request has no content")?.get());
                let written = self.store.write(name()?, revision()?, content.context("the content is malformed")?)?;
                if written.is_some() {
                    self.notify_others(client, &request.name);
                }
                to_raw_value(&written)?
            }
            "remove" => {
                let is_removed = self.store.remove(name()?, revision()?)?;
                if is_removed && !revision()?.is_empty() {
                    self.notify_others(client, &request.name);
                }
                to_raw_value(&is_removed)?
            }
            other => bail!("there is no method \"{other:.100}\""),
        })
    }

    fn notify_others(&self, author: &Connection, name: &str) {
        let notice = json!({ "changed": name }).to_string();
        for other in lock(&self.subscribers).iter().filter(|each| !ptr::eq(&*each.connection, author)) {
            if other.notices.try_send(notice.clone()).is_err() {
                other.connection.stream.shutdown(Shutdown::Both).ok();
            }
        }
    }
}

fn stored(revision: String, Content { version, summary, body }: Content<'_>) -> anyhow::Result<Box<RawValue>> {
    // The result, the reply and its frame are each a copy, in a buffer that may have doubled.
    memory::check_free(4 * (summary.get().len() + body.get().len()))?;
    Ok(to_raw_value(&Stored { revision, version, summary, body })?)
}
