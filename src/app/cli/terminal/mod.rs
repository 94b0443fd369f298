//! `flipsix play`: the games that people play at a prompt.

mod console;
mod game_loop;
mod hint;
mod open_game;
mod parse;
mod paste;
mod save_files;
mod view;

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{bail, ensure};
use clap::Args;

use crate::analysis::Opening;
use crate::app::batch::exit::INTERRUPTED;
use crate::app::batch::messages::warn;
use crate::app::flags::{CoordinatesFlag, EngineFlags};
use crate::base::{GameKind, RuleError};
use crate::game::Game;
use crate::notation::Coordinates;
use crate::search::Level;
use console::{Console, ConsoleError};
use game_loop::{GameLoop, PlayerKind};
use open_game::OpenGame;
use paste::{PasteReader, Pasted};
use save_files::SaveFiles;

const EXAMPLES: &str = "\
--level and --book need a side for the computer.

Examples:
  flipsix play reversi
      You are Black, against the greedy computer.
  flipsix play reversi --size 8 --level 5
      A stronger opponent.
  flipsix play reversi --opening Rose --level 5
      Practise a named opening.
  flipsix play connect6
      Two people.
  flipsix play connect6 --black computer --level max
      You are White, against the engine's best.
  flipsix play reversi --resume game.sgf --save game.sgf
      Go on with a saved game, and save it after every move.";

const LEVEL_HELP: &str = "The computer's strength: random, greedy, 1 to 10, or max [default: greedy]";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("level", |flag| flag.help(LEVEL_HELP)))]
#[command(mut_arg("book", |flag| flag.help("Whether the computer plays from the opening book [default: on]")))]
pub struct Arguments {
    /// The game
    #[arg(value_name = "reversi|connect6", value_parser = GameKind::parse)]
    game: GameKind,
    /// Rows and columns [default: Reversi asks, Connect6 has 19]
    #[arg(long, value_name = "N", value_parser = parse::parse_size)]
    size: Option<usize>,
    /// Who plays Black, and so moves first
    #[arg(long, value_name = "WHO", default_value = "person")]
    black: PlayerKind,
    /// Who plays White [default: the computer in Reversi if Black is a person, else a person]
    #[arg(long, value_name = "WHO")]
    white: Option<PlayerKind>,
    /// Go on from the end of a game in this file, of any record format
    #[arg(long, value_name = "FILE", conflicts_with = "size")]
    resume: Option<PathBuf>,
    /// Which of the file's games to resume
    #[arg(long, value_name = "K", default_value = "1", requires = "resume")]
    number: NonZero<usize>,
    /// Start 8×8 Reversi with the moves of a named opening, such as Tiger
    #[arg(long, value_name = "NAME", conflicts_with = "resume", value_parser = Opening::find)]
    opening: Option<&'static Opening>,
    /// Save the game to this file after every move
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Let --save replace a file that holds something else
    #[arg(long, requires = "save")]
    force: bool,
    #[command(flatten)]
    coordinates: CoordinatesFlag,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    match play(arguments) {
        Err(error) if matches!(error.downcast_ref(), Some(ConsoleError::Interrupted)) => Ok(INTERRUPTED.into()),
        ended => ended.map(|()| ExitCode::SUCCESS),
    }
}

fn play(arguments: &Arguments) -> anyhow::Result<()> {
    let (players, coordinates) = (arguments.players(), arguments.coordinates.get());
    ensure!(
        arguments.game == GameKind::Connect6 || coordinates == Coordinates::Native,
        "--coordinates is for Connect6; Reversi's cells have only one set of names"
    );
    let for_computer = [
        arguments.engine.level.map(|_| "--level"),
        arguments.engine.book.map(|_| "--book"),
        arguments.engine.variety.map(|_| "--variety"),
    ];
    if let Some(flag) = for_computer.into_iter().flatten().next().filter(|_| !players.contains(&PlayerKind::Computer)) {
        bail!("{flag} is for the computer, which has no side here; add --white computer or --black computer");
    }
    let flags = EngineFlags { level: arguments.engine.level.or(Some(Level::Greedy)), ..arguments.engine.clone() };
    let engine = flags.engine()?;
    let (mut console, mut saves, mut paste) = (Console::open(), SaveFiles::default(), PasteReader::new(arguments.game));
    let Some(game) = arguments.first_position(&mut console, &mut saves, &mut paste)? else { return Ok(()) };
    if let Some(path) = &arguments.save {
        if arguments.force {
            saves.force(path);
        } else if saves.would_overwrite(path) {
            bail!("{} exists, and --save would replace what it holds; use another name, or --force", path.display());
        }
        // Save at once, so that an unwritable file is reported before the game starts.
        saves.save(path, &game)?;
    }
    let current = OpenGame::new(game, saves, arguments.save.clone());
    GameLoop { current, shelved: Vec::new(), players, engine, limits: flags.limits(), console, paste, coordinates }
        .play()
}

impl Arguments {
    /// The game to start from, or `None` if the player quits instead of picking a size.
    fn first_position(
        &self,
        console: &mut Console,
        saves: &mut SaveFiles,
        paste: &mut PasteReader,
    ) -> anyhow::Result<Option<Game>> {
        if let Some(path) = &self.resume {
            let record = saves.resume(path, self.number.get())?;
            record.warnings().iter().for_each(|note| warn(format_args!("{}: {note}", path.display())));
            let game = record.game.clone();
            ensure!(game.kind() == self.game, "{} holds a game of {}", path.display(), game.kind());
            return Ok(Some(game));
        }
        if let Some(game) = self.opening.map(Opening::game) {
            let fits = self.game == game.kind() && self.size.is_none_or(|size| size == game.size());
            ensure!(fits, "--opening is for 8×8 Reversi; other boards have no named openings");
            return Ok(Some(game.clone()));
        }
        match (self.size, self.game) {
            (None, GameKind::Reversi) => ask_size(console, self.game, paste),
            (size, kind) => Ok(Some(Game::new(kind, size.unwrap_or(kind.default_size()))?)),
        }
    }

    /// Who plays Black, then White.
    fn players(&self) -> [PlayerKind; 2] {
        let against_computer = self.game == GameKind::Reversi && self.black == PlayerKind::Person;
        [self.black, self.white.unwrap_or(if against_computer { PlayerKind::Computer } else { PlayerKind::Person })]
    }
}

/// Asks for the board size, and returns a new game, a position pasted in place of a size, or `None` for `quit`.
fn ask_size(console: &mut Console, kind: GameKind, paste: &mut PasteReader) -> anyhow::Result<Option<Game>> {
    loop {
        let answer = console.read_line(&format!("Board size ({} is usual): ", kind.default_size()))?;
        if matches!(answer.to_ascii_lowercase().as_str(), "quit" | "exit") {
            return Ok(None);
        }
        let size = parse::parse_size(&answer).map_err(|_| RuleError::BadSize(kind));
        match (paste.classify(&answer, kind.default_size(), console)?, size.and_then(|size| Game::new(kind, size))) {
            (Pasted::Position(Ok(record)), _) => {
                console.print(&view::setup_message(&record))?;
                return Ok(Some(record.game));
            }
            (Pasted::Position(Err(cause)), _) => console.print(&format!("Invalid {cause}."))?,
            (_, Ok(game)) => return Ok(Some(game)),
            (_, Err(error)) => console.print(&format!("Invalid size. {error}."))?,
        }
    }
}
