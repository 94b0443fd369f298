//! Checks every back end that this CPU has, the portable one included, against scalar arithmetic.

use std::array::from_fn;

use super::*;

/// Random numbers, with many at the ends of their range.
fn random_i16s(random: &mut fastrand::Rng) -> [i16; 32] {
    from_fn(|_| [i16::MIN, i16::MAX, 0, -1].get(random.usize(..8)).copied().unwrap_or(random.i16(..)))
}

/// A random bitboard with anything from no bits to half of them set.
fn random_bitboard(random: &mut fastrand::Rng) -> u64 {
    (random.u64(..) >> random.u32(..64)).rotate_left(random.u32(..64))
}

/// Asserts that each lane of a vector equals a scalar expression of the lane's index.
macro_rules! assert_lanes {
    ($lanes:expr, $vector:expr, |$lane:pat_param| $expected:expr) => {{
        let mut found = [0; 32];
        $vector.store(&mut found);
        let expected: Vec<_> = (0..$lanes).map(|$lane| $expected).collect();
        assert_eq!(found[..$lanes], expected, "{} on {}", stringify!($vector), std::any::type_name::<V>());
    }};
}

fn check_i16s<V: I16s>(simd: V::Simd, random: &mut fastrand::Rng) {
    let (x, y) = (random_i16s(random), random_i16s(random));
    let (a, b) = (V::load_bytes(simd, x.map(i16::to_le_bytes).as_flattened()), V::load(simd, &y));
    assert_lanes!(V::LANES, V::repeat(simd, [x[0], x[1]]), |i| x[i % 2]);
    assert_lanes!(V::LANES, a.add(b), |i| x[i].wrapping_add(y[i]));
    assert_lanes!(V::LANES, a.sub(b), |i| x[i].wrapping_sub(y[i]));
    assert_lanes!(V::LANES, a.saturating_sub(b), |i| (x[i] as u16).saturating_sub(y[i] as u16) as i16);
    assert_lanes!(V::LANES, a.mul(b), |i| x[i].wrapping_mul(y[i]));
    assert_lanes!(V::LANES, a.min(b), |i| x[i].min(y[i]));
    assert_lanes!(V::LANES, a.max(b), |i| x[i].max(y[i]));
    assert_lanes!(V::LANES, a.shift_left(8), |i| x[i] << 8);
    assert_lanes!(V::LANES, a.shift_right(5), |i| (x[i] as u16 >> 5) as i16);
    let product = |i: usize| i32::from(x[i]) * i32::from(y[i]);
    let dots = from_fn(|i| product(2 * i).wrapping_add(product(2 * i + 1)));
    assert_lanes!(V::LANES / 2, a.dot_pairs(b), |i| dots[i]);
    check_i32s::<V::I32s>(simd, dots, from_fn(|_| random.i32(..)));
}

fn check_i32s<V: I32s>(simd: V::Simd, x: [i32; 16], y: [i32; 16]) {
    let (a, b) = (V::load(simd, &x), V::load(simd, &y));
    assert_lanes!(V::LANES, V::splat(simd, x[0]), |_| x[0]);
    assert_lanes!(V::LANES, a.add(b), |i| x[i].wrapping_add(y[i]));
    assert_lanes!(V::LANES, a.mul(b), |i| x[i].wrapping_mul(y[i]));
    assert_lanes!(V::LANES, a.min(b), |i| x[i].min(y[i]));
    assert_lanes!(V::LANES, a.max(b), |i| x[i].max(y[i]));
    assert_lanes!(V::LANES, a.shift_right(9), |i| x[i] >> 9);
    assert_eq!(a.reduce_add(), x[..V::LANES].iter().copied().fold(0, i32::wrapping_add));
    let four = [a, b, a.mul(b), a.max(b)];
    assert_eq!(V::reduce_add_each(four), four.map(V::reduce_add));
}

/// Checks the `U64s` operations. Only a [`U64x4`] has `load`, so the test vectors are made by shifting one word by a
/// different count in each lane.
fn check_u64s<V: U64s>(simd: V::Simd, random: &mut fastrand::Rng) {
    let [left, right, sparse] = from_fn(|_| random_bitboard(random));
    let bit: [u32; 8] = from_fn(|i| (0..64).filter(|bit| sparse >> bit & 1 != 0).nth(i).unwrap_or(64));
    let (x, y) = (bit.map(|bit| (!left).unbounded_shr(bit)), bit.map(|bit| right.unbounded_shl(bit + 9)));
    let indices = V::bit_indices(simd, sparse);
    let (a, b) = (V::splat(simd, !left).shr(indices), V::splat(simd, right).shl(indices.add(V::splat(simd, 9))));
    let mask = |holds: bool| if holds { u64::MAX } else { 0 };
    assert_lanes!(V::LANES, indices, |i| u64::from(bit[i]));
    assert_lanes!(V::LANES, a, |i| x[i]);
    assert_lanes!(V::LANES, b, |i| y[i]);
    assert_lanes!(V::LANES, a.and(b), |i| x[i] & y[i]);
    assert_lanes!(V::LANES, a.or(b), |i| x[i] | y[i]);
    assert_lanes!(V::LANES, a.xor(b), |i| x[i] ^ y[i]);
    assert_lanes!(V::LANES, a.not_and(b), |i| !x[i] & y[i]);
    assert_lanes!(V::LANES, a.add(b), |i| x[i].wrapping_add(y[i]));
    assert_lanes!(V::LANES, a.mul_low_32(b), |i| (x[i] & 0xffff_ffff) * (y[i] & 0xffff_ffff));
    assert_lanes!(V::LANES, a.equals(a), |_| u64::MAX);
    assert_lanes!(V::LANES, a.equals(b), |i| mask(x[i] == y[i]));
    assert_lanes!(V::LANES, a.greater_than(b), |i| mask(x[i] as i64 > y[i] as i64));
    assert_lanes!(V::LANES, a.count_ones(), |i| u64::from(x[i].count_ones()));
    assert_eq!(a.truncate_to_u16(), from_fn(|i| if i < V::LANES { x[i] as u16 } else { u16::MAX }));
    if let Some(zeros) = a.leading_zeros() {
        assert_lanes!(V::LANES, zeros, |i| u64::from(x[i].leading_zeros()));
    }
}

fn check_differing_lanes(simd: impl Simd, random: &mut fastrand::Rng) {
    let (one, mask): ([u16; 16], _) = (from_fn(|_| random.u16(..)), random.u16(..));
    let other = from_fn(|lane| one[lane] ^ (mask >> lane & 1) << random.u32(..16));
    assert_eq!(simd.differing_lanes(&one, &other), mask);
}

fn check_u64x4<V: U64x4>(simd: V::Simd, random: &mut fastrand::Rng) {
    check_u64s::<V>(simd, random);
    let x = from_fn(|_| random_bitboard(random));
    let (a, any) = (V::load(simd, &x), x[0] | x[1] | x[2] | x[3]);
    assert_lanes!(4, a, |i| x[i]);
    assert_lanes!(4, a.broadcast_or(), |_| any);
    assert_eq!((a.reduce_or(), a.is_zero(), a.xor(a).is_zero()), (any, any == 0, true));
    let rows: [[u64; 4]; 4] = from_fn(|_| from_fn(|_| random.u64(..)));
    for (lane, column) in V::transpose(rows.map(|row| V::load(simd, &row))).into_iter().enumerate() {
        assert_lanes!(4, column, |i| rows[i][lane]);
    }
}

#[test]
fn every_operation_gives_the_scalar_result() {
    fn check<S: Simd>(simd: S, random: &mut fastrand::Rng) {
        vectorised!(simd, || {
            check_differing_lanes(simd, random);
            check_i16s::<S::I16x16>(simd, random);
            check_i16s::<S::I16x32>(simd, random);
            check_u64x4::<S::U64x4>(simd, random);
            check_u64s::<S::U64s>(simd, random);
        });
    }
    for (cpu, seed) in CpuPath::available().flat_map(|cpu| (0..300).map(move |seed| (cpu, seed))) {
        with_simd!(cpu, |simd| check(simd, &mut fastrand::Rng::with_seed(seed)));
    }
}

#[test]
fn a_dense_layer_of_any_width_gives_the_plain_sums() {
    let random = &mut fastrand::Rng::with_seed(1);
    for (inputs, units) in [(16, 16), (48, 32), (MAX_WIDTH, 48)] {
        let mut layer = Dense::zeroed(inputs, units);
        (0..inputs * units).for_each(|index| layer.set_weight(index / units, index % units, random.i16(-99..99)));
        let values: Blocks = (0..inputs / BLOCK).map(|_| Block([(); BLOCK].map(|()| random.i16(..)))).collect();
        let term = |input: usize, unit| {
            i32::from(values[input / BLOCK].0[input % BLOCK]) * i32::from(layer.weight(input, unit))
        };
        for (cpu, unit) in CpuPath::available().flat_map(|cpu| (0..units).map(move |unit| (cpu, unit))) {
            let mut sums = [0; BLOCK];
            with_simd!(cpu, |simd| layer.apply(simd, &values, unit / BLOCK, &[[5; BLOCK]])[0].store(&mut sums));
            assert_eq!(sums[unit % BLOCK], 5 + (0..inputs).map(|input| term(input, unit)).sum::<i32>(), "{cpu}");
        }
    }
}

#[test]
fn an_aligned_list_and_its_copy_start_on_a_cache_line() {
    let list = Aligned::new(&[1_u8, 2], 9, 4);
    for list in [list.clone(), list] {
        assert_eq!((&list[..], list.as_ptr().addr() % 64), (&[1, 2, 9, 9][..], 0));
    }
}
