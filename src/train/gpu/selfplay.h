// Self-play, with a game for each thread, into a ring of labelled positions.
#pragma once

#include <type_traits>

#include "search.h"

// One disc of 8x8, in the network's unit.
constexpr float DISC = 1 / 16.0f;

template <int N>
struct Sample {
    using Row = std::conditional_t<N <= 8, uint8_t, std::conditional_t<N <= 16, uint16_t, uint32_t>>;
    enum Use : uint32_t { UNFINISHED, FITTED, HELD_OUT };
    Row own[N], other[N];
    float label;
    Use use;
};

template <int N>
struct Ring {
    Sample<N>* samples;
    unsigned long long* count;
    uint32_t capacity;
};

struct Play {
    Pruning pruning;
    // The depth is 2 more where tactics decide on a wide board, and reaches the end from `exact` empty cells on.
    int depth, exact;
    // The share of a label that comes from later in the game: TD(lambda).
    float foresight;
};

template <int N>
struct Game {
    struct Ply {
        float score;
        // Its sample's place in the ring, or -1.
        int place;
        int8_t side;
        bool strays;
    };

    Search<N> search;
    Random random;
    Ply plies[N * N];
    int length, side, opening_length;
    // A side that flips all it can for so many plies. Its moves count as sound, so that wipe-outs are seen.
    int glutton, glutton_length;
    // Mostly the side that is ahead goes astray, since the positions that matter are close.
    bool is_started, is_balanced, is_recorded;
    // The move that is played for variety has the best blurred evaluation.
    float opening_blur, blur, stray_score;
    int stray_cell;

    INLINE bool is_glutton() const { return side == glutton && length < glutton_length; }

    OUTLINE void start(const Play& play, bool is_match) {
        auto& root = search.nodes[0];
        root.board = Board<N>::start(), root.pending = root.board.moves();
        length = 0, side = random.below(2), is_started = true, is_balanced = random.below(4) > 0;
        opening_length = is_match ? N : 2 + random.below(min((N * N - 4) / 3, 3 * N));
        opening_blur = (is_match ? 8 : 4 << random.below(4)) * DISC * 8 / N;
        glutton = N > 8 && !is_match && random.below(10) == 0 ? 0 : -1, glutton_length = random.below(N * N / 2);
        begin_move(play, is_match);
    }

    INLINE void begin_move(const Play& play, bool is_match) {
        auto& root = search.nodes[0];
        int empties = N * N - 4 - length, own = root.board.own.count(), other = length + 4 - own;
        bool is_opening = length < opening_length;
        // The first plies recur so often, and the last are so easy, that a few of them are enough.
        is_recorded = !is_match && random.below(length < 5 ? 16 : is_opening || empties < 6 ? 3 : 1) == 0;
        bool is_sharp = N > 8 && (4 * empties <= N * N || (own <= N && 2 * own < other));
        int depth = empties <= play.exact ? empties : play.depth + 2 * is_sharp;
        root.begin(is_opening && !is_recorded ? 1 : min(depth, MAX_DEPTH), -INFINITY, INFINITY);
        blur = is_opening ? opening_blur : random.below(2) ? 10 * DISC * 8 / N : 100;
        stray_score = -INFINITY;
    }

    // Whether the search for a move is over.
    INLINE bool think(const Network& network, const Play& play) {
        auto step = search.step(network, play.pruning);
        if (step.is_at_root) {
            float score = is_glutton() ? step.flips + random.fraction() : step.score + blur * random.fraction();
            if (score > stray_score) stray_score = score, stray_cell = step.cell;
        }
        return step.is_finished;
    }

    // Whether the game goes on. If not, the root's board is that of `side`.
    OUTLINE bool move(const Play& play, const Ring<N>* ring) {
        auto& root = search.nodes[0];
        int odds = !is_balanced ? 4 * N : root.best > 5 * DISC ? 3 * N / 8 : 8 * N;
        bool is_free = length < opening_length || (ring && random.below(odds) == 0);
        int cell = is_free || is_glutton() ? stray_cell : root.best_cell, place = -1;
        if (is_recorded) {
            place = add_to(ring->count, 1ull) % ring->capacity;
            Sample<N>& sample = ring->samples[place];
            sample.use = Sample<N>::UNFINISHED;
            UNROLL for (int row = 0; row < N; row++) sample.own[row] = root.board.own.rows[row], sample.other[row] = root.board.other.rows[row];
        }
        plies[length] = {root.best, place, int8_t(side), cell != root.best_cell && !is_glutton()};
        length++;
        bool goes_on = Search<N>::enter(root, root.board, cell);
        side ^= root.sign < 0;
        if (goes_on) begin_move(play, !ring);
        return goes_on;
    }

    OUTLINE void label(const Play& play, const Ring<N>& ring) {
        auto use = random.below(64) ? Sample<N>::FITTED : Sample<N>::HELD_OUT;
        // For side 0: the next position's label, and how far that is above its own score.
        float later = search.nodes[0].board.final_score() * (1 - 2 * side), surprise = 0;
        for (int index = length - 1; index >= 0; index--) {
            Ply ply = plies[index];
            float sign = 1 - 2 * ply.side, own = sign * ply.score;
            // One move changes a wide board little, so the surprises after it still tell.
            surprise = play.foresight * (!ply.strays ? later - own : N > 8 ? surprise : 0);
            later = own + surprise;
            if (ply.place >= 0) ring.samples[ply.place].label = clamp(sign * later, -4, 4), ring.samples[ply.place].use = use;
        }
    }
};

// Gives every game so many steps. With a ring, the first network plays itself. Without, the two play one game in each
// thread, and `results` counts the first one's losses, draws and wins.
template <int N>
void play_games(Game<N>* games, int count, int steps, Network first, Network second, Play play, Ring<N> ring, int* results, uint64_t seed) {
    each<(N > 12 ? 2 : 3)>(count, [=] DEVICE(int index) {
        Game<N>& game = games[index];
        bool is_match = !ring.samples;
        if (!game.is_started) game.random = {Random{seed + index}.next()}, game.start(play, is_match);
        ROLLED for (int step = 0; step < steps && game.length >= 0; step++) {
            if (!game.think(game.side ? second : first, play) || game.move(play, is_match ? nullptr : &ring)) continue;
            if (is_match) {
                float score = game.search.nodes[0].board.final_score() * (1 - 2 * game.side);
                add_to(results + (score > 0) + (score >= 0), 1);
                game.length = -1;
            } else {
                game.label(play, ring);
                game.start(play, false);
            }
        }
    });
}
