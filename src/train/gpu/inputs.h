// The rows that a position selects: those of `src/reversi/eval`, which gives the reasons.
#pragma once

#include "board.h"

constexpr int VIEWS = 4, PATTERNS = 12, MOVE_MAPS = 4, TOTALS = 16, HEADS = 12;
constexpr int OWN_FRONTIER_ROW = 2048, OTHER_FRONTIER_ROW = 2112, LEAD_ROW = 2176, MOBILITY_ROW = 2432;
constexpr int PHASE_ROW = 3456, PATTERN_ROW = 3712;
constexpr int SMALL_MAP_ROW = PATTERN_ROW + 59049 + 2 * 19683 + 7 * 6561 + 2187 + 729;
constexpr int OWN_ANCHORED_ROW = PATTERN_ROW + 19683 + 6 * 6561 + 3 * 2187 + 2 * 729;
constexpr int OTHER_ANCHORED_ROW = OWN_ANCHORED_ROW + 32, EDGE_DISCS_ROW = OTHER_ANCHORED_ROW + 32;
constexpr int SECOND_RING_ROW = EDGE_DISCS_ROW + 1024, EDGE_MOVES_ROW = SECOND_RING_ROW + 1024;
constexpr int DISCS_ROW = EDGE_MOVES_ROW + 1024, CORNER_MOVES_ROW = DISCS_ROW + 1024, EDGE_ROW = CORNER_MOVES_ROW + 1024;
constexpr int OUTLINE_ROW = EDGE_ROW + 8 * 1296, WIDE_ROWS = OUTLINE_ROW + 8 * 8 * 16 * 6;

template <bool IS_WIDE>
struct Inputs {
    // A small board's view ends with its move maps.
    static constexpr int VIEW_ROWS = PATTERNS + (IS_WIDE ? 14 : 1 + MOVE_MAPS), SHARED_ROWS = IS_WIDE ? 3 : 2;
    int views[VIEWS][VIEW_ROWS], shared[SHARED_ROWS], head;
    float totals[IS_WIDE ? TOTALS : 1];
};

// Reads a view's patterns one after the other.
template <int N>
struct Patterns {
    const Board<N>& board;
    int view, *rows, first_row = PATTERN_ROW, number = 0, place = 1;

    INLINE Patterns& line(int column, int row, int across, int down, int length) {
        UNROLL for (int step = 0; step < length; step++, column += across, row += down, place *= 3) {
            number += place * (board.own.has(view, column, row) + 2 * board.other.has(view, column, row));
        }
        return *this;
    }

    INLINE Patterns& block(int column, int row, int width, int height) {
        UNROLL for (int step = 0; step < height; step++) line(column, row + step, 1, 0, width);
        return *this;
    }

    INLINE Patterns& across_corner(int length) { return line(0, length - 1, 1, -1, length); }

    INLINE Patterns& end() {
        *rows++ = first_row + number;
        first_row += place, number = 0, place = 1;
        return *this;
    }

    INLINE void read() {
        if constexpr (N == 8) {
            block(0, 0, 8, 1).block(1, 1, 1, 1).block(6, 1, 1, 1).end().block(0, 0, 3, 3).end();
            block(0, 0, 4, 2).end().block(0, 0, 2, 4).end().block(0, 1, 8, 1).end().block(0, 2, 8, 1).end();
            block(0, 3, 8, 1).end().line(0, 0, 1, 1, 8).end().across_corner(7).end().across_corner(6).end();
            across_corner(5).across_corner(4).end().block(2, 0, 4, 2).end();
        } else {
            block(0, 0, 3, 3).end().block(0, 0, 4, 2).end().block(0, 0, 2, 4).end().block(0, 0, 8, 1).end();
            block(0, 0, 1, 8).end().block(0, 1, 7, 1).end().block(1, 0, 1, 7).end().line(0, 0, 1, 1, 7).end();
            block(N / 2 - 4, 0, 8, 1).end().block(N / 2 - 4, 1, 8, 1).end().block(4, 0, 3, 2).end().block(0, 4, 2, 3).end();
        }
    }
};

// A count for the mover, and the same for the opponent.
struct Pair {
    int own, other;

    INLINE int lead() const { return own - other; }
    static INLINE int coarse(int count) { return count < 8 ? count : count < 32 ? 4 + count / 2 : min(12 + count / 4, 31); }
    INLINE int table() const { return 32 * coarse(own) + coarse(other); }
};

template <int N>
INLINE Pair within(const Board<N>& sides, const Cells<N>& cells) {
    return {(sides.own & cells).count(), (sides.other & cells).count()};
}

// By quadrant, and last their sum.
struct Counts {
    Pair of[VIEWS + 1] = {};

    template <int N>
    INLINE Counts(const Board<N>& sides, const Cells<N>& cells) {
        UNROLL for (int view = 0; view < VIEWS; view++) {
            of[view] = within(sides, cells & Cells<N>::quadrant(view));
            of[VIEWS].own += of[view].own, of[VIEWS].other += of[view].other;
        }
    }
};

template <int N>
INLINE int can_play(const Board<N>& moves, int view, int column, int row) {
    return moves.own.has(view, column, row) << 1 | moves.other.has(view, column, row);
}

template <int N>
INLINE Cells<N> anchored(const Cells<N>& discs) {
    Cells<N> held = {};
    UNROLL for (int way = 0; way < 2; way++) {
        uint32_t left = ~0u, right = ~0u;
        UNROLL for (int step = 0; step < N; step++) {
            int row = way ? step : N - 1 - step;
            uint32_t bits = discs.rows[row], mirrored = reversed(bits << (32 - N));
            left &= bits & ~(bits + 1), right &= mirrored & ~(mirrored + 1);
            held.rows[row] |= left | reversed(right) >> (32 - N);
        }
    }
    return held;
}

struct EdgeRows {
    int sequence, outline;
};

// An edge, from the corner that is its lowest bit.
OUTLINE inline EdgeRows read_edge(uint32_t own, uint32_t other, int size) {
    uint32_t ends = (own ^ own >> 1) | (other ^ other >> 1) | 1u << (size - 1);
    auto side_at = [&](int place) { return own >> place & 1 ? 0 : other >> place & 1 ? 1 : -1; };
    auto corner_kind = [](int side, int length) { return side >= 0 ? side : 1 + min(length, 6); };
    int count = ones(ends), start = lowest(ends) + 1, before = side_at(0), first = corner_kind(before, start);
    int last = corner_kind(side_at(size - 1), lowest(reversed(ends << (33 - size)) | 1u << (size - 1)) + 1);
    int sequence = first, stake = 0;
    UNROLL for (int run = 1; run <= 4; run++) {
        ends &= ends - 1;
        int end = lowest(ends) + 1, length = end - start, side = side_at(start);
        int kind = side < 0 ? 1 + min(length, 4 - length % 2) : before < 0 ? 1 + side + 2 * (length == 1) : 1;
        if (run == 1 && ends && side >= 0) stake = 8 * side + length * 8 / size;
        sequence = 6 * sequence + (ends ? kind : 0), start = end, before = side;
    }
    return {EDGE_ROW + sequence, OUTLINE_ROW + ((first * 8 + last) * 16 + stake) * 6 + min(count, 6) - 1};
}

template <int N>
INLINE void add_census(Inputs<true>& inputs, const Board<N>& board, const Board<N>& moves, const Counts& mobility) {
    using Set = Cells<N>;
    constexpr int AREA = N * N, QUARTER = AREA / 4;
    Set empty = board.empty(), frontier = empty.neighbours(), all = ~Set{}, edge = Set::rim(0), ring = Set::rim(1) & ~edge;
    Counts discs(board, all), on_frontier(board, frontier), on_ring(board, frontier & ring), on_edge(board, edge);
    Counts held(Board<N>{anchored(board.own), anchored(board.other)}, all), edge_moves(moves, edge);
    UNROLL for (int view = 0; view < VIEWS; view++) {
        int* rows = inputs.views[view] + PATTERNS;
        auto share = [](int count) { return Pair::coarse((count * 76 + QUARTER - 1) / QUARTER); };
        auto at = [&](int column, int row) { return can_play(moves, view, column, row); };
        rows[1] = OWN_FRONTIER_ROW + min(on_frontier.of[view].own, 63);
        rows[2] = OTHER_FRONTIER_ROW + min(on_frontier.of[view].other, 63);
        rows[3] = LEAD_ROW + 32 + discs.of[view].lead() * 32 / QUARTER;
        rows[4] = OWN_ANCHORED_ROW + share(held.of[view].own);
        rows[5] = OTHER_ANCHORED_ROW + share(held.of[view].other);
        rows[6] = EDGE_DISCS_ROW + on_edge.of[view].table();
        rows[7] = SECOND_RING_ROW + on_ring.of[view].table();
        rows[8] = EDGE_MOVES_ROW + edge_moves.of[view].table();
        rows[9] = CORNER_MOVES_ROW + (at(1, 1) << 8 | at(1, 0) << 6 | at(2, 0) << 4 | at(0, 1) << 2 | at(0, 2));
        uint32_t own = 0, other = 0;
        UNROLL for (int place = 0; place < N; place++) {
            own |= board.own.has(view, place, 0) << place, other |= board.other.has(view, place, 0) << place;
        }
        EdgeRows ahead = read_edge(own, other, N), back = read_edge(reversed(own) >> (32 - N), reversed(other) >> (32 - N), N);
        int* next = inputs.views[(view + 1) % VIEWS] + PATTERNS;
        rows[10] = ahead.sequence, rows[11] = ahead.outline, next[12] = back.sequence, next[13] = back.outline;
    }
    Pair total = mobility.of[VIEWS];
    int empties = AREA - discs.of[VIEWS].own - discs.of[VIEWS].other, all_moves = total.own + total.other;
    inputs.shared[0] = MOBILITY_ROW + total.table();
    inputs.shared[1] = PHASE_ROW + ((N - 10) / 2 * 16 + empties * 16 / (AREA + 1)) * 2 + empties % 2;
    inputs.shared[2] = DISCS_ROW + discs.of[VIEWS].table();
    Board<N> prospects = {board.other.neighbours() & empty, board.own.neighbours() & empty};
    Set sheltered = ~(empty & ~(prospects.own | prospects.other)).neighbours();
    constexpr uint32_t BESIDE = 2 | 1u << (N - 2);
    Set risky = ring | Set::of([](int row) { return row == 0 || row == N - 1 ? BESIDE : row == 1 || row == N - 2 ? Set::WHOLE : 0; });
    int totals[] = {
        16 * total.lead(),
        4096 / (total.other + 4) - 4096 / (total.own + 4),
        512 * total.lead() / (all_moves + 2),
        8 * (all_moves - 3 * N),
        16 * (moves.own & moves.other).count(),
        20 * within(moves, ~risky).lead(),
        24 * within(moves, sheltered).lead(),
        32 * edge_moves.of[VIEWS].lead(),
        12 * within(prospects, all).lead(),
        24 * within(prospects, sheltered).lead(),
        3 * discs.of[VIEWS].lead(),
        8 * on_frontier.of[VIEWS].lead(),
        16 * on_ring.of[VIEWS].lead(),
        12 * on_edge.of[VIEWS].lead(),
        512 * held.of[VIEWS].lead() / AREA,
        512 * empties / AREA - 256,
    };
    UNROLL for (int index = 0; index < TOTALS; index++) inputs.totals[index] = totals[index] / 256.0f;
}

INLINE void add_move_maps(int* rows, int view, const Board<8>& moves) {
    UNROLL for (int side = 0; side < 2; side++) {
        int maps[2] = {}, bits[2] = {};
        UNROLL for (int cell = 0; cell < 16; cell++) {
            int map = cell / 4 * (cell % 4) > 1;
            maps[map] |= (side ? moves.other : moves.own).has(view, cell % 4, cell / 4) << bits[map]++;
        }
        UNROLL for (int map = 0; map < 2; map++) rows[2 * side + map] = SMALL_MAP_ROW + 256 * (2 * side + map) + maps[map];
    }
}

// `moves` are those of both sides.
template <int N>
INLINE Inputs<(N > 8)> inputs_of(const Board<N>& board, const Board<N>& moves) {
    Inputs<(N > 8)> inputs;
    Cells<N> empty = board.empty();
    Counts mobility(moves, ~Cells<N>{});
    int empties = 0;
    UNROLL for (int view = 0; view < VIEWS; view++) {
        Patterns<N>{board, view, inputs.views[view]}.read();
        int gaps = (empty & Cells<N>::quadrant(view)).count();
        auto [own, other] = mobility.of[view];
        inputs.views[view][PATTERNS] = min(own, 15) << 7 | min(other, 15) << 3 | can_play(moves, view, 0, 0) << 1 | gaps % 2;
        empties += gaps;
    }
    inputs.head = empties * 6 / (N * N + 1) * 2 + empties % 2;
    if constexpr (N > 8) {
        add_census(inputs, board, moves, mobility);
        inputs.head += (N - 10) / 2 * HEADS;
    } else {
        UNROLL for (int view = 0; view < VIEWS; view++) add_move_maps(inputs.views[view] + PATTERNS + 1, view, moves);
        inputs.shared[0] = MOBILITY_ROW + 32 * min(mobility.of[VIEWS].own, 31) + min(mobility.of[VIEWS].other, 31);
        inputs.shared[1] = PHASE_ROW + empties;
    }
    return inputs;
}
