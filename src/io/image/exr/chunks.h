// Before 3.3, the library does not compare what a chunk unpacks to with what its pixels need, and takes the rest from
// whatever its buffers held. So each chunk is measured on its way in.
#ifndef FRUSTA_IO_IMAGE_EXR_CHUNKS_H
#define FRUSTA_IO_IMAGE_EXR_CHUNKS_H

#include "io/image/exr/headers.h"

#include <ImfChannelList.h>
#include <string_view>

namespace frusta {

// The library asks a stream that says it is mapped for each chunk's data, and nothing else, by readMemoryMapped.
class chunk_stream final : public memory_stream {
  public:
    using memory_stream::memory_stream;

    // Of the part that will be read.
    void set_header(const Imf::Header &part) {
        header = &part;
    }

    bool isMemoryMapped() const override {
        return OPENEXR_VERSION_MAJOR == 3 && OPENEXR_VERSION_MINOR < 3;
    }

    char *readMemoryMapped(int count) override;

  private:
    Imath::Box2i pixels_of_chunk();

    const Imf::Header *header = nullptr;
    std::vector<char> chunk; // a copy, since the DWA decoder writes to its input
};

inline void require_pixels(bool are_there) {
    if (!are_there) {
        throw Iex::InputExc("a chunk holds too little for its pixels");
    }
}

// How many a channel has among these pixels, across and down.
Imath::Vec2<uint64_t> count_samples(const Imf::Channel &channel, const Imath::Box2i &pixels);
uint64_t count_bytes(const Imf::Channel &channel, const Imath::Box2i &pixels);
// As far as the zlib stream is sound, and perhaps no further than `enough`.
uint64_t inflated_size(std::string_view packed, uint64_t enough);
void check_dwa_chunk(std::string_view chunk, const Imf::ChannelList &channels, const Imath::Box2i &pixels);

} // namespace frusta

#endif
