//! `flipsix play`: the games that people play at a prompt.

mod console;
mod table;
mod view;

use std::process::ExitCode;

use clap::{Args, ValueEnum};

use crate::base::{GameKind, RuleError};
use crate::game::Game;
use crate::protocol::parse_game;
use crate::search::Level;
use crate::session::EngineFlags;
use console::{Console, ConsoleError};
use table::Table;

/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

const EXAMPLES: &str = "\
Examples:
  flipsix play reversi
      You are Black, against the greedy computer.
  flipsix play reversi --size 8 --level 5
      A stronger opponent.
  flipsix play connect6
      Two people.
  flipsix play connect6 --black computer --level max
      You are White, against the engine's best.";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The game
    #[arg(value_name = "reversi|connect6", value_parser = parse_game)]
    game: GameKind,
    /// Rows and columns [default: Reversi asks, Connect6 has 19]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// Who plays Black, and so moves first
    #[arg(long, value_name = "WHO", default_value = "person")]
    black: Player,
    /// Who plays White [default: the computer in Reversi if Black is a person, else a person]
    #[arg(long, value_name = "WHO")]
    white: Option<Player>,
    #[command(flatten)]
    engine: EngineFlags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Player {
    #[value(alias = "human")]
    Person,
    Computer,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    match play(arguments) {
        Err(error) if matches!(error.downcast_ref(), Some(ConsoleError::Interrupted)) => Ok(INTERRUPTED.into()),
        ended => ended.map(|()| ExitCode::SUCCESS),
    }
}

fn play(arguments: &Arguments) -> anyhow::Result<()> {
    let flags = EngineFlags { level: arguments.engine.level.or(Some(Level::Greedy)), ..arguments.engine.clone() };
    let engine = flags.engine()?;
    let mut console = Console::open();
    let game = match (arguments.size, arguments.game) {
        (Some(size), kind) => Game::new(kind, size)?,
        (None, kind @ GameKind::Connect6) => Game::new(kind, kind.default_size())?,
        (None, kind @ GameKind::Reversi) => match ask_size(&mut console, kind)? {
            Some(game) => game,
            None => return Ok(()),
        },
    };
    Table { game, players: arguments.players(), engine, limits: flags.limits(), console }.play()
}

impl Arguments {
    fn players(&self) -> [Player; 2] {
        let against_computer = self.game == GameKind::Reversi && self.black == Player::Person;
        [self.black, self.white.unwrap_or(if against_computer { Player::Computer } else { Player::Person })]
    }
}

/// A new game of the size that the player picks, or `None` if they quit instead.
fn ask_size(console: &mut Console, kind: GameKind) -> anyhow::Result<Option<Game>> {
    loop {
        let answer = console.ask(&format!("Board size ({} is usual): ", kind.default_size()))?;
        if answer.eq_ignore_ascii_case("quit") {
            return Ok(None);
        }
        match answer.parse().map_err(|_| RuleError::BadSize(kind)).and_then(|size| Game::new(kind, size)) {
            Ok(game) => return Ok(Some(game)),
            Err(error) => console.say(&format!("Invalid size. {error}."))?,
        }
    }
}
