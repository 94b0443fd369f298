//! What people paste, and the files that must survive.
