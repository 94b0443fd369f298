//! The networks and books: built in, unpacked on first use, or loaded from a file in their place.

use std::sync::OnceLock;

use super::book::{Book, BookIndex};
use super::eval::Evaluator;
use super::eval::layout::{PatternLayout, SizeFamily};
use super::eval::network::Network;
use crate::base::datafile::{DataError, Frame};
use crate::system::{BuiltIn, built_in, memory};

/// The built-in network for each family of board sizes, in the order of [`SizeFamily::ALL`].
const NETWORKS: [BuiltIn; 4] = [
    built_in!("reversi", "4x4.weights"),
    built_in!("reversi", "6x6.weights"),
    built_in!("reversi", "8x8.weights"),
    built_in!("reversi", "wide.weights"),
];
/// The built-in books, each with its board size. 4×4 needs none, as it is solved at once.
const BOOKS: [(usize, BuiltIn); 2] = [(6, built_in!("reversi", "6x6.book")), (8, built_in!("reversi", "8x8.book"))];
const BOOK_SLOTS: usize = Book::MAX_SIZE / 2 + 1;

/// The networks and books loaded from files. Where none is loaded, the built-in one is used, which is unpacked once for
/// the whole process.
#[derive(Default)]
pub struct NetworksAndBooks {
    networks: [Option<Network>; NETWORKS.len()],
    /// The pattern layout of each board size, built on first use. It and `books` are indexed by `size / 2`.
    layouts: [OnceLock<PatternLayout>; 11],
    books: [Option<BookIndex>; BOOK_SLOTS],
}

impl NetworksAndBooks {
    pub fn load(&mut self, frame: Frame) -> Result<(), DataError> {
        if frame.is(Book::FORMAT) {
            self.set_book(BookIndex::read(frame)?)?;
        } else {
            self.set_network(Network::read(frame)?);
        }
        Ok(())
    }

    pub fn set_book(&mut self, book: BookIndex) -> Result<(), DataError> {
        let slot = book.size / 2;
        self.books[slot] = Some(memory::with_room_to_spare(book)?);
        Ok(())
    }

    pub fn has_loaded_book(&self, size: usize) -> bool {
        self.books.get(size / 2).is_some_and(Option::is_some)
    }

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
        Evaluator::new(
            self.network(SizeFamily::of(size)),
            self.layouts[size / 2].get_or_init(|| PatternLayout::new(size)),
            size,
        )
    }

    pub fn book(&self, size: usize) -> Option<&BookIndex> {
        static UNPACKED: [OnceLock<Option<BookIndex>>; BOOK_SLOTS] = [const { OnceLock::new() }; BOOK_SLOTS];
        let unpack = || Some(Frame::built_in(&BOOKS.iter().find(|book| book.0 == size)?.1.bytes(), BookIndex::read));
        self.books.get(size / 2)?.as_ref().or_else(|| UNPACKED[size / 2].get_or_init(unpack).as_ref())
    }
}
