// The games of one board size, and the positions that they have left.
#pragma once

#include <cstdio>

#include "selfplay.h"

// A sample of a batch.
template <bool IS_WIDE>
struct Lesson {
    Inputs<IS_WIDE> inputs;
    float label;
    bool is_fitted, is_held_out;
};

template <int N>
void draw_lessons(Lesson<(N > 8)>* lessons, int count, Ring<N> ring, uint64_t first, uint32_t window, uint64_t seed) {
    each<2>(count, [=] DEVICE(int index) {
        Random random = {Random{seed + index}.next()};
        const Sample<N>* sample;
        int tries = 0;
        do sample = &ring.samples[(first + random.below(window)) % ring.capacity];
        while (sample->use == Sample<N>::UNFINISHED && ++tries < 8);
        // The four views share the turns of the board, which leaves its mirror image to be shown.
        bool is_mirrored = random.below(2);
        auto cells = [&](auto& rows) { return Cells<N>::of([&](int row) { return rows[is_mirrored ? N - 1 - row : row]; }); };
        Board<N> board = {cells(sample->own), cells(sample->other)};
        auto inputs = inputs_of(board, {board.moves(), board.swapped().moves()});
        lessons[index] = {inputs, sample->label, sample->use == Sample<N>::FITTED, sample->use == Sample<N>::HELD_OUT};
    });
}

template <bool IS_WIDE>
struct Arena {
    // Its part of the time, of a batch and of the memory.
    float share;
    int size;

    virtual ~Arena() = default;
    virtual void play(Network network, Play play, int steps) = 0;
    virtual uint64_t positions() const = 0;
    // From the later part of the positions so far.
    virtual void draw(Lesson<IS_WIDE>* lessons, int count, float recent, uint64_t seed) const = 0;
    // The first network's score, from 0 to 1.
    virtual float match(Network first, Network second, Play play, int games) const = 0;
    // Prints positions as `setboard` takes them, each after its label in discs.
    virtual void print() const = 0;
};

template <int N>
struct SizedArena : Arena<(N > 8)> {
    Buffer<Game<N>> games;
    Buffer<Sample<N>> samples;
    Buffer<unsigned long long> counter{1};
    uint64_t seed, count = 0;

    SizedArena(float share, int threads, size_t capacity, uint64_t seed) : games(threads), samples(capacity * share), seed(Random{seed + N}.next()) {
        this->share = share, this->size = N;
    }

    Ring<N> ring() const { return {samples.data, counter.data, uint32_t(samples.length)}; }
    uint64_t positions() const override { return count; }

    void play(Network network, Play play, int steps) override {
        play_games<N>(games.data, games.length, steps, network, network, play, ring(), nullptr, seed);
        count = counter.read()[0];
    }

    void draw(Lesson<(N > 8)>* lessons, int length, float recent, uint64_t seed) const override {
        uint32_t window = std::min<uint64_t>(samples.length, count * double(recent));
        draw_lessons<N>(lessons, length, ring(), count - window, window, seed);
    }

    float match(Network first, Network second, Play play, int length) const override {
        Buffer<Game<N>> games(length);
        Buffer<int> results(3);
        play_games<N>(games.data, length, INT32_MAX, first, second, play, {}, results.data, ~seed);
        auto counts = results.read();
        return (counts[2] + counts[1] / 2.0f) / length;
    }

    void print() const override {
        for (const Sample<N>& sample : samples.read()) {
            if (sample.use == Sample<N>::UNFINISHED) continue;
            printf("%.2f ", sample.label * N * N / 4);
            for (int cell = 0; cell < N * N; cell++) putchar("-XO"[(sample.own[cell / N] >> cell % N & 1) + 2 * (sample.other[cell / N] >> cell % N & 1)]);
            puts(" X");
        }
    }
};
