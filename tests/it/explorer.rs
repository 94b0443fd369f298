//! The explorer, reports on a player, and batch analysis.
