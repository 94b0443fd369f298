//! `flipsix-edax`: runs flipsix with the command line of the Reversi engine Edax.

mod flags;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context as _;

use super::dialogue_log::DialogueLog;
use super::run_dialogue;
use crate::base::printable;
use crate::protocol::Interpreter;
use crate::protocol::dialects::detect::first_handler;
use crate::protocol::dialects::edax_console::VERSION;
use crate::protocol::dialects::edax_problems::Problems;
use crate::protocol::dialects::handler::DialectOptions;
pub use flags::EdaxConfig;

const USAGE: &str = "\
Usage: flipsix-edax [PROTOCOL] [OPTIONS]

flipsix in Edax's place, for 8x8 Reversi. A flag takes one dash, two or none.

Protocols:
  -edax                  Edax's console (the default)
  -gtp, -nboard, -xboard, -cassio
  -solve FILE            Search each position of an OBF file, and print a table

Options:
  -l, -level N           Edax's level, 0 to 60 [default: 21]
  -d, -depth N           A depth in place of the level
  -selectivity N         How sure a search to the end must be: 0 (73%) to 5 (exact)
  -t, -game-time TIME    The time for a game, in seconds or as MINUTES:SECONDS
  -move-time TIME        The time for a move
  -n, -n-tasks N         Threads [default: all cores]
  -h, -hash-table-size N The hash table's size in bits [default: 21, which is 64 MiB]
  -book-usage on|off     Whether to play from the book [default: on]
  -book-file FILE        The book to lay over the built-in one, and to learn in [default: data/book.dat]
  -book-randomness N     Play any book move within N discs of the best [default: 0]
  -ponder on|off         Whether to think on the opponent's time [default: off]
  -mode N                The console plays 0 White, 1 Black, 2 both, 3 neither
  -auto-quit on|off      Whether the console ends with the game
  -q, -vv, -verbose N    Print less, or more
  -noise N, -width N     The least depth of a row of progress, and a row's width
  -name NAME             The name that XBoard is told
  -o, -option-file FILE  Read options from a file, as from ./edax.ini at the start
  -ui-log-file FILE      Append the whole dialogue to this file [env: FLIPSIX_LOG]
  -v, -version           Print the version on stderr, and carry on
  -?, -help              Print this

Edax's other options get a warning, and have no effect.";

pub fn serve(arguments: &[OsString]) -> anyhow::Result<()> {
    let mut config = EdaxConfig::new(crate::app::batch::cores())?;
    if Path::new("edax.ini").is_file() {
        config.read_option_file(Path::new("edax.ini"));
    }
    config.read_flags(arguments)?;
    if config.wants_help {
        return Ok(writeln!(io::stdout(), "{USAGE}")?);
    }
    config.finish()?;
    let EdaxConfig { session, settings, dialect, problems, log, warnings, wants_version, .. } = config;
    let warnings = warnings.into_iter().map(|warning| format!("WARNING: {warning}"));
    for line in wants_version.then(|| VERSION.to_owned()).into_iter().chain(warnings) {
        writeln!(io::stderr(), "{}", printable(&line)).ok();
    }
    let log = DialogueLog::open(log)?;
    let Some(path) = problems else {
        let handler = first_handler(Some(dialect), DialectOptions { edax: settings, ..DialectOptions::default() });
        return run_dialogue(Interpreter::with_handler(session, handler), io::stdin(), log);
    };
    let problems = Problems::new(&printable(&path.display().to_string()), settings);
    let interpreter = Interpreter::with_handler(session, Box::new(problems));
    // Use stdin itself: Windows has no `/dev/stdin`, and opening that fails if stdin is a socket.
    if path == Path::new("/dev/stdin") {
        return run_dialogue(interpreter, io::stdin(), log);
    }
    run_dialogue(interpreter, File::open(&path).with_context(|| format!("cannot open {}", path.display()))?, log)
}
