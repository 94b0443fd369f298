//! Tournaments, and random conformance games.
