//! Random choices that are the same on every platform for a given seed. fastrand's own `choice` and `shuffle` give
//! different results where a `usize` has 32 bits, as in WebAssembly.

use fastrand::Rng;

pub fn choice<I: IntoIterator<IntoIter: ExactSizeIterator>>(random: &mut Rng, items: I) -> Option<I::Item> {
    let mut items = items.into_iter();
    let count = items.len() as u64;
    if count == 0 { None } else { items.nth(random.u64(..count) as usize) }
}

pub fn shuffle<T>(random: &mut Rng, items: &mut [T]) {
    for last in 1..items.len() {
        items.swap(last, random.u64(..=last as u64) as usize);
    }
}
