// Weights files, as `src/reversi/eval/file.rs` and `src/base/datafile.rs` describe them.
#pragma once

#include <zlib.h>

#include <fstream>
#include <iterator>
#include <string>

#include "network.h"

using Bytes = std::vector<uint8_t>;

constexpr char NAME[32] = "FLIPSIX\x1areversi weights";
constexpr size_t HEADER_BYTES = 48, MAX_PAYLOAD_BYTES = 128 << 20;

inline void append(Bytes& bytes, int32_t number, int length) {
    for (int byte = 0; byte < length; byte++) bytes.push_back(number >> 8 * byte);
}

struct Fields {
    const Bytes& bytes;
    size_t place = 0;

    int32_t next(int length) {
        uint32_t number = 0;
        if (place + length > bytes.size()) throw std::runtime_error("is cut short");
        for (int byte = 0; byte < length; byte++) number |= uint32_t(bytes[place++]) << 8 * byte;
        return length == 2 ? int16_t(number) : number;
    }
};

inline void check(Dimensions shape) {
    if (shape.width < 16 || shape.width > 512 || shape.sums() % 32 || shape.width % 16) {
        throw std::runtime_error("a row must have a multiple of 32 weights, and a network up to 512 channels");
    }
    if (shape.hidden != 16 && shape.hidden != MAX_HIDDEN) throw std::runtime_error("a head must have 16 or 32 hidden units");
    if (shape.is_wide && shape.has_move_maps) throw std::runtime_error("only an 8x8 network can have move maps");
}

// Visits the numbers of all heads in the order of the file: with the place, the bytes, what 1 is, and what is added.
template <class Visit>
void each_head_weight(Dimensions shape, Visit visit) {
    int width = shape.width, hidden = shape.hidden, inputs = shape.inputs();
    float into_hidden = 512, into_output = 1024.0f / shape.gain;
    // The engine takes a plane's even bytes before its odd ones.
    auto line_of = [&](int input) {
        if (shape.has_products || input >= width) return input;
        int start = input / 64 * 64, half = std::min(64, width - start) / 2;
        return start + (input - start) % half * 2 + (input - start) / half;
    };
    auto scale = [&](int input) { return input < width ? 1 : shape.unit() / 256; };
    for (int head = 0; head < shape.heads(); head++) {
        auto at = [&](int line, int column) { return head * shape.head_length() + line * shape.columns() + column; };
        auto weights = [&](int first, int end) {
            for (int pair = first; pair < end; pair += 2) {
                for (int unit = 0; unit < hidden; unit++) {
                    for (int input : {pair, pair + 1}) visit(at(line_of(input), unit), 2, into_hidden * scale(input), 0);
                }
            }
        };
        auto direct = [&](int first, int end) {
            for (int input = first; input < end; input++) visit(at(line_of(input), hidden), 2, into_output * scale(input), 0);
        };
        weights(0, width);
        for (int unit = 0; unit < hidden; unit++) visit(at(inputs + 1, unit), 2, into_output, 0);
        direct(0, width);
        for (int unit = 0; unit < hidden; unit++) visit(at(inputs, unit), 4, shape.unit() * into_hidden, into_hidden / 2);
        visit(at(inputs, hidden), 4, shape.unit() * into_output, 0);
        weights(width, inputs);
        direct(width, inputs);
    }
}

template <class Visit>
void each_row_weight(Dimensions shape, Visit visit) {
    for (int plane = 0; plane < shape.sums(); plane += 64) {
        for (int row = 0; row < shape.rows(); row++) {
            for (int sum = plane; sum < std::min(plane + 64, shape.sums()); sum++) visit(row * shape.sums() + sum);
        }
    }
}

inline uint32_t checksum(const Bytes& file) {
    return crc32(crc32(0, file.data(), HEADER_BYTES - 4), file.data() + HEADER_BYTES, file.size() - HEADER_BYTES);
}

inline Weights read_weights(const std::string& path) try {
    std::ifstream stream(path, std::ios::binary);
    if (!stream) throw std::runtime_error("cannot be opened");
    Bytes file(std::istreambuf_iterator<char>(stream), {});
    if (file.size() < HEADER_BYTES || memcmp(file.data(), NAME, sizeof NAME)) throw std::runtime_error("holds no Reversi weights");
    Fields header{file, sizeof NAME};
    uint32_t version = header.next(4), stored = header.next(4), unpacked = header.next(4);
    if (uint32_t(header.next(4)) != checksum(file) || stored != file.size() - HEADER_BYTES || unpacked > MAX_PAYLOAD_BYTES) {
        throw std::runtime_error("is damaged");
    }
    Bytes payload(file.begin() + HEADER_BYTES, file.end());
    if (stored != unpacked) {
        payload.resize(unpacked);
        z_stream inflater = {file.data() + HEADER_BYTES, stored, 0, payload.data(), unpacked};
        bool is_whole = inflateInit2(&inflater, -MAX_WBITS) == Z_OK && inflate(&inflater, Z_FINISH) == Z_STREAM_END;
        inflateEnd(&inflater);
        if (!is_whole) throw std::runtime_error("cannot be unpacked");
    }
    Fields fields{payload};
    int size = fields.next(1);
    if (size != 8 && size != 10) throw std::runtime_error("is for neither 8x8 nor the wide boards");
    if (version > 3 || (version == 1 && size > 8)) throw std::runtime_error("has a version that this trainer does not read");
    Dimensions shape = {size > 8, false, false, 32, 16, version == 1 ? 1 : std::max(fields.next(1), 1)};
    if (version == 3) {
        shape.width = fields.next(2), shape.hidden = fields.next(2);
        shape.has_products = fields.next(1), shape.has_move_maps = fields.next(1);
    }
    check(shape);
    Weights weights = {shape, Bytes(shape.rows() * shape.sums()), std::vector<float>(shape.heads() * shape.head_length()), {}};
    for (int byte = 0; byte < 20 * shape.heads() / HEADS; byte++) weights.sigmas.push_back(fields.next(1));
    each_head_weight(shape, [&](int place, int bytes, float one, float offset) { weights.heads[place] = (fields.next(bytes) - offset) / one; });
    each_row_weight(shape, [&](int place) { weights.rows[place] = fields.next(1); });
    return weights;
} catch (const std::runtime_error& error) {
    throw std::runtime_error(path + ": " + error.what());
}

inline Bytes encode(const Weights& weights) {
    Dimensions shape = weights.dimensions;
    Bytes payload = {uint8_t(shape.is_wide ? 10 : 8), uint8_t(shape.gain)};
    append(payload, shape.width, 2), append(payload, shape.hidden, 2);
    payload.insert(payload.end(), {shape.has_products, shape.has_move_maps});
    payload.insert(payload.end(), weights.sigmas.begin(), weights.sigmas.end());
    each_head_weight(shape, [&](int place, int bytes, float one, float offset) {
        float number = roundf(weights.heads[place] * one) + offset;
        append(payload, bytes == 2 ? clamp(number, INT16_MIN, INT16_MAX) : number, bytes);
    });
    each_row_weight(shape, [&](int place) { payload.push_back(weights.rows[place]); });

    // Rows repeat nothing but runs of zeros, and looking for more only makes the file larger.
    Bytes packed(payload.size() - 1);
    z_stream deflater = {payload.data(), uInt(payload.size()), 0, packed.data(), uInt(packed.size())};
    bool is_packed = deflateInit2(&deflater, 9, Z_DEFLATED, -MAX_WBITS, 9, Z_RLE) == Z_OK && deflate(&deflater, Z_FINISH) == Z_STREAM_END;
    packed.resize(deflater.total_out);
    deflateEnd(&deflater);
    const Bytes& stored = is_packed ? packed : payload;
    Bytes file(NAME, NAME + sizeof NAME), sum;
    for (size_t number : {size_t(3), stored.size(), payload.size(), size_t(0)}) append(file, number, 4);
    file.insert(file.end(), stored.begin(), stored.end());
    append(sum, checksum(file), 4);
    std::copy(sum.begin(), sum.end(), file.begin() + HEADER_BYTES - 4);
    return file;
}
