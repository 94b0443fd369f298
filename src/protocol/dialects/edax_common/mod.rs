//! What the dialects that stand in for Edax share: its options, its notation, its diagrams and its search table.

pub mod diagram;
pub mod notation;
pub mod settings;
pub mod table;
