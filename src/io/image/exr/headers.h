// What the module's sources share.
#ifndef FRUSTA_IO_IMAGE_EXR_HEADERS_H
#define FRUSTA_IO_IMAGE_EXR_HEADERS_H

#include "io/image/exr/module.h"

#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfXdr.h>
#include <cstring>
#include <stdexcept>
#include <vector>

namespace frusta {

// A sound file that holds no picture that can be read. Any other exception means damage, or no memory.
class unsupported : public std::runtime_error {
    using std::runtime_error::runtime_error;
};

class memory_stream : public Imf::IStream {
  public:
    explicit memory_stream(const fr_exr_file &source) : Imf::IStream(""), file(source) {}

    void require(uint64_t count) const {
        if (position > file.size || count > file.size - position) {
            throw Iex::InputExc("the file is cut short");
        }
    }

    bool read(char *bytes, int count) override {
        require(count);
        std::memcpy(bytes, file.bytes + position, count);
        position += count;
        return position < file.size;
    }

    int read_int() {
        int value = 0;
        Imf::Xdr::read<Imf::StreamIO>(*this, value);
        return value;
    }

    uint64_t tellg() override {
        return position;
    }

    void seekg(uint64_t offset) override {
        position = offset;
    }

  private:
    fr_exr_file file;
    uint64_t position = 0;
};

struct file_headers {
    std::vector<Imf::Header> parts;
    uint64_t bytes = 0; // that the library takes to hold them, with their tables of chunks
};

file_headers read_headers(const fr_exr_file &file);
fr_exr_picture choose_picture(const file_headers &headers);
uint32_t chunk_rows_of(const Imf::Header &header);
// Unlike tolower, the same in every locale.
std::string lower_case(std::string text);

} // namespace frusta

#endif
