//! The search graph: the expanded nodes, which all threads share and the next search reuses.
//!
//! A visit goes from node to node by child pointers, and waits for no lock. A hash map finds a node when an edge has no
//! pointer yet, which is how transpositions come to share a node.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Deref;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use super::node::GraphNode;
use crate::search::HashKey;
use crate::system::threads::lock;

/// The number of shards. Each has its own lock and evicts on its own, so no eviction stalls the search for long.
const SHARDS: usize = 256;
/// The bytes charged to a shard for each new node. The next eviction replaces these guesses with `GraphNode::bytes`.
const EXPECTED_BYTES: usize = 1000;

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

/// The slot of an edge's child, plus 1; or 0. The child may have been evicted, so its key is checked on each use.
#[derive(Default)]
pub struct ChildPointer(AtomicU32);

impl ChildPointer {
    pub fn clear(&self) {
        self.0.store(0, Relaxed);
    }

    pub fn set(&self, child: &NodeRef<'_>) {
        self.0.store(child.slot + 1, Relaxed);
    }
}

/// A node in use. Its read guard only pins it: eviction passes over a node that it cannot lock at once.
pub struct NodeRef<'a> {
    slot: u32,
    guard: RwLockReadGuard<'a, GraphNode>,
}

impl Deref for NodeRef<'_> {
    type Target = GraphNode;

    fn deref(&self) -> &GraphNode {
        &self.guard
    }
}

#[derive(Default)]
struct Shard {
    slots: HashMap<HashKey, u32, BuildHasherDefault<IdentityHasher>>,
    /// The slots of evicted nodes.
    vacant: Vec<u32>,
    bytes: usize,
}

pub struct Graph {
    nodes: boxcar::Vec<RwLock<GraphNode>>,
    shards: Vec<Mutex<Shard>>,
    /// The bytes that the nodes may take.
    budget: usize,
    search: u32,
}

impl Graph {
    pub fn new(budget: usize) -> Graph {
        Graph { nodes: boxcar::Vec::new(), shards: (0..SHARDS).map(|_| Mutex::default()).collect(), budget, search: 0 }
    }

    pub fn next_search(&mut self) {
        self.search = self.search.wrapping_add(1);
    }

    fn shard(&self, key: HashKey) -> MutexGuard<'_, Shard> {
        lock(&self.shards[key.0 as usize % SHARDS])
    }

    #[inline]
    fn pin(&self, slot: u32, key: HashKey) -> Option<NodeRef<'_>> {
        let guard = self.nodes.get(slot as usize)?.try_read().ok().filter(|node| node.key == key)?;
        if guard.last_search.load(Relaxed) != self.search {
            guard.last_search.store(self.search, Relaxed);
        }
        Some(NodeRef { slot, guard })
    }

    pub fn find(&self, key: HashKey) -> Option<NodeRef<'_>> {
        let shard = self.shard(key);
        self.pin(*shard.slots.get(&key)?, key)
    }

    /// As [`Graph::find`], but by `pointer` if that still leads to the node. Otherwise it mends the pointer.
    #[inline]
    pub fn follow(&self, pointer: &ChildPointer, key: HashKey) -> Option<NodeRef<'_>> {
        let pinned = pointer.0.load(Relaxed).checked_sub(1).and_then(|slot| self.pin(slot, key));
        pinned.or_else(|| self.find(key).inspect(|node| pointer.set(node)))
    }

    /// Adds `node` and returns it, or returns the node that another thread has added for its key meanwhile.
    pub fn add(&self, node: GraphNode) -> NodeRef<'_> {
        let (key, budget) = (node.key, self.budget / SHARDS);
        let mut shard = self.shard(key);
        shard.bytes += EXPECTED_BYTES;
        if shard.bytes > budget {
            self.evict(&mut shard, budget / 8 * 5);
        }
        let Shard { slots, vacant, .. } = &mut *shard;
        let slot = *slots.entry(key).or_insert_with(|| match vacant.pop() {
            Some(slot) => {
                *self.nodes[slot as usize].write().unwrap_or_else(PoisonError::into_inner) = node;
                slot
            }
            None => self.nodes.push(RwLock::new(node)) as u32,
        });
        self.pin(slot, key).expect("only the holder of its shard's lock writes to a slot")
    }

    /// Drops nodes that no thread is using until the rest fit in `max_bytes`. It keeps those with the highest
    /// `retention_weight`, divided by 8 for each search since their last use. A dropped node's estimate survives in the
    /// edges that lead to it.
    fn evict(&self, shard: &mut Shard, max_bytes: usize) {
        let measure = |(&key, &slot): (&HashKey, &u32)| {
            let mut node = self.nodes[slot as usize].try_write().ok()?;
            node.shrink();
            let age = self.search.wrapping_sub(*node.last_search.get_mut());
            let priority = (u64::from(node.retention_weight()) << 32) >> (3 * age.min(10));
            Some((std::cmp::Reverse(priority), key.1, key.0, slot, node.bytes()))
        };
        let mut idle: Vec<_> = shard.slots.iter().filter_map(measure).collect();
        idle.sort_unstable();
        shard.bytes = 0;
        for (_, second, first, slot, bytes) in idle {
            // The first stays however large it is, or a node with very many defences could never be proven.
            if shard.bytes > 0
                && shard.bytes + bytes > max_bytes
                && let Ok(mut node) = self.nodes[slot as usize].try_write()
            {
                *node = GraphNode::default();
                shard.slots.remove(&HashKey(first, second));
                shard.vacant.push(slot);
            } else {
                shard.bytes += bytes;
            }
        }
    }
}
