//! The positions that the search has opened. All threads share them, and the next search finds them again.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::node::GraphNode;
use crate::search::Key;

/// Each has its own lock, and is swept on its own, so that no sweep holds up a search for long.
const SHARDS: usize = 256;
/// What a new node is taken to grow to, until a sweep measures it.
const EXPECTED_BYTES: usize = 1500;

/// A key is a hash already.
#[derive(Default)]
struct IdentityHasher(u64);

impl Hasher for IdentityHasher {
    fn write(&mut self, _: &[u8]) {}

    fn write_u64(&mut self, word: u64) {
        self.0 = word;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

#[derive(Clone)]
pub struct NodeRef(Arc<Mutex<GraphNode>>);

impl NodeRef {
    pub fn new(node: GraphNode) -> NodeRef {
        NodeRef(Arc::new(Mutex::new(node)))
    }

    pub fn lock(&self) -> MutexGuard<'_, GraphNode> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
struct Shard {
    /// Each with the number of the search that last came by.
    nodes: HashMap<Key, (NodeRef, u32), BuildHasherDefault<IdentityHasher>>,
    bytes: usize,
}

pub struct Graph {
    shards: Vec<Mutex<Shard>>,
    /// For each shard.
    budget: usize,
    search: u32,
}

impl Default for Graph {
    fn default() -> Graph {
        Graph { shards: (0..SHARDS).map(|_| Mutex::default()).collect(), budget: 0, search: 0 }
    }
}

impl Graph {
    pub fn next_search(&mut self, mib: usize) {
        self.budget = mib.saturating_mul((1 << 20) / SHARDS);
        self.search = self.search.wrapping_add(1);
    }

    fn shard(&self, key: Key) -> MutexGuard<'_, Shard> {
        self.shards[key.0 as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn find(&self, key: Key) -> Option<NodeRef> {
        let mut shard = self.shard(key);
        let (node, search) = shard.nodes.get_mut(&key)?;
        *search = self.search;
        Some(node.clone())
    }

    /// Adds a node, unless another thread was quicker.
    pub fn add(&self, key: Key, node: GraphNode) -> NodeRef {
        let mut shard = self.shard(key);
        shard.bytes += EXPECTED_BYTES;
        if shard.bytes > self.budget {
            shard.evict(self.budget / 8 * 5, self.search);
        }
        shard.nodes.entry(key).or_insert_with(|| (NodeRef::new(node), self.search)).0.clone()
    }
}

impl Shard {
    /// Keeps the nodes that are in use, and then those with the most recent work behind them. An edge
    /// remembers what a node that is dropped had found.
    fn evict(&mut self, max_bytes: usize, now: u32) {
        let measure = |(&key, (node, search)): (&Key, &mut (NodeRef, u32))| {
            let node = Arc::get_mut(&mut node.0)?.get_mut().unwrap_or_else(PoisonError::into_inner);
            let priority = (u64::from(node.retention_weight()) << 32) >> (3 * now.wrapping_sub(*search).min(10));
            Some((std::cmp::Reverse(priority), key.1, key.0, node.bytes()))
        };
        let mut idle: Vec<_> = self.nodes.iter_mut().filter_map(measure).collect();
        idle.sort_unstable();
        self.bytes = 0;
        for (_, second, first, bytes) in idle {
            if self.bytes + bytes <= max_bytes {
                self.bytes += bytes;
            } else {
                self.nodes.remove(&Key(first, second));
            }
        }
    }
}
