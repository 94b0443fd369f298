//! The extension module `flipsix._flipsix`. It converts values and errors, and has no rules or search of its own.
//!
//! A doc comment on an exported item is its Python docstring. The types are in `flipsix/_flipsix.pyi`.

// A Python signature with keyword arguments is a Rust function with many parameters.
#![allow(clippy::too_many_arguments)]

mod arguments;
mod array;
mod batch;
mod book;
mod engine;
mod errors;
mod explorer;
mod game;
mod interrupt;
mod labels;
mod opponent;
mod position;
mod program;
mod python_code;
mod queries;
mod record;
mod record_files;
mod results;

#[pyo3::pymodule]
mod _flipsix {
    #[pymodule_export]
    use crate::{
        batch::Batch,
        book::Book,
        engine::Engine,
        errors::IllegalMoveError,
        explorer::Explorer,
        game::Game,
        labels::{evaluate, policy, samples, score_moves, symmetries},
        opponent::Opponent,
        position::Position,
        program::run_program,
        record::Record,
        record_files::{RecordReader, read_records, save_records},
    };

    #[pymodule_export]
    #[allow(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
