//! Starts study servers, and talks to them as the page does.

use std::collections::VecDeque;
use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::client::client_with_config;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::{Message, WebSocket};

use crate::common::{EngineProcess, TIMEOUT, flipsix};

pub struct Server {
    pub process: EngineProcess,
    pub url: String,
    pub host: String,
    /// `/SECRET/`, the path of the page.
    pub path: String,
    _library: Option<TempDir>,
}

/// A WebSocket, as a browser tab would open it.
pub struct Tab(pub WebSocket<TcpStream>);

/// A client of the library's socket.
pub struct Store {
    pub tab: Tab,
    /// The names in the notices that came ahead of a reply.
    pub notices: VecDeque<String>,
}

/// A command that runs `flipsix study` on a library.
pub fn study(library: &Path, arguments: &[&str]) -> Command {
    flipsix(&[&["study", "--no-open", "--library", library.to_str().unwrap()], arguments].concat())
}

impl Server {
    /// A server with a library of its own.
    pub fn start(arguments: &[&str]) -> Server {
        let library = tempfile::tempdir().unwrap();
        let server = Server::on(library.path(), &[&["--port", "0", "--threads", "1"], arguments].concat());
        Server { _library: Some(library), ..server }
    }

    pub fn on(library: &Path, arguments: &[&str]) -> Server {
        Server::of(EngineProcess::spawn(&mut study(library, arguments)))
    }

    pub fn of(mut process: EngineProcess) -> Server {
        let url = process.line();
        let (host, secret) = url.strip_prefix("http://").and_then(|rest| rest.split_once('/')).unwrap();
        assert!(host.starts_with("127.0.0.1:") && secret.len() == 33, "{url}");
        Server { process, host: host.to_owned(), path: format!("/{secret}"), url, _library: None }
    }

    /// Kills the server, and gives what it wrote on stderr.
    pub fn kill(mut self) -> String {
        self.process.child.kill().unwrap();
        io::read_to_string(self.process.child.stderr.take().unwrap()).unwrap()
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        stream
    }

    pub fn send(&self, request: &str) -> String {
        let (mut stream, mut response) = (self.connect(), String::new());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    pub fn get(&self, path: &str, headers: &str) -> String {
        self.send(&format!("GET {path} HTTP/1.1\r\nHost: {}\r\n{headers}\r\n", self.host))
    }

    pub fn socket(&self, name: &str) -> Option<Tab> {
        let url = format!("ws://{}{}{name}", self.host, self.path);
        let config = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        client_with_config(url, self.connect(), Some(config)).ok().map(|(socket, _)| Tab(socket))
    }

    pub fn tab(&self) -> Option<Tab> {
        self.socket("engine")
    }

    pub fn store(&self) -> Store {
        Store { tab: self.socket("library").unwrap(), notices: VecDeque::new() }
    }
}

impl Tab {
    pub fn send(&mut self, line: &str) {
        self.0.send(Message::text(line)).unwrap();
    }

    pub fn ask(&mut self, line: &str) -> String {
        self.send(line);
        self.0.read().unwrap().into_text().unwrap().trim_end().to_owned()
    }

    pub fn close_code(&mut self) -> CloseCode {
        loop {
            if let Message::Close(frame) = self.0.read().unwrap() {
                return frame.unwrap().code;
            }
        }
    }
}

pub fn status(response: &str) -> &str {
    response.split(' ').nth(1).unwrap_or(response)
}

impl Store {
    /// The result of a request, or its error.
    pub fn ask(&mut self, mut request: Value) -> Result<Value, String> {
        request["id"] = 7.into();
        self.tab.send(&request.to_string());
        loop {
            let mut message = self.receive();
            if let Some(name) = message["changed"].as_str() {
                self.notices.push_back(name.to_owned());
                continue;
            }
            assert_eq!(message["id"], 7);
            return match message["error"].as_str() {
                Some(error) => Err(error.to_owned()),
                None => Ok(message.get_mut("result").unwrap().take()),
            };
        }
    }

    fn receive(&mut self) -> Value {
        serde_json::from_str(self.tab.0.read().unwrap().to_text().unwrap()).unwrap()
    }

    pub fn notice(&mut self) -> String {
        self.notices.pop_front().unwrap_or_else(|| self.receive()["changed"].as_str().unwrap().to_owned())
    }

    pub fn list(&mut self, folder: &str) -> Value {
        self.ask(json!({ "method": "list", "name": folder })).unwrap()
    }

    pub fn read(&mut self, name: &str) -> Value {
        self.ask(json!({ "method": "read", "name": name })).unwrap()
    }

    /// The new revision, or `None` for a conflict.
    pub fn write(&mut self, name: &str, revision: &str, body: &str) -> Option<String> {
        self.ask(write_request(name, revision, body)).unwrap().as_str().map(str::to_owned)
    }

    pub fn remove(&mut self, name: &str, revision: &str) -> bool {
        self.ask(json!({ "method": "remove", "name": name, "revision": revision })).unwrap().as_bool().unwrap()
    }
}

/// A request to write a document whose summary is the length of its body.
pub fn write_request(name: &str, revision: &str, body: &str) -> Value {
    let content = json!({ "version": 3, "summary": { "length": body.len() }, "body": body });
    json!({ "id": 7, "method": "write", "name": name, "revision": revision, "content": content })
}
