//! Holds every back end that this CPU has against the portable one.

use super::*;

/// Random numbers, with many at the ends of their range.
fn words(random: &mut fastrand::Rng) -> [i16; 32] {
    std::array::from_fn(|_| [i16::MIN, i16::MAX, 0, -1].get(random.usize(..8)).copied().unwrap_or(random.i16(..)))
}

fn integers<V: I16s>(simd: V::Simd, left: &[i16], right: &[i16]) -> (Vec<[i16; 32]>, Vec<[i32; 16]>, i32) {
    let bytes: Vec<u8> = left.iter().flat_map(|word| word.to_le_bytes()).collect();
    let (a, b) = (V::load_bytes(simd, &bytes), V::load(simd, right));
    let short =
        [a.add(b), a.sub(b), a.saturating_sub(b), a.mul(b), a.min(b), a.max(b), a.shift_left(8), a.shift_right(5)];
    let (c, d) = (a.dot_pairs(b), b.dot_pairs(V::repeat(simd, [left[0], left[1]])));
    let counting = V::I32s::load(simd, &std::array::from_fn::<_, 16, _>(|lane| lane as i32));
    let long = [c.add(d), c.mul(d), c.min(d), c.max(V::I32s::splat(simd, 7)), c.shift_right(9), counting];
    let (mut shorts, mut longs) = (vec![[0; 32]; short.len()], vec![[0; 16]; long.len()]);
    short.iter().zip(&mut shorts).for_each(|(vector, lanes)| vector.store(lanes));
    long.iter().zip(&mut longs).for_each(|(vector, lanes)| vector.store(lanes));
    (shorts, longs, c.total())
}

/// The words are spread over the lanes by shifts, since only a [`U64x4`] can be loaded.
fn bitboards<V: U64s>(simd: V::Simd, [left, right, steps, sparse]: [u64; 4]) -> Vec<[u64; 4]> {
    let (numbers, steps) = (V::bit_numbers(simd, sparse), V::bit_numbers(simd, steps).add(V::splat(simd, steps % 20)));
    let (a, b) = (V::splat(simd, left).down(numbers), V::splat(simd, right).up(steps));
    let logic = [numbers, a.and(b), a.or(b), a.xor(b), a.not_and(b), a.add(b), a.mul_halves(b), a.count_ones()];
    let lanes = |vector: V| {
        let mut words = [0; 8];
        vector.store(&mut words);
        assert_eq!(
            vector.narrowed(),
            std::array::from_fn(|lane| if lane < V::LANES { words[lane] as u16 } else { !0 })
        );
        [words[0], words[1], words[2], words[3]]
    };
    let mut results: Vec<_> = logic
        .into_iter()
        .chain([a.up(steps), a.down(steps), a.equals(a), a.equals(b), a.exceeds(b)])
        .map(lanes)
        .collect();
    results.push(a.leading_zeros().map_or(lanes(a).map(|word| word.leading_zeros().into()), lanes));
    results
}

fn unions<V: U64x4>(simd: V::Simd, words: [u64; 4]) -> (u64, [u64; 4], [bool; 2]) {
    let (vector, mut spread) = (V::load(simd, &words), [0; 4]);
    vector.spread_union().store(&mut spread);
    (vector.union(), spread, [vector.is_zero(), vector.xor(vector).is_zero()])
}

fn everything<S: Simd>(simd: S, seed: u64) -> impl PartialEq + std::fmt::Debug + use<S> {
    let random = &mut fastrand::Rng::with_seed(seed);
    let (left, right) = (words(random), words(random));
    let mut boards = [(); 4].map(|()| (random.u64(..) >> random.u32(..64)).rotate_left(random.u32(..64)));
    boards[0] = !boards[0];
    vectorised!(simd, || {
        let vectors = [integers::<S::I16x16>(simd, &left, &right), integers::<S::I16x32>(simd, &left, &right)];
        let words = [bitboards::<S::U64x4>(simd, boards), bitboards::<S::U64s>(simd, boards)];
        (vectors, words, unions::<S::U64x4>(simd, boards))
    })
}

#[test]
fn every_operation_gives_the_portable_result() {
    for (cpu, seed) in CpuPath::available().flat_map(|cpu| (0..300).map(move |seed| (cpu, seed))) {
        let found = with_simd!(cpu, |simd| format!("{:?}", everything(simd, seed)));
        assert_eq!(found, format!("{:?}", everything(Portable, seed)), "{cpu}");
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
            with_simd!(cpu, |simd| layer.apply(simd, &values, unit / BLOCK, &[5; BLOCK]).store(&mut sums));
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
