//! The protocol on stdin and stdout.
//!
//! Two threads do the work. The reader announces and queues lines. The interpreter runs one command
//! at a time, searches included, so replies cannot cross and no analysis can outlive its position.

mod journal;
mod marks;
mod reader;
mod streams;

use std::io;
use std::path::{Path, PathBuf};
use std::thread;

use anyhow::Context as _;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::base::GameKind;
use crate::flags::{EngineFlags, PlayFlags};
use crate::game::Game;
use crate::protocol::{Announcer, Dialect, Interpreter};
use crate::session::Session;
use crate::system::threads::STACK_BYTES;
use journal::Journal;
use streams::Streams;

#[derive(Args, Clone, Debug)]
pub struct ProtocolFlags {
    /// The game to start with [default: reversi]
    #[arg(long, value_name = "reversi|connect6", value_parser = GameKind::parse)]
    game: Option<GameKind>,
    /// The board size to start with [default: 8 for Reversi, 19 for Connect6]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Speak this dialect, rather than the one that the first commands suggest
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = dialect_parser())]
    protocol: Option<Dialect>,
    /// Append the whole dialogue to this file [env: FLIPSIX_LOG]
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineFlags,
    #[command(flatten)]
    play: PlayFlags,
}

fn dialect_parser() -> impl TypedValueParser<Value = Dialect> {
    PossibleValuesParser::new(Dialect::ALL.map(Dialect::name))
        .try_map(|name| Dialect::from_name(&name).ok_or("unknown dialect"))
}

impl ProtocolFlags {
    fn dialect(&self) -> Option<Dialect> {
        let program = std::env::args_os().next().unwrap_or_default();
        let named =
            Path::new(&program).file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("flipsix-connectmore"));
        self.protocol.or(named.then_some(Dialect::Connectmore))
    }

    fn session(&self) -> anyhow::Result<Session> {
        let required = self.dialect().and_then(Dialect::game);
        let kind = self.game.or(required).unwrap_or(GameKind::Reversi);
        anyhow::ensure!(required.is_none_or(|required| required == kind), "this dialect cannot play {kind}");
        let game = Game::new(kind, self.size.unwrap_or(kind.default_size())).context("unacceptable size")?;
        Ok(Session::new(game, self.engine.engine()?, self.play.apply_to(self.engine.options())))
    }

    fn journal(&self) -> anyhow::Result<Journal> {
        let from_environment = || std::env::var_os("FLIPSIX_LOG").filter(|path| !path.is_empty()).map(PathBuf::from);
        match self.log.clone().or_else(from_environment) {
            Some(path) => Journal::open(&path).with_context(|| format!("cannot open the log {}", path.display())),
            None => Ok(Journal::default()),
        }
    }
}

/// Answers the commands on stdin until `quit`, the end of input or a closed stdout.
pub fn serve(flags: &ProtocolFlags) -> anyhow::Result<()> {
    let (mut interpreter, journal) = (Interpreter::with_session(flags.session()?, flags.dialect()), flags.journal()?);
    watch_stdout(interpreter.announcer())?;
    let mut lines = reader::spawn(io::stdin(), journal.clone(), interpreter.announcer())?;
    let drive = move || {
        let written = interpreter.serve(&mut lines, &mut Streams::new(journal));
        written.or_else(forgive_hang_up).context("cannot write the reply")?;
        lines.finish().or_else(forgive_hang_up).context("cannot read the input")
    };
    // The main thread's stack may be too small for a search.
    let driver = thread::Builder::new().stack_size(STACK_BYTES).spawn(drive)?;
    driver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// A client may leave at any time. On a socket with unread replies, that is a reset.
fn forgive_hang_up(error: io::Error) -> io::Result<()> {
    if matches!(error.kind(), io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset) { Ok(()) } else { Err(error) }
}

/// A search with no limit writes nothing, so it would never learn that its client has gone. The
/// reader cannot watch for that, as it may be waiting for input or for room in the queue.
fn watch_stdout(announcer: Announcer) -> io::Result<()> {
    let watch = move || {
        if crate::system::process::wait_for_closed_stdout() {
            announcer.abandon();
        }
    };
    thread::Builder::new().spawn(watch).map(drop)
}
