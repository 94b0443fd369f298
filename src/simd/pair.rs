//! Two vectors as one of twice the length, for a back end whose registers are shorter.

use super::traits::{I16s, I32s};

#[derive(Clone, Copy)]
pub struct Pair<V>(V, V);

macro_rules! on_both_halves {
    ($($name:ident),*; $($shift:ident),*) => {
        $(#[inline(always)]
        fn $name(self, other: Self) -> Self {
            Pair(self.0.$name(other.0), self.1.$name(other.1))
        })*
        $(#[inline(always)]
        fn $shift(self, bits: u32) -> Self {
            Pair(self.0.$shift(bits), self.1.$shift(bits))
        })*
    };
}

impl<V: I16s> I16s for Pair<V> {
    type Simd = V::Simd;
    type I32s = Pair<V::I32s>;
    const LANES: usize = 2 * V::LANES;

    on_both_halves!(add, sub, saturating_sub, mul, min, max; shift_left, shift_right);

    #[inline(always)]
    fn load(simd: V::Simd, values: &[i16]) -> Self {
        let (low, high) = values[..Self::LANES].split_at(V::LANES);
        Pair(V::load(simd, low), V::load(simd, high))
    }

    #[inline(always)]
    fn load_bytes(simd: V::Simd, bytes: &[u8]) -> Self {
        let (low, high) = bytes[..2 * Self::LANES].split_at(2 * V::LANES);
        Pair(V::load_bytes(simd, low), V::load_bytes(simd, high))
    }

    #[inline(always)]
    fn repeat(simd: V::Simd, two: [i16; 2]) -> Self {
        Pair(V::repeat(simd, two), V::repeat(simd, two))
    }

    #[inline(always)]
    fn store(self, values: &mut [i16]) {
        self.0.store(values);
        self.1.store(&mut values[V::LANES..]);
    }

    #[inline(always)]
    fn dot_pairs(self, other: Self) -> Self::I32s {
        Pair(self.0.dot_pairs(other.0), self.1.dot_pairs(other.1))
    }
}

impl<V: I32s> I32s for Pair<V> {
    type Simd = V::Simd;
    const LANES: usize = 2 * V::LANES;

    on_both_halves!(add, mul, min, max; shift_right);

    #[inline(always)]
    fn load(simd: V::Simd, values: &[i32]) -> Self {
        Pair(V::load(simd, values), V::load(simd, &values[V::LANES..]))
    }

    #[inline(always)]
    fn splat(simd: V::Simd, value: i32) -> Self {
        Pair(V::splat(simd, value), V::splat(simd, value))
    }

    #[inline(always)]
    fn store(self, values: &mut [i32]) {
        self.0.store(values);
        self.1.store(&mut values[V::LANES..]);
    }

    #[inline(always)]
    fn reduce_add(self) -> i32 {
        self.0.add(self.1).reduce_add()
    }

    #[inline(always)]
    fn reduce_add_each([a, b, c, d]: [Self; 4]) -> [i32; 4] {
        V::reduce_add_each([a.0.add(a.1), b.0.add(b.1), c.0.add(c.1), d.0.add(d.1)])
    }
}
