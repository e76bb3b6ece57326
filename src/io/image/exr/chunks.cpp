#include "io/image/exr/headers.h"

#include <ImathFun.h>
#include <algorithm>
#include <array>

#define ZLIB_CONST
#include <zlib.h>

namespace frusta {
namespace {

// A negative count has that many bytes after it. Any other has one byte, which repeats.
uint64_t size_of_runs(std::string_view packed) {
    uint64_t size = 0;
    for (size_t at = 0; at < packed.size();) {
        const int count = static_cast<uint8_t>(packed[at]);
        const bool repeats = count < 128;
        size += repeats ? count + 1 : 256 - count;
        at += repeats ? 2 : 257 - count;
    }
    return size;
}

void check_packed_chunk(std::string_view chunk, const Imf::Header &header, const Imath::Box2i &pixels, uint64_t size) {
    const Imf::Compression method = header.compression();
    // The decoders of PIZ, PXR24 and B44 notice for themselves, if they are given anything at all.
    require_pixels(method != Imf::NO_COMPRESSION && !chunk.empty());
    if (method == Imf::RLE_COMPRESSION) {
        require_pixels(size_of_runs(chunk) >= size);
    } else if (method == Imf::ZIPS_COMPRESSION || method == Imf::ZIP_COMPRESSION) {
        // The chunk is thus inflated twice, which makes reading take half as long again.
        require_pixels(inflated_size(chunk, size) >= size);
    } else if (method == Imf::DWAA_COMPRESSION || method == Imf::DWAB_COMPRESSION) {
        check_dwa_chunk(chunk, header.channels(), pixels);
    }
}

} // namespace

Imath::Vec2<uint64_t> count_samples(const Imf::Channel &channel, const Imath::Box2i &pixels) {
    const auto multiples = [](int step, int first, int last) -> uint64_t {
        return Imath::divp(last, step) - Imath::divp(first - 1, step);
    };
    return {multiples(channel.xSampling, pixels.min.x, pixels.max.x),
            multiples(channel.ySampling, pixels.min.y, pixels.max.y)};
}

uint64_t count_bytes(const Imf::Channel &channel, const Imath::Box2i &pixels) {
    const Imath::Vec2<uint64_t> samples = count_samples(channel, pixels);
    return samples.x * samples.y * (channel.type == Imf::HALF ? 2 : 4);
}

uint64_t inflated_size(std::string_view packed, uint64_t enough) {
    z_stream stream = {};
    stream.next_in = reinterpret_cast<const Bytef *>(packed.data());
    stream.avail_in = static_cast<uInt>(packed.size());
    std::array<Bytef, 32 << 10> discarded;
    int result = inflateInit(&stream);
    inflateValidate(&stream, 0); // the checksum is left to the library
    while (result == Z_OK && stream.total_out < enough) {
        stream.next_out = discarded.data();
        stream.avail_out = discarded.size();
        result = inflate(&stream, Z_NO_FLUSH);
    }
    inflateEnd(&stream);
    if (result == Z_MEM_ERROR) {
        throw std::bad_alloc();
    }
    return stream.total_out;
}

// From the numbers before the data, which the library has just read and checked: a row, or a tile's column, row and two
// levels, and then the data's size.
Imath::Box2i chunk_stream::pixels_of_chunk() {
    const uint64_t data = tellg();
    const Imath::Box2i &window = header->dataWindow();
    Imath::V2i first = window.min;
    Imath::V2i size(window.size().x + 1, static_cast<int>(chunk_rows_of(*header)));
    if (header->hasTileDescription()) {
        size.x = static_cast<int>(header->tileDescription().xSize);
        seekg(data - 5 * sizeof(int));
        first.x += size.x * read_int();
        first.y += size.y * read_int();
    } else {
        seekg(data - 2 * sizeof(int));
        first.y = read_int();
    }
    seekg(data);
    const Imath::V2i left = window.max - first;
    return {first, first + Imath::V2i(std::min(size.x - 1, left.x), std::min(size.y - 1, left.y))};
}

char *chunk_stream::readMemoryMapped(int count) {
    const Imath::Box2i pixels = pixels_of_chunk();
    uint64_t size = 0;
    for (auto channel = header->channels().begin(); channel != header->channels().end(); ++channel) {
        size += count_bytes(channel.channel(), pixels);
    }
    // As long as the library's own buffer would be, for a decoder that looks past the data.
    chunk.resize(std::max<uint64_t>(count, size) + 1);
    read(chunk.data(), count);
    std::fill(chunk.begin() + count, chunk.end(), 0);
    if (static_cast<uint64_t>(count) < size) { // or else it is stored as it is
        check_packed_chunk({chunk.data(), static_cast<size_t>(count)}, *header, pixels, size);
    }
    return chunk.data();
}

} // namespace frusta
