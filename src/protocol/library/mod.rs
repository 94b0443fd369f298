//! The games that a dialogue holds besides the one on its board.

mod collection;
pub mod databases;
mod fingerprint;
mod load_error;
mod uploads;

use std::sync::Arc;

pub use collection::GameCollection;
use databases::Databases;
use uploads::Uploads;

/// The uploaded files, the open collection and the explorer. Clones share the last two, and copy them on write.
#[derive(Clone, Default)]
pub struct GameLibrary {
    pub uploads: Uploads,
    pub collection: Arc<GameCollection>,
    pub databases: Databases,
}

impl GameLibrary {
    #[cfg(feature = "cli")]
    pub fn new(collection: GameCollection, databases: Databases) -> GameLibrary {
        GameLibrary { uploads: Uploads::default(), collection: Arc::new(collection), databases }
    }
}
