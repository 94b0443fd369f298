//! Rows of an embedding table, looked up without a bounds check for each.

use std::ops::Range;

use super::prefetch;

/// `COUNT` rows of a table whose rows have `BYTES` bytes. Their indices are clamped and scaled all at once, in vectors,
/// which halves the instructions that a row costs.
pub struct SelectedRows<'a, const BYTES: usize, const COUNT: usize> {
    table: &'a [[u8; BYTES]],
    /// Where each row starts, in bytes.
    offsets: [u32; COUNT],
}

impl<'a, const BYTES: usize, const COUNT: usize> SelectedRows<'a, BYTES, COUNT> {
    /// An index past the end of `table` selects its last row. The table must have a row, and under 4 GiB.
    #[inline(always)]
    pub fn new(table: &'a [[u8; BYTES]], indices: &[u32; COUNT]) -> Self {
        assert!((1..=u32::MAX as usize / BYTES).contains(&table.len()));
        let (last, mut offsets) = (table.len() as u32 - 1, *indices);
        for offset in &mut offsets {
            *offset = (*offset).min(last) * BYTES as u32;
        }
        SelectedRows { table, offsets }
    }

    #[inline(always)]
    pub fn get(&self, places: Range<usize>) -> impl Iterator<Item = &'a [u8; BYTES]> {
        // SAFETY: `new` made each offset that of a row of `table`.
        self.offsets[places].iter().map(|&offset| unsafe { &*self.table.as_ptr().byte_add(offset as usize) })
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        self.get(0..COUNT).for_each(prefetch);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_index_reaches_outside_the_table() {
        let rows = SelectedRows::new(&[[1, 2], [3, 4], [5, 6]], &[1, 0, 3, u32::MAX]);
        assert_eq!(rows.get(0..4).copied().collect::<Vec<_>>(), [[3, 4], [1, 2], [5, 6], [5, 6]]);
    }
}
