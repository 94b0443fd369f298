//! An engine's dialect, sizes, commands and conventions, for one kind of game.

use super::diagram::DiagramLayout;
use super::query::Query;
use crate::base::{Colour, GameKind};
use crate::game::Position;
use crate::protocol::{Dialect, MoveFormat};

#[derive(Clone)]
pub struct EngineProfile {
    pub kind: GameKind,
    /// `Native`, `Gtp`, or `Gogui` for a GTP engine that skips column I in Reversi.
    pub dialect: Dialect,
    /// The engine's reply to `list_commands`.
    pub commands: Vec<String>,
    /// The game's name for `set_game`, if the engine has that command.
    pub game_name: Option<&'static str>,
    pub sizes: Vec<usize>,
    /// How to read the engine's `showboard`; `None` if it has none, or its diagram was not understood.
    pub layout: Option<DiagramLayout>,
    /// Whether a forced pass may be sent as a move.
    pub accepts_explicit_passes: bool,
    /// Whether a forced pass may be left out, so that one colour moves twice in a row.
    pub accepts_implied_passes: bool,
    /// Whether the engine refuses a move by the side that is not to move.
    pub enforces_turns: bool,
    /// The name of each thing that cannot be tested on this engine, and the reason.
    pub untested: Vec<(String, String)>,
}

impl EngineProfile {
    /// A profile before any probing: no sizes, and the dialect's usual handling of passes.
    pub fn new(kind: GameKind, dialect: Dialect, commands: Vec<String>) -> EngineProfile {
        let (game_name, sizes, layout, enforces_turns, untested) = Default::default();
        let (accepts_explicit_passes, accepts_implied_passes) = (dialect == Dialect::Native, true);
        EngineProfile {
            kind,
            dialect,
            commands,
            game_name,
            sizes,
            layout,
            accepts_explicit_passes,
            accepts_implied_passes,
            enforces_turns,
            untested,
        }
    }

    pub fn is_native(&self) -> bool {
        self.dialect == Dialect::Native
    }

    pub fn lists(&self, command: &str) -> bool {
        self.commands.iter().any(|listed| listed == command)
    }

    pub fn move_format(&self, position: &Position) -> MoveFormat {
        MoveFormat::new(self.dialect, position)
    }

    /// `command`, with the colour appended for a GTP engine. In the native protocol the colour is optional and a
    /// minimal engine may not accept one, so it is left out.
    pub fn with_colour(&self, command: &str, colour: Colour) -> String {
        if self.is_native() { command.to_owned() } else { format!("{command} {colour}") }
    }

    /// The commands that start a game.
    pub fn new_game(&self, size: usize) -> Vec<String> {
        if self.is_native() {
            return vec![format!("newgame {} {size}", self.kind)];
        }
        let game = self.game_name.map(|name| format!("set_game {name}"));
        let size = self.lists("boardsize").then(|| format!("boardsize {size}"));
        game.into_iter().chain(size).chain(self.lists("clear_board").then(|| "clear_board".to_owned())).collect()
    }

    pub fn queries(&self) -> impl Iterator<Item = Query> {
        Query::ALL.into_iter().filter(|&query| match query {
            Query::Board => self.layout.is_some(),
            Query::GoguiMoves if self.lists(Query::Moves.command()) => false,
            query => self.lists(query.command()),
        })
    }

    /// A summary for the report, such as `reversi on 8x8 over GTP (play, showboard)`.
    pub fn describe(&self) -> String {
        let sizes = match self.sizes[..] {
            [size] => format!("{size}x{size}"),
            [smallest, .., largest] => format!("{} sizes from {smallest} to {largest}", self.sizes.len()),
            [] => "no size".to_owned(),
        };
        let actions = ["play", "genmove", "undo"].into_iter().filter(|command| self.lists(command));
        let commands: Vec<&str> = actions.chain(self.queries().map(Query::command)).collect();
        let protocol = if self.is_native() { "" } else { " over GTP" };
        format!("{} on {sizes}{protocol} ({})", self.kind, commands.join(", "))
    }
}
