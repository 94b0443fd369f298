//! Edax, Botzone and the other hosts.
