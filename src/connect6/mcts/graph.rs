//! The search graph: a hash map of the expanded nodes, so transpositions share a node. All threads use it, and the next
//! search reuses it.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::node::GraphNode;
use crate::search::HashKey;

/// The number of shards. Each has its own lock and evicts on its own, so no eviction stalls the search for long.
const SHARDS: usize = 256;
/// The bytes charged to a shard for each new node. The next eviction replaces these guesses with `GraphNode::bytes`.
const EXPECTED_BYTES: usize = 1500;

/// Passes a `u64` through, since a Zobrist key is already a hash.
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
    /// Each node with the number of the last search that reached it.
    nodes: HashMap<HashKey, (NodeRef, u32), BuildHasherDefault<IdentityHasher>>,
    bytes: usize,
}

pub struct Graph {
    shards: Vec<Mutex<Shard>>,
    /// The memory budget of each shard, in bytes.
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

    fn shard(&self, key: HashKey) -> MutexGuard<'_, Shard> {
        self.shards[key.0 as usize % SHARDS].lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn find(&self, key: HashKey) -> Option<NodeRef> {
        let mut shard = self.shard(key);
        let (node, search) = shard.nodes.get_mut(&key)?;
        *search = self.search;
        Some(node.clone())
    }

    /// Adds `node` and returns it, or returns the node that another thread has added for `key` meanwhile.
    pub fn add(&self, key: HashKey, node: GraphNode) -> NodeRef {
        let mut shard = self.shard(key);
        shard.bytes += EXPECTED_BYTES;
        if shard.bytes > self.budget {
            shard.evict(self.budget / 8 * 5, self.search);
        }
        shard.nodes.entry(key).or_insert_with(|| (NodeRef::new(node), self.search)).0.clone()
    }
}

impl Shard {
    /// Drops nodes that no thread is using until the rest fit in `max_bytes`. It keeps those with the highest
    /// `retention_weight`, divided by 8 for each search since their last use. A dropped node's estimate survives in the
    /// edges that lead to it.
    fn evict(&mut self, max_bytes: usize, now: u32) {
        let measure = |(&key, (node, search)): (&HashKey, &mut (NodeRef, u32))| {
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
                self.nodes.remove(&HashKey(first, second));
            }
        }
    }
}
