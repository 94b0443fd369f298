//! How one engine is spoken to in one game, and what it can be asked.

use super::diagram::Layout;
use super::looks::Look;
use crate::base::{Colour, GameKind};
use crate::game::Position;
use crate::protocol::{Dialect, Spelling};

#[derive(Clone)]
pub struct Profile {
    pub kind: GameKind,
    /// `Native`, `Gtp`, or `Gogui` for a GTP engine that skips column I in Reversi.
    pub dialect: Dialect,
    pub commands: Vec<String>,
    /// What `set_game` takes.
    pub game_name: Option<&'static str>,
    pub sizes: Vec<usize>,
    /// How to read its `showboard`.
    pub layout: Option<Layout>,
    pub takes_written_passes: bool,
    pub takes_implied_passes: bool,
    /// Whether it refuses a move of the wrong colour.
    pub keeps_turns: bool,
    /// What is left out, and why.
    pub untested: Vec<(String, String)>,
}

impl Profile {
    /// One that assumes the least.
    pub fn new(kind: GameKind, dialect: Dialect, commands: Vec<String>) -> Profile {
        let (game_name, sizes, layout, keeps_turns, untested) = Default::default();
        let (takes_written_passes, takes_implied_passes) = (dialect == Dialect::Native, true);
        Profile {
            kind,
            dialect,
            commands,
            game_name,
            sizes,
            layout,
            takes_written_passes,
            takes_implied_passes,
            keeps_turns,
            untested,
        }
    }

    pub fn is_native(&self) -> bool {
        self.dialect == Dialect::Native
    }

    pub fn lists(&self, command: &str) -> bool {
        self.commands.iter().any(|listed| listed == command)
    }

    pub fn spelling(&self, position: &Position) -> Spelling {
        Spelling::new(self.dialect, position)
    }

    /// The colour is optional in the native protocol, and a small engine may not take it.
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

    pub fn looks(&self) -> impl Iterator<Item = Look> {
        Look::ALL.into_iter().filter(|&look| match look {
            Look::Board => self.layout.is_some(),
            Look::GoguiMoves if self.lists(Look::Moves.command()) => false,
            look => self.lists(look.command()),
        })
    }

    /// Such as `reversi on 8x8 over GTP, with play, showboard`.
    pub fn describe(&self) -> String {
        let sizes = match self.sizes[..] {
            [size] => format!("{size}x{size}"),
            [least, .., most] => format!("{} sizes from {least} to {most}", self.sizes.len()),
            [] => "no size".to_owned(),
        };
        let acts = ["play", "genmove", "undo"].into_iter().filter(|command| self.lists(command));
        let commands: Vec<&str> = acts.chain(self.looks().map(Look::command)).collect();
        let protocol = if self.is_native() { "" } else { " over GTP" };
        format!("{} on {sizes}{protocol} ({})", self.kind, commands.join(", "))
    }
}
