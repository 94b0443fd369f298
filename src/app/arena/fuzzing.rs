//! Fuzz targets for opening files, results files and engine replies.

use std::path::Path;

use super::openings::Openings;
pub use super::player::read_reply;
use super::report;
use super::results::MatchResults;
use super::results_file::ResultsFile;
use crate::game::Game;
use crate::record::{Hint, Reader};

pub fn read_openings(path: &Path, start: &Game) {
    for plies in [None, Some(3)] {
        if let Ok(openings) = Openings::read(path, start, plies, 1, &mut Vec::new()) {
            let game = openings.for_round(0);
            assert_eq!((game.kind(), game.size(), game.outcome()), (start.kind(), start.size(), None));
        }
    }
}

/// Checks that the report on any results file has no control characters, and that resuming changes none of its games.
pub fn read_results(path: &Path) {
    Reader::open(path, Hint::default()).unwrap().for_each(drop);
    let read = || MatchResults::merge(path, &[]);
    let Ok(results) = read() else { return };
    let sprt = "0,10".parse().ok().filter(|_| results.pairings.is_match());
    for as_json in [false, true] {
        let text = report::render(&results, sprt, as_json).unwrap();
        assert!(!text.contains(|letter: char| letter.is_control() && letter != '\n'));
    }
    if ResultsFile::open(path, false, &mut MatchResults::new(results.setup.clone())).is_ok() {
        assert_eq!(read().unwrap().games, results.games);
    }
}
