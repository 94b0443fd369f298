//! Migrates the parameters of an old weights file to the next version's layout, without changing the network's outputs.

use super::dimensions::Dimensions;
use super::layer_bucket::{LAYER_BUCKETS, LayerBucket};
use super::pattern::PATTERNS;
use crate::simd::BLOCK;

/// Converts version 1 to version 2, or returns `None` if `old` is too short. In version 1 a pattern had 16 channels for
/// its owner and 16 for the other side, whoever was to move, and both halves shared their thresholds.
pub fn from_version_1(mut old: &[i16]) -> Option<Vec<i16>> {
    let mut numbers = Vec::new();
    for _ in 0..PATTERNS {
        let (owner, other) = old.split_off(..2 * BLOCK)?.split_at(BLOCK);
        numbers.extend([owner, other, other, owner].concat());
    }
    numbers.extend(old.split_off(..BLOCK)?.repeat(2));
    numbers.extend(old);
    Some(numbers)
}

/// Converts version 2 to version 3, or returns `None` if `old` is too short. In version 2 a layer had no buckets: one
/// set of weights, then biases for a turn's last stone, then biases for its first. There was no max pooling of the
/// lines and no second hidden layer, so their weights become zeros.
pub fn from_version_2<T: Copy + Default>(dimensions: Dimensions, mut old: &[T]) -> Option<Vec<T>> {
    let (Dimensions { hidden: units, line, .. }, channels) = (dimensions, dimensions.channels());
    let stack = |old: &mut &[T], inputs: usize, added: usize, outputs: usize| {
        let (weights, biases) = (old.split_off(..inputs * outputs)?, old.split_off(..2 * outputs)?);
        let zeros = vec![T::default(); added * outputs];
        let layer = |bucket: LayerBucket| [weights, &zeros, &biases[(bucket.stones() - 1) * outputs..][..outputs]];
        Some(LayerBucket::all().flat_map(|bucket| layer(bucket).concat()).collect::<Vec<_>>())
    };
    let mut numbers = old.split_off(..(2 * PATTERNS + 1) * channels)?.to_vec();
    numbers.extend(stack(&mut old, channels + 2 * line, 2 * line, units)?);
    numbers.extend(vec![T::default(); LAYER_BUCKETS * (units + 1) * units]);
    numbers.extend(old.split_off(..units)?);
    // Of the two value biases, only the one for the start of a turn was ever used.
    numbers.push(old.split_off(..2)?[1]);
    for (inputs, outputs) in [(units, channels + line), (channels, line), (channels, line)] {
        numbers.extend(stack(&mut old, inputs, 0, outputs)?);
    }
    numbers.extend(old);
    Some(numbers)
}
