//! Sorts a node's moves without comparing branches, of which an insertion sort mispredicts about one for each move.

use arrayvec::ArrayVec;

use super::searcher::ScoredMove;

/// The keys that are compared at once.
const LANES: usize = 16;
/// A board has fewer than 2 to this power cells, and so moves.
const INDEX_BITS: u32 = 9;
/// A score is clamped to ± this, so that it fits a key beside the index.
const MAX_SCORE: i32 = i32::MAX >> INDEX_BITS;

/// Sorts `moves[first..]` by falling ordering score, and keeps the order of equals. Each move's place is the number of
/// moves with a higher key.
#[inline(always)]
pub fn sort_moves<Bits: Copy>(moves: &mut Vec<ScoredMove<Bits>>, first: usize) {
    let key = |index: usize, found: &ScoredMove<Bits>| {
        (found.ordering_score.clamp(-MAX_SCORE, MAX_SCORE) << INDEX_BITS) - index as i32
    };
    let (end, mut keys) = (moves.len(), ArrayVec::<[i32; LANES], { (1 << INDEX_BITS) / LANES }>::new());
    for _ in (first..end).step_by(LANES) {
        keys.push([i32::MIN; LANES]);
    }
    for index in 0..end - first {
        let found = moves[first + index];
        keys.as_flattened_mut()[index] = key(index, &found);
        moves.push(found);
    }
    let (sorted, copies) = moves[first..].split_at_mut(end - first);
    for (found, &key) in copies.iter().zip(keys.as_flattened()) {
        let mut place = 0;
        for others in &keys {
            let mut higher = 0_u16;
            for (lane, &other) in others.iter().enumerate() {
                higher |= u16::from(other > key) << lane;
            }
            place += higher.count_ones() as usize;
            // This stops the compiler from vectorising across the groups of keys.
            std::hint::black_box(());
        }
        sorted[place] = *found;
    }
    moves.truncate(end);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_sorts_as_a_stable_sort_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in (0..40).chain([400]) {
            let scored = |cell| ScoredMove::new(cell, 0, random.i32(-9..9));
            let mut moves: Vec<ScoredMove<u64>> = (0..count + 3).map(scored).collect();
            let mut expected = moves.clone();
            expected[3..].sort_by_key(|found| -found.ordering_score);
            sort_moves(&mut moves, 3);
            assert!(moves.iter().map(|found| found.cell).eq(expected.iter().map(|found| found.cell)), "{count}");
        }
    }
}
