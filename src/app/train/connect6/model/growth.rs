//! Grows a network without changing its scores: new units have random input weights, and zero weights into the old
//! units.

use std::ops::Range;

use super::Model;
use crate::app::train::fit::Parameters;

/// Copies each row of `old` to the start of the same row of `new`, whose rows may be longer.
fn widen(new: &mut [f32], old: &[f32], (new_length, old_length): (usize, usize)) {
    if old_length > 0 {
        let rows = new.chunks_mut(new_length).zip(old.chunks(old_length));
        rows.for_each(|(new, old)| new[..old_length].copy_from_slice(old));
    }
}

impl Model {
    /// Copies the quantised weights `numbers` of the `small` model over `parameters`, which must come from
    /// `Model::random`: the new units keep those random weights.
    pub fn grown(&self, small: &Model, numbers: impl Iterator<Item = i16>, mut parameters: Parameters) -> Parameters {
        let (old, new) = (&small.dequantise(numbers).dense[..], &mut parameters.dense[..]);
        let (channels, line) = ((self.channels(), small.channels()), (self.dimensions.line, small.dimensions.line));
        let mut copy = |range: fn(&Model) -> &Range<usize>, lengths| {
            widen(&mut new[range(self).clone()], &old[range(small).clone()], lengths);
        };
        copy(|model| &model.patterns, channels);
        copy(|model| &model.thresholds, channels);
        copy(|model| &model.families, channels);
        copy(|model| &model.gates, channels);
        copy(|model| &model.keys, line);

        let (value, units) = (&mut new[self.value.clone()], small.dimensions.hidden);
        value.fill(0.0);
        value[..units].copy_from_slice(&old[small.value.clone()][..units]);
        value[self.dimensions.hidden] = old[small.value.start + units];

        // The first hidden layer's inputs and the policy layer's outputs both hold a cell's channels and then groups of
        // line units. This maps such an index in the small network to the index in the large one.
        let new_index = |place: usize| match place.checked_sub(channels.1) {
            Some(unit) => channels.0 + unit / line.1 * line.0 + unit % line.1,
            None => place,
        };
        let same = |place| place;
        new[self.policy.shared.clone()].fill(0.0);
        self.hidden.inherit(new, (&small.hidden, old), new_index, same);
        self.second.inherit(new, (&small.second, old), same, same);
        self.policy.inherit(new, (&small.policy, old), same, new_index);
        for (layer, small) in self.lines.iter().zip(&small.lines) {
            layer.inherit(new, (small, old), same, same);
        }
        parameters
    }
}
