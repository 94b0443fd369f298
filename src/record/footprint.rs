//! How much memory records take, for commands that must refuse what would not fit.

use super::Record;
use super::markup::Markup;
use crate::system::memory::{self, NoMemory};

/// The most memory that processing a game tree takes per node: its position, its JSON, and its share of growing lists.
const NODE_BYTES: usize = 640;
/// The most memory that a stored mark takes, as the only one of its position.
const MARK_BYTES: usize = 128;
/// How many copies of a comment's text may exist at once while a game tree is processed.
const TEXT_COPIES: usize = 6;

/// Checks that there is enough memory to process a game tree with `nodes` nodes and `text_bytes` of text.
pub fn check_memory_for_nodes(nodes: usize, text_bytes: usize) -> Result<(), NoMemory> {
    memory::check_free(nodes.saturating_mul(NODE_BYTES).saturating_add(text_bytes.saturating_mul(TEXT_COPIES)))
}

impl Record {
    /// Roughly how many bytes of memory the record takes. The nodes of its variations count double, to allow for their
    /// `Vec`'s spare capacity.
    pub(crate) fn memory_bytes(&self) -> usize {
        let lists = self.game.heap_bytes() + 2 * size_of_val(&self.variations.nodes[..]);
        let texts = self.texts().map(|text| 2 * size_of::<String>() + text.capacity()).sum::<usize>();
        size_of::<Record>() + lists + texts + self.mark_count() * MARK_BYTES + self.info.heap_bytes()
    }

    /// Checks that there is enough memory to copy, replay and write the record with all its variations.
    pub(crate) fn check_memory_for_tree(&self) -> Result<(), NoMemory> {
        let text_bytes = self.texts().map(String::len).sum::<usize>() + self.info.heap_bytes();
        check_memory_for_nodes(self.variations.nodes.len() + self.mark_count(), text_bytes)
    }

    fn mark_count(&self) -> usize {
        self.marks.values().chain(self.variations.nodes.iter().map(|node| &node.marks)).map(Markup::len).sum()
    }

    fn texts(&self) -> impl Iterator<Item = &String> {
        self.comments.values().chain(self.variations.nodes.iter().map(|node| &node.comment)).chain(&self.notes)
    }
}
