//! The networks: built in, unpacked on first use, or loaded from a file in their place.

use std::sync::OnceLock;

use super::eval::Evaluator;
use super::eval::layout::{PatternLayout, SizeFamily};
use super::eval::network::Network;
use crate::base::datafile::Frame;
use crate::system::{BuiltIn, built_in};

/// The built-in network for each family of board sizes, in the order of [`SizeFamily::ALL`].
const NETWORKS: [BuiltIn; 4] = [
    built_in!("reversi", "4x4.weights"),
    built_in!("reversi", "6x6.weights"),
    built_in!("reversi", "8x8.weights"),
    built_in!("reversi", "wide.weights"),
];

/// The networks loaded from files. Where none is loaded, the built-in one is used, which is unpacked once for
/// the whole process.
#[derive(Default)]
pub struct Networks {
    networks: [Option<Network>; NETWORKS.len()],
}

impl Networks {
    pub fn set_network(&mut self, network: Network) {
        let slot = network.dimensions.family as usize;
        self.networks[slot] = Some(network);
    }

    pub fn network(&self, family: SizeFamily) -> &Network {
        static UNPACKED: [OnceLock<Network>; NETWORKS.len()] = [const { OnceLock::new() }; NETWORKS.len()];
        let slot = family as usize;
        let unpack = || Frame::built_in(&NETWORKS[slot].bytes(), Network::read);
        self.networks[slot].as_ref().unwrap_or_else(|| UNPACKED[slot].get_or_init(unpack))
    }

    pub fn evaluator(&self, size: usize) -> Evaluator<'_> {
        /// The pattern layout of each board size, indexed by `size / 2`.
        static LAYOUTS: [OnceLock<PatternLayout>; 11] = [const { OnceLock::new() }; 11];
        let layout = LAYOUTS[size / 2].get_or_init(|| PatternLayout::new(size));
        Evaluator::new(self.network(SizeFamily::of(size)), layout, size)
    }
}
