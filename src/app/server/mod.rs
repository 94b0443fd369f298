//! `flipsix study`: serves the page in `web/`, and a protocol session on each WebSocket that the page opens.

mod access;
pub mod assets;
mod connection;
mod http;
mod library;
mod websocket;

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::Context as _;
use clap::Args;
use tungstenite::protocol::frame::coding::CloseCode;

use crate::app::batch::exit::INTERRUPTED;
use crate::app::batch::messages::warn;
use crate::app::batch::{InputFlags, cores};
use crate::app::child::on_interrupt;
use crate::app::flags::EngineFlags;
use crate::base::GameKind;
use crate::game::Game;
use crate::protocol::library::GameLibrary;
use crate::protocol::{Dialect, Interpreter};
use crate::session::Session;
use crate::system::STACK_BYTES;
use crate::system::memory;
use access::AccessControl;
use connection::Connection;
use http::{HttpError, HttpRequest};

/// Tried first on every run, since the browser keeps the user's studies per origin, and the port is part of the origin.
const DEFAULT_PORT: u16 = 6464;
const MAX_CONNECTIONS: usize = 128;
/// Each session may allocate a transposition table. A browser tab opens up to four sessions.
const MAX_SESSIONS: usize = 32;

const EXAMPLES: &str = "Examples:
  flipsix study
  flipsix study club.pgn
  flipsix study game.sgf --database wthor/*.wtb";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("file", |file| file.required(false)))]
pub struct Arguments {
    #[command(flatten)]
    input: Option<InputFlags>,
    /// Record files for the opening explorer [default: FILE, if it is a collection]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    database: Vec<PathBuf>,
    /// The port on 127.0.0.1; 0 is any that is free [default: 6464, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the URL, and start no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Arguments {
    fn listener(&self) -> anyhow::Result<TcpListener> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        match self.port {
            Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}")),
            None => bind(DEFAULT_PORT).or_else(|_| bind(0)).context("cannot listen on 127.0.0.1"),
        }
    }
}

struct Server {
    access: AccessControl,
    flags: EngineFlags,
    library: GameLibrary,
    /// The connections of the WebSocket sessions. An entry expires when its session ends, and `sessions()` removes it.
    sessions: Mutex<Vec<Weak<Connection>>>,
}

impl Server {
    fn accept(self: Arc<Server>, listener: &TcpListener) {
        loop {
            match listener.accept() {
                Ok(_) if Arc::strong_count(&self) > MAX_CONNECTIONS + 1 => log::warn!("too many connections"),
                // Require twice the stack size: a thread needs heap too, and a failed allocation aborts the process.
                Ok(_) if memory::check_free(2 * STACK_BYTES).is_err() => warn("out of memory: a connection is refused"),
                Ok((stream, _)) => {
                    let server = Arc::clone(&self);
                    let handle = move || server.handle(stream).inspect_err(|error| log::debug!("connection: {error}"));
                    if let Err(error) = thread::Builder::new().stack_size(STACK_BYTES).spawn(handle) {
                        warn(format_args!("out of memory or threads: a connection is refused: {error}"));
                    }
                }
                // A transient error, such as too many open files.
                Err(_) => thread::sleep(Duration::from_millis(100)),
            }
        }
    }

    fn handle(&self, stream: TcpStream) -> io::Result<()> {
        let connection = Arc::new(Connection::new(stream));
        let (request, response) = HttpRequest::read(&connection.stream)?;
        let outcome = request.and_then(|request| match self.access.authorize(&request)? {
            "engine" => self.start_session(&request, &connection),
            name => Ok(response.send(assets::find(name).ok_or(HttpError::NotFound)?)),
        });
        outcome.unwrap_or_else(|error| response.refuse(error))
    }

    fn start_session(&self, request: &HttpRequest, connection: &Arc<Connection>) -> Result<io::Result<()>, HttpError> {
        let key = request.websocket_key()?;
        let interpreter = self.interpreter().map_err(|error| {
            warn(format_args!("{error:#}"));
            HttpError::Busy
        })?;
        match self.sessions() {
            sessions if sessions.len() >= MAX_SESSIONS => return Err(HttpError::Busy),
            mut sessions => sessions.push(Arc::downgrade(connection)),
        }
        Ok(websocket::serve(connection, key, interpreter))
    }

    fn sessions(&self) -> MutexGuard<'_, Vec<Weak<Connection>>> {
        let mut sessions = self.sessions.lock().unwrap_or_else(PoisonError::into_inner);
        sessions.retain(|connection| connection.strong_count() > 0);
        sessions
    }

    /// Sends each session a Close frame. A frozen tab can block a write for ever, so each frame is sent by a thread of
    /// its own, and this waits for at most [`http::LINGER`].
    fn close_sessions(&self) {
        let (closing, all_closed) = mpsc::channel::<()>();
        for connection in self.sessions().iter().filter_map(Weak::upgrade) {
            let closing = closing.clone();
            let close = move || {
                connection.close(&mut connection.socket(), CloseCode::Away, "the server is stopping");
                drop(closing);
            };
            thread::Builder::new().spawn(close).ok();
        }
        drop(closing);
        all_closed.recv_timeout(http::LINGER).ok();
    }

    fn interpreter(&self) -> anyhow::Result<Interpreter> {
        let game = Game::new(GameKind::Reversi, GameKind::Reversi.default_size())?;
        let session = Session::new(game, self.flags.engine()?, self.flags.options());
        Ok(Interpreter::with_session(session, Some(Dialect::Native)).without_files().with_library(self.library.clone()))
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    // By default a search uses half of the cores, leaving the rest for the browser and for a review in another session.
    let threads = arguments.engine.threads.or(Some(cores().div_ceil(2)));
    let flags = EngineFlags { threads, ..arguments.engine.clone() };
    flags.engine()?;
    let (library, listener) = (library::read(arguments.input.as_ref(), &arguments.database)?, arguments.listener()?);
    let access = AccessControl::new(listener.local_addr()?.port())?;
    let (url, (interrupt, interrupted)) = (access.url(), mpsc::channel());
    // The handler gets a clone. If it cannot be installed, `interrupt` still keeps the channel open and the server up.
    let sender = interrupt.clone();
    on_interrupt(move || _ = sender.send(()));
    writeln!(io::stdout(), "{url}")?;
    if !arguments.no_open {
        if let Err(error) = open::that_detached(&url) {
            warn(format_args!("cannot start a browser: {error}"));
        }
        warn("the study board is at the address above until Ctrl-C");
    }
    let server = Arc::new(Server { access, flags, library, sessions: Mutex::default() });
    let accepting = Arc::clone(&server);
    thread::Builder::new().spawn(move || accepting.accept(&listener)).context("cannot start a thread")?;
    interrupted.recv().ok();
    server.close_sessions();
    Ok(ExitCode::from(INTERRUPTED))
}
