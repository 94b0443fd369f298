#![no_main]

use flipsix::protocol::Dialect;

libfuzzer_sys::fuzz_target!(|input: &[u8]| flipsix::fuzzing::dialect_script(Dialect::Edax, input));
