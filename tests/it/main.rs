//! The integration tests, in one binary to save link time.

mod batch;
mod common;
mod conform;
mod connect6;
mod dialects;
mod endurance;
mod engines;
mod explorer;
mod files;
mod framing;
mod hosts;
mod inputs;
mod manual;
mod matches;
mod memory;
mod model;
mod omissions;
mod overwriting;
mod protocol_md;
mod replays;
mod review;
mod study;
mod terminal;
mod thinking;
mod tournaments;
mod training;
