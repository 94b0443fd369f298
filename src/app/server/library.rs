//! Reads the games named on the command line: FILE, to browse, and `--database`, for the opening explorer. Every
//! session starts with them.

use std::path::PathBuf;

use anyhow::ensure;

use crate::app::batch::InputFlags;
use crate::app::batch::messages::warn;
use crate::protocol::library::databases::{self, Databases};
use crate::protocol::library::{GameCollection, GameLibrary};
use crate::record::Omissions;
use crate::record::wthor;
use crate::system::memory;

/// Warns on stderr of broken games, and of variations that the explorer leaves out.
pub fn read(input: Option<&InputFlags>, database: &[PathBuf]) -> anyhow::Result<GameLibrary> {
    let (mut collection, mut explored) = (GameCollection::default(), Databases::default());
    if let Some(input) = input {
        collection =
            GameCollection::read(input.name(), [(input.name().as_str(), input.games()?.map(|(_, game)| game))])?;
        let (name, mut omissions) = (&collection.name, Omissions::default());
        let is_explored = database.is_empty() && collection.games.len() > 1;
        for (number, game) in (1..).zip(&collection.games) {
            omissions.add(name, number, game.as_ref());
        }
        if is_explored {
            collection.add_to(&mut explored)?;
        }
        omissions.broken_games().into_iter().for_each(warn);
        // Warn of variations only if the explorer uses these games. It ignores variations, but the board shows them.
        if is_explored && let Some(note) = omissions.variations() {
            warn(format_args!("in the explorer, {note}"));
        }
    }
    // A pattern such as `wthor/*` also matches WTHOR's lists of players and tournaments. They hold no games, and the
    // reader of a `.wtb` file finds them by itself.
    let is_name_list = |path: &&PathBuf| {
        path.extension()
            .is_some_and(|found| wthor::NAME_FILE_EXTENSIONS.iter().any(|names| found.eq_ignore_ascii_case(names)))
    };
    for path in database.iter().filter(|path| !is_name_list(path)) {
        let addition = explored.add([(path.to_string_lossy().as_ref(), databases::open(path)?)])?;
        let omissions = &addition.omissions;
        omissions.broken_games().into_iter().chain(omissions.notes()).chain(addition.duplicates).for_each(warn);
    }
    // Check that memory is left for threads: a page opens several connections at once, and each needs a thread.
    ensure!(memory::free_shares(1) == 1, "out of memory: the games leave too little for the board");
    Ok(GameLibrary::new(collection, explored))
}
