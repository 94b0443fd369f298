//! The integration tests, in one binary to save link time.

mod batch;
mod common;
mod conform;
mod connect6;
mod dialects;
mod endurance;
mod engines;
mod files;
mod framing;
mod manual;
mod matches;
mod model;
mod protocol_md;
mod replays;
mod review;
mod terminal;
mod thinking;
mod training;
