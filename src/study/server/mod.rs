//! `flipsix study`: serves the page in `web/`, and a protocol session for each of its sockets.

mod assets;
mod gate;
mod http;
mod library;
mod socket;

use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Context as _;
use clap::Args;

use crate::base::GameKind;
use crate::batch::messages::warn;
use crate::batch::{Input, cores};
use crate::flags::EngineFlags;
use crate::game::Game;
use crate::protocol::commands::library::Library;
use crate::protocol::{Dialect, Interpreter};
use crate::session::Session;
use crate::system::threads::STACK_BYTES;
use gate::Gate;
use http::{Refusal, Request};

/// A browser keeps a page's work by its port, so the same one is tried first on every run.
const USUAL_PORT: u16 = 6464;
const MAX_CONNECTIONS: usize = 128;
/// Each may have a hash table. A tab has up to four.
const MAX_SESSIONS: usize = 32;

const EXAMPLES: &str = "Examples:
  flipsix study
  flipsix study club.pgn
  flipsix study game.sgf --database wthor/*.wtb";

#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("file", |file| file.required(false)))]
pub struct Arguments {
    #[command(flatten)]
    input: Option<Input>,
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
            None => bind(USUAL_PORT).or_else(|_| bind(0)).context("cannot listen on 127.0.0.1"),
        }
    }
}

struct Server {
    gate: Gate,
    flags: EngineFlags,
    library: Library,
    /// Each session holds a clone.
    sessions: Arc<()>,
}

impl Server {
    fn answer(&self, mut stream: TcpStream) -> io::Result<()> {
        let outcome = Request::read(&mut stream)?.and_then(|request| match self.gate.admit(&request)? {
            "engine" => self.start_session(&request, &stream),
            name => Ok(http::send(&stream, &request, assets::find(name).ok_or(Refusal::NotFound)?)),
        });
        outcome.unwrap_or_else(|refusal| http::refuse(&stream, refusal))
    }

    fn start_session(&self, request: &Request, stream: &TcpStream) -> Result<io::Result<()>, Refusal> {
        let (key, place) = (request.socket_key()?, Arc::clone(&self.sessions));
        if Arc::strong_count(&place) > MAX_SESSIONS + 1 {
            return Err(Refusal::Busy);
        }
        let interpreter = self.interpreter().map_err(|error| {
            warn(format_args!("{error:#}"));
            Refusal::Busy
        })?;
        Ok(socket::serve(stream, key, interpreter))
    }

    fn interpreter(&self) -> anyhow::Result<Interpreter> {
        let game = Game::new(GameKind::Reversi, GameKind::Reversi.default_size())?;
        let session = Session::new(game, self.flags.engine()?, self.flags.options());
        Ok(Interpreter::with_session(session, Some(Dialect::Native)).without_files().with_library(self.library.clone()))
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    // Half of the cores are left to the browser and to a review that runs beside the live scores.
    let threads = arguments.engine.threads.or(Some(cores().div_ceil(2)));
    let flags = EngineFlags { threads, ..arguments.engine.clone() };
    flags.engine()?;
    let (library, listener) = (library::read(arguments.input.as_ref(), &arguments.database)?, arguments.listener()?);
    let gate = Gate::new(listener.local_addr()?.port())?;
    let url = gate.url();
    writeln!(io::stdout(), "{url}")?;
    if !arguments.no_open {
        if let Err(error) = open::that_detached(&url) {
            warn(format_args!("cannot start a browser: {error}"));
        }
        warn("the study board is at the address above until Ctrl-C");
    }
    let server = Arc::new(Server { gate, flags, library, sessions: Arc::default() });
    loop {
        match listener.accept() {
            Ok((stream, _)) if Arc::strong_count(&server) <= MAX_CONNECTIONS => {
                let server = Arc::clone(&server);
                let answer = move || server.answer(stream).inspect_err(|error| log::debug!("connection: {error}"));
                thread::Builder::new().stack_size(STACK_BYTES).spawn(answer).map_or_else(warn, drop);
            }
            Ok(_) => log::warn!("too many connections"),
            // Such as too many open files, which passes.
            Err(_) => thread::sleep(Duration::from_millis(100)),
        }
    }
}
