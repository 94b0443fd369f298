//! [`Network::forward`] in AVX2, with the same result.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::census::TOTALS;
use super::inputs::Inputs;
use super::layout::VIEWS;
use super::network::{HIDDEN, HIDDEN_ONE, Head, Network, ROW_BIAS, Row, WIDTH};
use crate::reversi::board::Avx2;

#[inline(always)]
pub fn forward(_proof: Avx2, network: &Network, inputs: &Inputs) -> i32 {
    // SAFETY: `_proof` shows that the CPU has AVX2.
    unsafe { output(&network.heads[inputs.head], pooled(&network.rows, inputs), inputs.totals()) }
}

/// Loads the `index`th 32 bytes of `values`.
#[inline(always)]
unsafe fn load<T>(values: &[T], index: usize) -> __m256i {
    let length = 32 / size_of::<T>();
    // SAFETY: the slice is 32 bytes long, and the caller has AVX2.
    unsafe { _mm256_loadu_si256(values[index * length..][..length].as_ptr().cast()) }
}

/// Adds rows to the sums of their 16-bit words and of their high bytes. The sums of the low bytes
/// follow from these two, which is cheaper than widening every row.
#[inline(always)]
unsafe fn add_rows([mut words, mut high]: [__m256i; 2], rows: &[Row], selected: &[u32]) -> [__m256i; 2] {
    for &row in selected {
        // SAFETY: the caller has AVX2.
        unsafe {
            let row = load(&rows[row as usize].0, 0);
            (words, high) = (_mm256_add_epi16(words, row), _mm256_add_epi16(high, _mm256_srli_epi16(row, 8)));
        }
    }
    [words, high]
}

#[inline(always)]
unsafe fn pooled(rows: &[Row], inputs: &Inputs) -> [__m256i; 2] {
    // SAFETY: the caller has AVX2.
    unsafe {
        let zero = _mm256_setzero_si256();
        let shared = add_rows([zero; 2], rows, inputs.shared());
        let mut pooled = [zero; 2];
        for view in 0..VIEWS {
            let [patterns, counts] = inputs.view(view);
            let [words, high] = add_rows(add_rows(shared, rows, patterns), rows, counts);
            let low = _mm256_sub_epi16(words, _mm256_slli_epi16(high, 8));
            // Taking off the bias with saturation also drops the negative sums.
            let bias = _mm256_set1_epi16(ROW_BIAS * (inputs.shared().len() + patterns.len() + counts.len()) as i16);
            pooled[0] = _mm256_add_epi16(pooled[0], _mm256_subs_epu16(low, bias));
            pooled[1] = _mm256_add_epi16(pooled[1], _mm256_subs_epu16(high, bias));
        }
        pooled
    }
}

/// Adds inputs, two at a time, to the hidden units' sums.
#[inline(always)]
unsafe fn add_pairs<const N: usize>(
    [mut low, mut high]: [__m256i; 2],
    pairs: &[i32; N],
    weights: &[[[i16; 2]; HIDDEN]; N],
) -> [__m256i; 2] {
    for (&pair, weights) in std::hint::black_box(pairs).iter().zip(weights) {
        // SAFETY: the caller has AVX2.
        unsafe {
            let pair = _mm256_set1_epi32(pair);
            low = _mm256_add_epi32(low, _mm256_madd_epi16(pair, load(weights, 0)));
            high = _mm256_add_epi32(high, _mm256_madd_epi16(pair, load(weights, 1)));
        }
    }
    [low, high]
}

#[inline(always)]
unsafe fn output(head: &Head, pooled: [__m256i; 2], totals: Option<&[i16; TOTALS]>) -> i32 {
    const SHIFT: i32 = HIDDEN_ONE.ilog2() as i32;
    // SAFETY: the caller has AVX2, and any bits are valid integers.
    unsafe {
        let pairs: [i32; WIDTH / 2] = std::mem::transmute(pooled);
        let biases = [load(&head.hidden_bias, 0), load(&head.hidden_bias, 1)];
        let [mut low, mut high] = add_pairs(biases, &pairs, &head.hidden);
        let mut sums = _mm256_setzero_si256();
        if let Some(totals) = totals {
            let pairs: [i32; TOTALS / 2] = std::mem::transmute(*totals);
            [low, high] = add_pairs([low, high], &pairs, &head.totals.hidden);
            sums = _mm256_madd_epi16(load(totals, 0), load(&head.totals.direct, 0));
        }
        let packed = _mm256_packs_epi32(_mm256_srai_epi32(low, SHIFT), _mm256_srai_epi32(high, SHIFT));
        let hidden = _mm256_max_epi16(_mm256_permute4x64_epi64(packed, 0b11_01_10_00), _mm256_setzero_si256());
        sums = _mm256_add_epi32(sums, _mm256_madd_epi16(hidden, load(&head.from_hidden, 0)));
        for (half, values) in pooled.into_iter().enumerate() {
            sums = _mm256_add_epi32(sums, _mm256_madd_epi16(values, load(&head.direct, half)));
        }
        let four = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
        let two = _mm_add_epi32(four, _mm_unpackhi_epi64(four, four));
        head.bias.wrapping_add(_mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32(two, 1))))
    }
}
