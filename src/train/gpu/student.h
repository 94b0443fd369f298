// A network that is learning, in floating point.
#pragma once

#include <numeric>

#include "arena.h"
#include "file.h"

struct Pace {
    float row_rate, head_rate, decay;
    // So many weights of each row are rounded for good. The others make up for that as they go on.
    int frozen;
    // What the mean squares would be by now if every slope were 1.
    float maturity;
};

struct Loss {
    float squares, count;

    float error() const { return count > 0 ? sqrtf(squares / count) / DISC : 0; }
    void add(Loss other) { squares += other.squares, count += other.count; }
};

// The memory of a student, for its kernels.
struct Tensors {
    Dimensions shape;
    float4 *rows, *row_slopes, *heads, *head_slopes;
    float *row_squares, *row_paces, *head_means, *head_squares;
    // For each sample: its views' clipped sums, the head's inputs, and its columns' sums and slopes.
    float4 *sums, *columns, *column_slopes;
    float* inputs;
    // For each head: how much its errors count, and its fitted and held-out losses.
    float* emphasis;
    Loss* losses;
};

template <bool IS_WIDE>
void forward(Tensors t, const Lesson<IS_WIDE>* lessons, int count) {
    const Dimensions shape = t.shape;
    int fours = shape.sums() / 4, columns = shape.columns() / 4, lines = shape.inputs() + 2;
    each(count * fours, [=] DEVICE(int index) {
        int sample = index / fours, four = index % fours;
        const auto& selected = lessons[sample].inputs;
        float4 shared = {}, channels = {};
        UNROLL for (int row = 0; row < selected.SHARED_ROWS; row++) shared = shared + t.rows[selected.shared[row] * fours + four];
        float unit = shape.unit(), factor = unit * unit / (1 << PRODUCT_SHIFT);
        for (int view = 0; view < VIEWS; view++) {
            float4 sums = shared;
            UNROLL for (int row = 0; row < selected.VIEW_ROWS; row++) {
                if (row < shape.view_rows()) sums = sums + t.rows[selected.views[view][row] * fours + four];
            }
            t.sums[index * VIEWS + view] = sums = clamp(sums, 0, shape.has_products ? MAX_FACTOR / unit : INFINITY);
            // The engine rounds a product down.
            if (shape.has_products) sums = {floorf(sums.x * sums.y * factor) / unit, floorf(sums.z * sums.w * factor) / unit};
            channels = channels + sums;
        }
        float *inputs = t.inputs + sample * lines, *own = inputs + four * (shape.has_products ? 2 : 4);
        own[0] = channels.x, own[1] = channels.y;
        if (!shape.has_products) own[2] = channels.z, own[3] = channels.w;
        for (int total = four; IS_WIDE && total < TOTALS; total += fours) inputs[shape.width + total] = selected.totals[total];
        if (four == 0) inputs[shape.inputs()] = 1;
    });
    each(count * columns, [=] DEVICE(int index) {
        int sample = index / columns;
        const float4* weights = t.heads + lessons[sample].inputs.head * lines * columns + index % columns;
        float4 sum = {};
        for (int line = 0; line < lines - 1; line++) sum = sum + weights[line * columns] * t.inputs[sample * lines + line];
        t.columns[index] = sum;
    });
}

template <bool IS_WIDE>
void backward(Tensors t, const Lesson<IS_WIDE>* lessons, int count) {
    const Dimensions shape = t.shape;
    int fours = shape.sums() / 4, columns = shape.columns() / 4, lines = shape.inputs() + 2;
    each(count, [=] DEVICE(int sample) {
        const auto& lesson = lessons[sample];
        int head = lesson.inputs.head;
        const float4 *sums = t.columns + sample * columns, *weights = t.heads + ((head + 1) * lines - 1) * columns;
        float output = sums[columns - 1].x;
        for (int four = 0; four < columns - 1; four++) output += dot(clamp(sums[four], 0, INFINITY), weights[four]);
        float error = output - lesson.label;
        if (lesson.is_held_out || (lesson.is_fitted && sample % 16 == 0)) {
            Loss& loss = t.losses[2 * head + lesson.is_held_out];
            add_to(&loss.squares, error * error), add_to(&loss.count, 1.0f);
        }
        // The wildest labels are the least reliable, and a game that is as good as decided matters less.
        float pull = lesson.is_fitted * clamp(error * t.emphasis[head], -1, 1) / (1 + output * output / 2);
        float4* slopes = t.column_slopes + sample * columns;
        for (int four = 0; four < columns - 1; four++) {
            float4 sum = sums[four], slope = weights[four] * pull;
            slopes[four] = {slope.x * (sum.x > 0), slope.y * (sum.y > 0), slope.z * (sum.z > 0), slope.w * (sum.w > 0)};
        }
        slopes[columns - 1] = {pull};
    });
    each(count * lines * columns, [=] DEVICE(int index) {
        int sample = index / (lines * columns), place = index % (lines * columns), line = place / columns, four = place % columns;
        const float4* slopes = t.column_slopes + sample * columns;
        float4 slope = line < lines - 1 ? slopes[four] * t.inputs[sample * lines + line]
                                        : clamp(t.columns[sample * columns + four], 0, INFINITY) * slopes[columns - 1].x;
        if (dot(slope, slope) > 0) add_to(t.head_slopes + lessons[sample].inputs.head * lines * columns + place, slope);
    });
    each(count * fours, [=] DEVICE(int index) {
        int sample = index / fours, four = index % fours, channels = shape.has_products ? 2 : 4;
        if (!lessons[sample].is_fitted) return;
        const auto& selected = lessons[sample].inputs;
        const float4* weights = t.heads + (selected.head * lines + four * channels) * columns;
        float pulls[4] = {};
        for (int column = 0; column < columns; column++) {
            float4 slope = t.column_slopes[sample * columns + column];
            UNROLL for (int channel = 0; channel < 4; channel++) {
                if (channel < channels) pulls[channel] += dot(slope, weights[channel * columns + column]);
            }
        }
        float4 shared = {};
        float factor = shape.unit() / (1 << PRODUCT_SHIFT), most = shape.has_products ? MAX_FACTOR / shape.unit() : INFINITY;
        auto passed = [&](float sum, float slope) { return sum > 0 && sum < most ? slope : 0; };
        for (int view = 0; view < VIEWS; view++) {
            float4 sums = t.sums[index * VIEWS + view], slope = {pulls[0], pulls[1], pulls[2], pulls[3]};
            if (shape.has_products) slope = float4{pulls[0] * sums.y, pulls[0] * sums.x, pulls[1] * sums.w, pulls[1] * sums.z} * factor;
            slope = {passed(sums.x, slope.x), passed(sums.y, slope.y), passed(sums.z, slope.z), passed(sums.w, slope.w)};
            if (dot(slope, slope) == 0) continue;
            shared = shared + slope;
            UNROLL for (int row = 0; row < selected.VIEW_ROWS; row++) {
                if (row < shape.view_rows()) add_to(t.row_slopes + selected.views[view][row] * fours + four, slope);
            }
        }
        UNROLL for (int row = 0; row < selected.SHARED_ROWS; row++) add_to(t.row_slopes + selected.shared[row] * fours + four, shared);
    });
}

constexpr float MOMENTUM = 0.9f, MEMORY = 0.998f;

// AdamW. The rows have no momentum, and four weights share a mean square.
inline void descend(Tensors t, Pace pace) {
    const Dimensions shape = t.shape;
    int fours = shape.sums() / 4;
    each(shape.rows() * fours, [=] DEVICE(int index) {
        float4 slope = t.row_slopes[index], weights = t.rows[index];
        float square = dot(slope, slope) / 4, unit = shape.unit(), factor = t.row_paces[index / fours];
        if (square > 0) t.row_slopes[index] = {};
        t.row_squares[index] = square = MEMORY * t.row_squares[index] + (1 - MEMORY) * square;
        if (factor == 0) {
            weights = {};
        } else if (index % fours * 4 < pace.frozen) {
            weights = float4{rintf(weights.x * unit), rintf(weights.y * unit), rintf(weights.z * unit), rintf(weights.w * unit)} * (1 / unit);
        } else {
            // A rare row's few slopes move it little.
            float rate = pace.row_rate * factor;
            weights = weights * (1 - rate * pace.decay) + slope * (-rate / (sqrtf(square / pace.maturity) + 0.03f));
        }
        t.rows[index] = clamp(weights, -127 / unit, 127 / unit);
    });
    each(shape.heads() * shape.head_length(), [=] DEVICE(int index) {
        float &weight = (&t.heads->x)[index], &slope = (&t.head_slopes->x)[index];
        float mean = t.head_means[index] = MOMENTUM * t.head_means[index] + (1 - MOMENTUM) * slope;
        float square = t.head_squares[index] = MEMORY * t.head_squares[index] + (1 - MEMORY) * slope * slope;
        weight = clamp(weight - pace.head_rate * (mean / (sqrtf(square / pace.maturity) + 1e-3f) + pace.decay * weight), -30, 30);
        slope = 0;
    });
}

// Moves a running average of the weights by `share` towards them, and gives it to the searches.
inline void publish(Tensors t, float* average, uint8_t* rows, float* heads, float share) {
    const Dimensions shape = t.shape;
    each(shape.rows() * shape.sums(), [=] DEVICE(int index) {
        average[index] += share * ((&t.rows->x)[index] - average[index]);
        rows[index] = ROW_BIAS + int(rintf(average[index] * shape.unit()));
    });
    each(shape.heads() * shape.head_length(), [=] DEVICE(int index) { heads[index] += share * ((&t.heads->x)[index] - heads[index]); });
}

// Only the rows of counts are random, since a rare pattern would never lose its noise.
inline Weights random_weights(Dimensions shape, const Bytes& sigmas, Random random) {
    Weights weights = {shape, Bytes(shape.rows() * shape.sums(), ROW_BIAS), {}, sigmas};
    auto noise = [&](float range) { return range * (2 * random.fraction() - 1); };
    for (int index = 0; index < PATTERN_ROW * shape.sums(); index++) {
        // A product learns nothing while its factors are zero.
        bool is_lifted = shape.has_products && index >= PHASE_ROW * shape.sums();
        weights.rows[index] += lroundf(noise(3) + is_lifted * 0.15f * shape.unit());
    }
    std::vector<float> head(shape.head_length());
    for (int column = 0; column <= shape.hidden; column++) {
        for (int line = 0; line < shape.width; line++) head[line * shape.columns() + column] = noise(sqrtf(2.0f / shape.width));
        if (column < shape.hidden) head[(shape.inputs() + 1) * shape.columns() + column] = (column % 2 ? -0.8f : 0.8f) / sqrtf(shape.hidden);
    }
    for (int copy = 0; copy < shape.heads(); copy++) weights.heads.insert(weights.heads.end(), head.begin(), head.end());
    return weights;
}

// Rows that change with almost every move must learn slowly, or their noise outweighs the differences between moves.
inline std::vector<float> row_paces(Dimensions shape) {
    std::vector<float> paces(shape.rows(), 1);
    auto fill = [&](int first, int end, float pace) { std::fill(&paces[first], &paces[end], pace); };
    if (shape.is_wide) {
        fill(0, MOBILITY_ROW, 0.5f), fill(MOBILITY_ROW, PHASE_ROW, 0);
        fill(OWN_ANCHORED_ROW, DISCS_ROW, 0.5f), fill(DISCS_ROW, CORNER_MOVES_ROW, 0.2f);
    }
    return paces;
}

struct Student {
    Dimensions shape;
    Bytes sigmas;
    Resident published;
    Buffer<float> rows, row_slopes, row_squares, paces, average, heads, head_slopes, head_means, head_squares;
    Buffer<float> sums, columns, column_slopes, inputs, emphasis;
    Buffer<Loss> losses;
    // For each head, a running average of its mean square error.
    std::vector<float> variances;
    // Since they were last reported.
    Loss fitted = {}, held_out = {};

    static std::vector<float> floats(const Weights& weights) {
        std::vector<float> rows;
        for (uint8_t byte : weights.rows) rows.push_back((byte - ROW_BIAS) / weights.dimensions.unit());
        return rows;
    }

    Student(const Weights& start, int batch)
        : shape(start.dimensions), sigmas(start.sigmas), published(start), rows(floats(start)), row_slopes(rows.length),
          row_squares(rows.length / 4), paces(row_paces(shape)), average(floats(start)), heads(start.heads),
          head_slopes(heads.length), head_means(heads.length), head_squares(heads.length),
          sums(batch * VIEWS * shape.sums()), columns(batch * shape.columns()), column_slopes(columns.length),
          inputs(batch * (shape.inputs() + 2)), emphasis(std::vector<float>(shape.heads(), 1)), losses(2 * shape.heads()),
          variances(shape.heads(), 1 / 16.0f) {}

    Tensors tensors() const {
        auto fours = [](const Buffer<float>& buffer) { return reinterpret_cast<float4*>(buffer.data); };
        return {shape, fours(rows), fours(row_slopes), fours(heads), fours(head_slopes), row_squares.data, paces.data,
                head_means.data, head_squares.data, fours(sums), fours(columns), fours(column_slopes), inputs.data,
                emphasis.data, losses.data};
    }

    // Early in a game the labels differ little and are sure, so a head's errors count in its own standard deviations.
    void take_stock(float share) {
        auto found = losses.read();
        std::vector<float> factors;
        for (int head = 0; head < shape.heads(); head++) {
            Loss loss = found[2 * head];
            fitted.add(loss), held_out.add(found[2 * head + 1]);
            if (loss.count > 0) variances[head] += 0.1f * (loss.squares / loss.count - variances[head]);
            factors.push_back(clamp(0.25f / sqrtf(variances[head]), 0.5f, 3));
        }
        emphasis.write(factors);
        losses.write(std::vector<Loss>(losses.length));
        publish(tensors(), average.data, published.rows.data, published.heads.data, share);
    }

    Weights weights() const { return {shape, published.rows.read(), published.heads.read(), sigmas}; }

    // Gives up the rows whose loss costs least (optimal brain damage), until the file has at most about so many bytes.
    int prune(size_t bytes) {
        take_stock(1);
        Weights whole = weights();
        auto values = rows.read(), squares = row_squares.read(), factors = paces.read();
        std::vector<float> worths(shape.rows());
        for (size_t index = 0; index < values.size(); index++) worths[index / shape.sums()] += squares[index / 4] * values[index] * values[index];
        std::vector<int> order(shape.rows());
        std::iota(order.begin(), order.end(), 0);
        std::sort(order.begin(), order.end(), [&](int a, int b) { return worths[a] < worths[b]; });
        int fewest = 0, most = shape.rows();
        while (most - fewest > shape.rows() / 100) {
            int middle = (fewest + most) / 2;
            Weights pruned = whole;
            for (int place = 0; place < middle; place++) std::fill_n(&pruned.rows[order[place] * shape.sums()], shape.sums(), ROW_BIAS);
            (encode(pruned).size() > bytes ? fewest : most) = middle;
        }
        for (int place = 0; place < most; place++) factors[order[place]] = 0;
        paces.write(factors);
        return most;
    }
};
