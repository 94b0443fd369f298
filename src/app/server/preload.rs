//! Reads the games named on the command line: FILE, to browse, and `--database`, for the opening explorer. Every
//! session starts with them.

use std::collections::HashMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::ensure;

use crate::app::batch::InputFlags;
use crate::app::batch::messages::warn;
use crate::protocol::library::databases::{self, Databases};
use crate::protocol::library::{GameCollection, GameLibrary};
use crate::record::{Hint, Omissions, Reader, wthor};
use crate::system::memory;

/// The bytes of files that have already been read, by path.
pub type Contents = HashMap<PathBuf, Arc<[u8]>>;

/// Warns on stderr of broken games, and of variations that the explorer leaves out.
pub fn read(input: Option<&InputFlags>, database: &[PathBuf], contents: &Contents) -> anyhow::Result<GameLibrary> {
    let (mut collection, mut explored) = (GameCollection::default(), Databases::default());
    if let Some(input) = input {
        let games = contents.get(input.path()).map_or_else(|| input.games(), |bytes| input.games_in(bytes.clone()))?;
        collection = GameCollection::read(input.name(), [(input.name().as_str(), games.map(|(_, game)| game))])?;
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
    for path in database.iter().filter(|path| !is_name_list(path)) {
        let games = match contents.get(path) {
            Some(bytes) => Reader::new(&name_of(path), Cursor::new(bytes.clone()), Hint::default()),
            None => databases::open(path)?,
        };
        let addition = explored.add([(path.to_string_lossy().as_ref(), games)])?;
        let omissions = &addition.omissions;
        omissions.broken_games().into_iter().chain(omissions.notes()).chain(addition.duplicates).for_each(warn);
    }
    // Check that memory is left for threads: a page opens several connections at once, and each needs a thread.
    ensure!(memory::free_shares(1) == 1, "out of memory: the games leave too little for the board");
    Ok(GameLibrary::new(collection, explored))
}

/// A pattern such as `wthor/*` also matches WTHOR's lists of players and tournaments. They hold no games, and the
/// reader of a `.wtb` file finds them by itself.
pub fn is_name_list(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    wthor::NAME_FILE_EXTENSIONS.iter().any(|names| extension.eq_ignore_ascii_case(names))
}

pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "stdin".to_owned() } else { path.display().to_string() }
}
