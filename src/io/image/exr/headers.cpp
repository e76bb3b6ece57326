// The library allocates whatever a header claims. So each claim is first held against the file's size.
#include "io/image/exr/headers.h"

#include <ImfAttribute.h>
#include <ImfVersion.h>
#include <memory>

namespace frusta {
namespace {

// The most memory that the library takes for these, with the copies that it makes.
constexpr uint64_t bytes_a_part = 8192;
constexpr uint64_t bytes_an_attribute = 2048;
constexpr uint64_t bytes_a_list_byte = 128; // a channel of 18 bytes becomes a node with room for the longest name
constexpr uint64_t bytes_a_value_byte = 8;
constexpr uint64_t bytes_a_chunk = 128;

std::string read_name(memory_stream &stream) {
    char name[Imf::Name::SIZE + 1] = {};
    Imf::Xdr::read<Imf::StreamIO>(stream, Imf::Name::MAX_LENGTH, name);
    return name;
}

void admit(const fr_exr_file &file, uint64_t bytes, file_headers &headers) {
    if (!file.admit(file.user, bytes)) {
        throw std::bad_alloc();
    }
    headers.bytes += bytes;
}

// Returns whether there are any: an empty header follows the last of several parts.
bool admit_attributes(const fr_exr_file &file, memory_stream &stream, int version, file_headers &headers) {
    bool found = false;
    for (std::string name; !(name = read_name(stream)).empty(); found = true) {
        const std::string type = read_name(stream);
        const int size = stream.read_int();
        stream.require(size);
        const bool is_list = type == "chlist" || type == "stringvector";
        admit(file, bytes_an_attribute + size * (is_list ? bytes_a_list_byte : bytes_a_value_byte), headers);
        const uint64_t end = stream.tellg() + size;
        // The library goes by the type and not the size, and would take what is left over for unchecked attributes.
        if (Imf::Attribute::knownType(type.c_str())) {
            const std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::newAttribute(type.c_str()));
            memory_stream value({file.bytes + stream.tellg(), static_cast<size_t>(size)});
            attribute->readValueFrom(value, size, version);
            if (value.tellg() != static_cast<uint64_t>(size)) {
                throw Iex::InputExc("the attribute " + name + " is not of the size that it claims");
            }
        }
        stream.seekg(end);
    }
    return found;
}

// Each chunk has an entry in a table after the headers.
void admit_chunks(const fr_exr_file &file, const Imf::Header &header, file_headers &headers) {
    const Imath::V2i last = header.dataWindow().size();
    uint64_t chunks = last.y + 1;
    if (header.hasTileDescription()) {
        const Imf::TileDescription &tiles = header.tileDescription();
        const auto along = [&](unsigned int span, unsigned int tile) -> uint64_t {
            const uint64_t count = span / std::max(tile, 1U) + 1;
            return tiles.mode == Imf::ONE_LEVEL ? count : 2 * count + 32; // the smaller levels' too
        };
        chunks = along(last.x, tiles.xSize) * along(last.y, tiles.ySize);
    }
    admit(file, std::min<uint64_t>(chunks, file.size / sizeof(uint64_t)) * bytes_a_chunk, headers);
}

} // namespace

file_headers read_headers(const fr_exr_file &file) {
    Imf::staticInitialize();
    memory_stream stream(file);
    stream.seekg(sizeof Imf::MAGIC);
    int version = stream.read_int();
    if (Imf::getVersion(version) != Imf::EXR_VERSION || !Imf::supportsFlags(Imf::getFlags(version))) {
        throw unsupported("an OpenEXR file of a later version cannot be read");
    }
    file_headers headers;
    do {
        const uint64_t start = stream.tellg();
        if (!admit_attributes(file, stream, version, headers)) {
            break;
        }
        admit(file, bytes_a_part, headers);
        stream.seekg(start);
        Imf::Header &header = headers.parts.emplace_back();
        header.readFrom(stream, version);
        header.sanityCheck(header.hasTileDescription(), Imf::isMultiPart(version));
        admit_chunks(file, header, headers);
    } while (Imf::isMultiPart(version));
    return headers;
}

} // namespace frusta
