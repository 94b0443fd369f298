//! `flipsix study`: serves the page in `web/`, and on the WebSockets that it opens, protocol sessions and the user's
//! library.

mod access;
mod address;
pub mod assets;
mod connection;
mod http;
mod inbox;
mod instance;
mod preload;
mod sockets;
mod store;
mod websocket;

use std::io::{self, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::Context as _;
use clap::Args;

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
use crate::system::threads::lock;
use access::AccessControl;
use address::Address;
use connection::Connection;
use http::{HttpError, HttpRequest};
use instance::Instance;
use sockets::OpenSockets;
use store::Store;
use store::socket::StoreService;

const MAX_CONNECTIONS: usize = 256;
/// A browser tab opens up to five. Two of them search, and end while the tab is hidden, which frees their tables.
const MAX_SESSIONS: usize = 128;
/// A tab has one.
const MAX_STORE_SOCKETS: usize = 64;

const EXAMPLES: &str = "Examples:
  flipsix study
  flipsix study club.pgn
  flipsix study game.sgf --database wthor/*.wtb";

const COORDINATES_HELP: &str =
    "How FILE's transcripts name Connect6 cells: native, little-golem or championship. The page has its own setting";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("file", |file| file.required(false)))]
#[command(mut_arg("coordinates", |flag| flag.requires("file").help(COORDINATES_HELP)))]
pub struct Arguments {
    #[command(flatten)]
    input: Option<InputFlags>,
    /// Record files for the opening explorer [default: FILE, if it is a collection]
    #[arg(long, value_name = "FILE", num_args = 1..)]
    database: Vec<PathBuf>,
    /// The folder that keeps your games [default: flipsix/library in your data folder]
    #[arg(long, value_name = "DIR")]
    library: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 is any that is free [default: the library's last, at first 6464, or any if that is
    /// taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the URL, and start no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

impl Arguments {
    /// The flags given that only a new server could follow.
    fn unused_flags(&self, running: &Address) -> Vec<&'static str> {
        let EngineFlags { level, movetime, depth, nodes, threads, hash, seed, book, variety, cpu, weights } =
            &self.engine;
        let flags = [
            ("--port", self.port.is_some_and(|port| port != running.port)),
            ("--level", level.is_some()),
            ("--movetime", movetime.is_some()),
            ("--depth", depth.is_some()),
            ("--nodes", nodes.is_some()),
            ("--threads", threads.is_some()),
            ("--hash", hash.is_some()),
            ("--seed", seed.is_some()),
            ("--book", book.is_some()),
            ("--variety", variety.is_some()),
            ("--cpu", cpu.is_some()),
            ("--weights", !weights.is_empty()),
        ];
        flags.into_iter().filter_map(|(flag, is_given)| is_given.then_some(flag)).collect()
    }

    /// Prints the URL, and opens it unless `--no-open` is given.
    fn show(&self, url: &str) -> io::Result<()> {
        writeln!(io::stdout(), "{url}")?;
        if !self.no_open
            && let Err(error) = open::that_detached(url)
        {
            warn(format_args!("cannot start a browser: {error}"));
        }
        Ok(())
    }
}

struct Server {
    access: AccessControl,
    flags: EngineFlags,
    /// The games of the command line.
    games: GameLibrary,
    service: StoreService,
    sessions: OpenSockets,
    store_sockets: OpenSockets,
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
            "library" => {
                let key = request.websocket_key()?;
                self.store_sockets.admit(&connection).map(|()| self.service.serve(&connection, key))
            }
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
        self.sessions.admit(connection)?;
        Ok(websocket::serve(connection, key, interpreter))
    }

    fn interpreter(&self) -> anyhow::Result<Interpreter> {
        let game = Game::new(GameKind::Reversi, GameKind::Reversi.default_size())?;
        let session = Session::new(game, self.flags.engine()?, self.flags.options());
        Ok(Interpreter::with_session(session, Some(Dialect::Native)).without_files().with_library(self.games.clone()))
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    // By default a search uses half of the cores, leaving the rest for the browser and for a review in another session.
    let threads = arguments.engine.threads.or(Some(cores().div_ceil(2)));
    let flags = EngineFlags { threads, ..arguments.engine.clone() };
    flags.engine()?;
    let store = Store::open(arguments.library.as_deref())?;
    match Instance::claim(store.root())? {
        Instance::First(_lock) => serve(arguments, flags, store),
        Instance::Second(running) => hand_over(arguments, &store, &running),
    }
}

fn hand_over(arguments: &Arguments, store: &Store, running: &Address) -> anyhow::Result<ExitCode> {
    let id = inbox::post(store, arguments.input.as_ref(), &arguments.database)?;
    arguments.show(&format!("{}#open={id}", running.url()))?;
    let unused = match &arguments.unused_flags(running)[..] {
        [] => String::new(),
        [flag] => format!(", so {flag} has no effect"),
        [flags @ .., last] => format!(", so {} and {last} have no effect", flags.join(", ")),
    };
    warn(format_args!("using the flipsix study that is already running on {}{unused}", store.root().display()));
    Ok(ExitCode::SUCCESS)
}

fn serve(arguments: &Arguments, flags: EngineFlags, store: Store) -> anyhow::Result<ExitCode> {
    let games = preload::read(arguments.input.as_ref(), &arguments.database, &preload::Contents::new())?;
    let (listener, address) = Address::listen(store.root(), arguments.port)?;
    let (url, (interrupt, interrupted)) = (address.url(), mpsc::channel());
    // The handler gets a clone. If it cannot be installed, `interrupt` still keeps the channel open and the server up.
    let sender = interrupt.clone();
    on_interrupt(move || _ = sender.send(()));
    arguments.show(&url)?;
    if !arguments.no_open {
        warn("the study board is at the address above until Ctrl-C");
    }
    let server = Arc::new(Server {
        access: AccessControl(address),
        flags,
        games,
        service: StoreService::new(store),
        sessions: OpenSockets::new(MAX_SESSIONS),
        store_sockets: OpenSockets::new(MAX_STORE_SOCKETS),
    });
    let accepting = Arc::clone(&server);
    thread::Builder::new().spawn(move || accepting.accept(&listener)).context("cannot start a thread")?;
    interrupted.recv().ok();
    sockets::close_all(&[&server.sessions, &server.store_sockets]);
    // Let a write finish, and start no other before the process ends.
    std::mem::forget(server.service.store.pause());
    Ok(ExitCode::from(INTERRUPTED))
}
