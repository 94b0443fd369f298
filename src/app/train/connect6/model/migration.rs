//! Reads a checkpoint of version 1, which holds the same network as a weights file of version 2.

use super::Model;
use super::layer::by_input;
use crate::app::train::fit::{FloatReader, Parameters};
use crate::base::datafile::DataError;
use crate::connect6::learning::upgrade;
use crate::connect6::learning::weights::Dimensions;
use crate::simd::BLOCK;

impl Model {
    /// Reads the parameters from a checkpoint of version 1. The optimiser's state that follows them is read and
    /// dropped, since its layout no longer matches the parameters'.
    pub(super) fn parameters_of_version_1(&self, next: FloatReader<'_>) -> Result<Parameters, DataError> {
        let (Dimensions { hidden: units, line, .. }, channels, mut count) = (self.dimensions, self.channels(), 0);
        let mut take = |length: usize| {
            count += length;
            (0..length).map(|_| next()).collect::<Result<Vec<_>, _>>()
        };
        // A version 1 layer holds its weights output by output, then two sets of biases.
        let layer = |old: Vec<f32>, inputs: usize| {
            let outputs = old.len() / (inputs + 2);
            by_input(inputs, outputs).chain(old.len() - outputs..old.len()).map(|place| old[place]).collect::<Vec<_>>()
        };
        let mut numbers = take(self.thresholds.end)?;
        numbers.extend(layer(take((channels + 2 * line + 2) * units)?, channels + 2 * line));
        numbers.extend(&take(units + BLOCK)?[..units + 2]);
        for (inputs, outputs) in [(units, channels + line), (channels, line), (channels, line)] {
            numbers.extend(layer(take((inputs + 2) * outputs)?, inputs));
        }
        numbers.extend(take(self.gates.len() + self.keys.len())?);
        let numbers = upgrade::from_version_2(self.dimensions, &numbers).expect("all of its numbers were read");
        let mut parameters = self.zeroed();
        self.stored().zip(numbers).for_each(|((place, _), number)| parameters.dense[place] = number);
        parameters.dense[self.families.clone()].copy_from_slice(&take(self.families.len())?);
        (0..2 * count + 1).try_for_each(|_| next().map(drop))?;
        Ok(parameters)
    }
}
