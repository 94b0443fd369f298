//! Reads a fuzzer's openings and results.

use std::path::Path;

use super::openings::Openings;
use super::report::Report;
use super::results::{Journal, Results};
use crate::game::Game;

pub fn read_openings(path: &Path, start: &Game) {
    if let Ok(openings) = Openings::read(path, start, 1) {
        assert_eq!(openings.for_pair(0).outcome(), None);
    }
}

/// A file that gives a report can be resumed, and that changes no game.
pub fn read_results(path: &Path) {
    let read = || Results::merge(&[path.to_owned()]);
    let Ok(results) = read() else { return };
    let report = Report::new(&results, "0,10".parse().ok());
    std::hint::black_box((report.to_string(), report.to_json()));
    Journal::open(path, &mut Results::new(results.setup.clone())).unwrap();
    assert_eq!(read().unwrap().games, results.games);
}
