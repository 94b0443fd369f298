// The network as the searches use it: rows of bytes as in the engine, and heads in floating point.
#pragma once

#include "inputs.h"

constexpr int MAX_HIDDEN = 32, ROW_BIAS = 128, MAX_FACTOR = 255, PRODUCT_SHIFT = 5;

// A head is a matrix. It has a line for each input, one for the biases, and one for the units' weights in the output.
// It has a column for each hidden unit, then one for the output, then three that fill up a `float4`.
struct Dimensions {
    bool is_wide, has_products, has_move_maps;
    int width, hidden, gain;

    ANYWHERE int rows() const { return is_wide ? WIDE_ROWS : SMALL_MAP_ROW + has_move_maps * MOVE_MAPS * 256; }
    ANYWHERE int sums() const { return has_products ? 2 * width : width; }
    ANYWHERE int heads() const { return is_wide ? 6 * HEADS : HEADS; }
    ANYWHERE int inputs() const { return width + is_wide * TOTALS; }
    ANYWHERE int columns() const { return hidden + 4; }
    ANYWHERE int head_length() const { return (inputs() + 2) * columns(); }
    // What the number 1 is in a row.
    ANYWHERE float unit() const { return 64.0f * gain; }
    // How many rows of `Inputs::views` count.
    ANYWHERE int view_rows() const { return PATTERNS + (is_wide ? 14 : 1 + has_move_maps * MOVE_MAPS); }
};

// The factors of a product are neighbours in a row.
struct Weights {
    Dimensions dimensions;
    std::vector<uint8_t> rows;
    std::vector<float> heads;
    std::vector<uint8_t> sigmas;
};

struct Network {
    Dimensions dimensions;
    const uint8_t* rows;
    const float* heads;

    // The sums of 32 bytes of some rows: of their words, and of their odd bytes alone.
    struct Sums {
        uint32_t words[8], odd[8];

        INLINE void add(const uint8_t* bytes) {
            uint4 low = reinterpret_cast<const uint4*>(bytes)[0], high = reinterpret_cast<const uint4*>(bytes)[1];
            uint32_t row[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
            UNROLL for (int word = 0; word < 8; word++) words[word] += row[word], odd[word] += odd_bytes(row[word]);
        }

        INLINE int of(int byte) const {
            uint32_t two = byte % 2 ? odd[byte / 4] : words[byte / 4] - (odd[byte / 4] << 8);
            return byte % 4 < 2 ? two & 0xffff : two >> 16;
        }
    };

    template <bool IS_WIDE>
    INLINE float score(const Inputs<IS_WIDE>& inputs) const {
        const Dimensions shape = dimensions;
        auto line = reinterpret_cast<const float4*>(heads + inputs.head * shape.head_length());
        float4 units[MAX_HIDDEN / 4] = {};
        float output = 0;
        auto feed = [&](float input) {
            UNROLL for (int four = 0; four < MAX_HIDDEN / 4; four++) {
                if (four < 4 || shape.hidden > 16) units[four] = units[four] + line[four] * input;
            }
            output += line[shape.hidden / 4].x * input;
            line += shape.columns() / 4;
        };
        int stride = shape.sums(), bias = ROW_BIAS * (inputs.SHARED_ROWS + shape.view_rows());
        ROLLED for (const uint8_t* bytes = rows; bytes < rows + stride; bytes += 32) {
            Sums shared = {};
            UNROLL for (int row = 0; row < inputs.SHARED_ROWS; row++) shared.add(bytes + inputs.shared[row] * stride);
            float channels[32] = {};
            ROLLED for (int view = 0; view < VIEWS; view++) {
                Sums sums = shared;
                UNROLL for (int row = 0; row < inputs.VIEW_ROWS; row++) {
                    if (IS_WIDE || row <= PATTERNS || shape.has_move_maps) sums.add(bytes + inputs.views[view][row] * stride);
                }
                auto positive = [&](int byte) { return max(sums.of(byte) - bias, 0); };
                if (shape.has_products) {
                    UNROLL for (int pair = 0; pair < 16; pair++) {
                        channels[pair] += min(positive(2 * pair), MAX_FACTOR) * min(positive(2 * pair + 1), MAX_FACTOR) >> PRODUCT_SHIFT;
                    }
                } else {
                    UNROLL for (int byte = 0; byte < 32; byte++) channels[byte] += positive(byte);
                }
            }
            UNROLL for (int channel = 0; channel < 32; channel++) {
                if (channel < 16 || !shape.has_products) feed(channels[channel] * (1 / shape.unit()));
            }
        }
        if constexpr (IS_WIDE) {
            UNROLL for (int total = 0; total < TOTALS; total++) feed(inputs.totals[total]);
        }
        feed(1);
        UNROLL for (int four = 0; four < MAX_HIDDEN / 4; four++) {
            if (four < 4 || shape.hidden > 16) output += dot(clamp(units[four], 0, INFINITY), line[four]);
        }
        // Never a wipe-out, which only the rules can show.
        return clamp(output, -3.99f, 3.99f);
    }
};

// Owns what a `Network` points to.
struct Resident {
    Dimensions dimensions;
    Buffer<uint8_t> rows;
    Buffer<float> heads;

    explicit Resident(const Weights& weights) : dimensions(weights.dimensions), rows(weights.rows), heads(weights.heads) {}
    Network network() const { return {dimensions, rows.data, heads.data}; }
};
