// The rules, on a word for each row. Every loop has a fixed length, so that a board stays in registers.
#pragma once

#include "device.h"

template <int N>
struct alignas(16) Cells {
    static constexpr uint32_t WHOLE = (1u << N) - 1;
    uint32_t rows[N];

    template <class Row>
    static INLINE Cells of(Row row) {
        Cells cells;
        UNROLL for (int index = 0; index < N; index++) cells.rows[index] = row(index);
        return cells;
    }

    // A cell's number is 32 times its row, plus its column.
    static INLINE Cells single(int cell) {
        return of([&](int row) { return uint32_t(row == cell / 32) << cell % 32; });
    }

    // Those that are at most `reach` cells in from the edge.
    static INLINE Cells rim(int reach) {
        uint32_t sides = WHOLE ^ (WHOLE >> (2 * reach + 2) << (reach + 1));
        return of([&](int row) { return row <= reach || row >= N - 1 - reach ? WHOLE : sides; });
    }

    // Clockwise from the top left.
    static INLINE Cells quadrant(int view) {
        uint32_t columns = WHOLE >> N / 2 << (view == 1 || view == 2 ? N / 2 : 0);
        return of([&](int row) { return (row < N / 2) == (view < 2) ? columns : 0; });
    }

    INLINE Cells operator&(const Cells& other) const {
        return of([&](int row) { return rows[row] & other.rows[row]; });
    }

    INLINE Cells operator|(const Cells& other) const {
        return of([&](int row) { return rows[row] | other.rows[row]; });
    }

    INLINE Cells operator~() const {
        return of([&](int row) { return rows[row] ^ WHOLE; });
    }

    INLINE int count() const {
        int count = 0;
        UNROLL for (int row = 0; row < N; row++) count += ones(rows[row]);
        return count;
    }

    INLINE bool is_none() const {
        uint32_t any = 0;
        UNROLL for (int row = 0; row < N; row++) any |= rows[row];
        return any == 0;
    }

    INLINE int first() const {
        uint32_t bits = 0, start = 0;
        UNROLL for (int row = N - 1; row >= 0; row--) {
            if (rows[row]) bits = rows[row], start = 32 * row;
        }
        return start + lowest(bits);
    }

    // Whether it has the cell that lies so far from a view's corner.
    INLINE uint32_t has(int view, int column, int row) const {
        int columns[] = {column, N - 1 - row, N - 1 - column, row}, down[] = {row, column, N - 1 - row, N - 1 - column};
        return rows[down[view]] >> columns[view] & 1;
    }

    INLINE Cells neighbours() const {
        auto spread = [&](int row) { return row < 0 || row >= N ? 0 : rows[row] | rows[row] << 1 | rows[row] >> 1; };
        return of([&](int row) { return (rows[row] << 1 | rows[row] >> 1 | spread(row - 1) | spread(row + 1)) & WHOLE; });
    }
};

INLINE uint32_t slide(uint32_t bits, int across) { return across > 0 ? bits << 1 : across < 0 ? bits >> 1 : bits; }

template <int N>
struct Board {
    Cells<N> own, other;

    static INLINE Board start() {
        constexpr int LOW = N / 2 - 1, HIGH = N / 2;
        auto at = [](int column, int row) { return Cells<N>::single(32 * row + column); };
        return {at(HIGH, LOW) | at(LOW, HIGH), at(LOW, LOW) | at(HIGH, HIGH)};
    }

    INLINE Board swapped() const { return {other, own}; }
    INLINE Cells<N> empty() const { return ~(own | other); }

    INLINE Cells<N> moves() const {
        // A carry runs through the discs next to one of ours, and lands beyond them.
        auto beyond = [](uint32_t from, uint32_t run) { return (from << 1 & run) + run; };
        Cells<N> ends = Cells<N>::of([&](int row) {
            uint32_t from = own.rows[row], run = other.rows[row];
            return beyond(from, run) | reversed(beyond(reversed(from), reversed(run)));
        });
        UNROLL for (int way = 0; way < 6; way++) {
            uint32_t after_own = 0, after_run = 0;
            UNROLL for (int step = 0; step < N; step++) {
                int row = way < 3 ? step : N - 1 - step;
                ends.rows[row] |= after_run;
                after_run = slide((after_own | after_run) & other.rows[row], way % 3 - 1);
                after_own = slide(own.rows[row], way % 3 - 1);
            }
        }
        return ends & empty();
    }

    // The board for the opponent.
    INLINE Board after(int cell) const {
        Cells<N> disc = Cells<N>::single(cell);
        auto closed = [](uint32_t from, uint32_t run, uint32_t anchors) {
            uint32_t sum = (from << 1) + run;
            return sum & anchors ? run & ~sum : 0;
        };
        uint32_t from = 1u << cell % 32, run = 0, anchors = 0;
        UNROLL for (int row = 0; row < N; row++) {
            if (row == cell / 32) run = other.rows[row], anchors = own.rows[row];
        }
        uint32_t level = from | closed(from, run, anchors) | reversed(closed(reversed(from), reversed(run), reversed(anchors)));
        Cells<N> taken = Cells<N>::of([&](int row) { return row == cell / 32 ? level : 0; });
        UNROLL for (int way = 0; way < 6; way++) {
            Cells<N> line;
            uint32_t next = 0, anchor = 0;
            UNROLL for (int step = 0; step < N; step++) {
                int row = way < 3 ? step : N - 1 - step;
                anchor |= next & own.rows[row];
                line.rows[row] = next & other.rows[row];
                next = slide(line.rows[row] | disc.rows[row], way % 3 - 1);
            }
            if (anchor) taken = taken | line;
        }
        return {other & ~taken, own | taken};
    }

    // In the network's unit, which is a quarter of the board.
    INLINE float final_score() const {
        int lead = own.count() - other.count();
        return (lead + ((lead > 0) - (lead < 0)) * empty().count()) * 4.0f / (N * N);
    }
};
