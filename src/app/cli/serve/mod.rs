//! Serves the engine protocol on stdin and stdout.
//!
//! Two threads do the work. The reader shows each line to the `Announcer`, which stops a running search if the line
//! calls for that, and then queues the line. The interpreter runs one command at a time, searches included, so replies
//! cannot interleave and no analysis can outlive its position.

mod dialogue_log;
pub mod edax;
mod reader;
mod stderr;
mod streams;

use std::io::{self, Read};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::Context as _;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::app::flags::{CoordinatesFlag, EngineFlags, PlayFlags};
use crate::base::GameKind;
use crate::engine::TimeControl;
use crate::protocol::dialects::detect::first_handler;
use crate::protocol::dialects::handler::DialectOptions;
use crate::protocol::{Announcer, Dialect, Interpreter};
use crate::session::{Options, Session};
use crate::system::STACK_BYTES;
use dialogue_log::DialogueLog;
use streams::StdioClient;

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
    /// Be a Botzone bot that stays running between its turns
    #[arg(long)]
    keep_running: bool,
    /// Append the whole dialogue to this file [env: FLIPSIX_LOG]
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    #[command(flatten)]
    coordinates: CoordinatesFlag,
    #[command(flatten)]
    engine: EngineFlags,
    /// Seconds that each side has for a whole game, for clients that send no clock
    #[arg(long, value_name = "SECONDS", env = "FLIPSIX_CLOCK", value_parser = parse_clock, help_heading = "Clocks")]
    clock: Option<Duration>,
    #[command(flatten)]
    play: PlayFlags,
}

fn parse_clock(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a number of seconds above 0, such as 900")
}

fn dialect_parser() -> impl TypedValueParser<Value = Dialect> {
    PossibleValuesParser::new(Dialect::ALL.iter().map(|dialect| dialect.name()))
        .try_map(|name| Dialect::from_name(&name).ok_or("unknown dialect"))
}

impl ProtocolFlags {
    /// The dialect that the flags force, if any. `named` is the one implied by the program's name, as by
    /// `flipsix-connectmore`.
    fn dialect(&self, named: Option<Dialect>) -> anyhow::Result<Option<Dialect>> {
        let dialect = self.protocol.or(named).or(self.keep_running.then_some(Dialect::Botzone));
        anyhow::ensure!(!self.keep_running || dialect == Some(Dialect::Botzone), "--keep-running is only for Botzone");
        Ok(dialect)
    }

    fn session(&self, dialect: Option<Dialect>) -> anyhow::Result<Session> {
        let game = Dialect::first_game(dialect, self.game, self.size).map_err(anyhow::Error::msg)?;
        let options = Options { coordinates: self.coordinates.get(), ..self.engine.options() };
        let mut session = Session::new(game, self.engine.engine()?, self.play.apply_to(options));
        session.set_time_control(self.clock.map(|main| TimeControl { main, overtime: None }));
        Ok(session)
    }
}

/// Answers the commands on stdin until `quit`, the end of input or a closed stdout.
pub fn serve(flags: &ProtocolFlags, named: Option<Dialect>) -> anyhow::Result<()> {
    let (&ProtocolFlags { game, size, keep_running, .. }, dialect) = (flags, flags.dialect(named)?);
    let handler = first_handler(dialect, DialectOptions { game, size, keep_running, ..DialectOptions::default() });
    let interpreter = Interpreter::with_handler(flags.session(dialect)?, handler);
    run_dialogue(interpreter, io::stdin(), DialogueLog::open(flags.log.clone())?)
}

fn run_dialogue(
    mut interpreter: Interpreter,
    input: impl Read + Send + 'static,
    log: DialogueLog,
) -> anyhow::Result<()> {
    watch_stdout(interpreter.announcer())?;
    let mut lines = reader::spawn(input, log.clone(), interpreter.announcer())?;
    let drive = move || {
        let written = interpreter.serve(&mut lines, &mut StdioClient::new(log));
        written.or_else(ignore_disconnect).context("cannot write the reply")?;
        lines.finish().or_else(ignore_disconnect).context("cannot read the input")
    };
    // Run on a thread with a large stack. On targets where a search cannot switch to a stack of its own, the main
    // thread's stack may be too small for it.
    let driver = thread::Builder::new().stack_size(STACK_BYTES).spawn(drive)?;
    driver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Ignores a client's disconnection, which shows as a broken pipe, or as a reset on a socket with unread replies.
fn ignore_disconnect(error: io::Error) -> io::Result<()> {
    if matches!(error.kind(), io::ErrorKind::BrokenPipe | io::ErrorKind::ConnectionReset) { Ok(()) } else { Err(error) }
}

/// Starts a thread that stops all searches when stdout closes. An endless search writes nothing, so no failed write
/// would stop it, and the reader's thread may be blocked on input or on a full queue.
fn watch_stdout(announcer: Announcer) -> io::Result<()> {
    let watch = move || {
        if crate::system::process::wait_for_closed_stdout() {
            announcer.abandon();
        }
    };
    thread::Builder::new().spawn(watch).map(drop)
}
