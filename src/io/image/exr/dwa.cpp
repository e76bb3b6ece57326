// A DWA chunk has rules that give each channel one of three schemes, and sections for them. The library holds each
// section against the size that the chunk claims for it, but not against what the channels need.
#include "io/image/exr/headers.h"

#include <ImfHuf.h>
#include <algorithm>
#include <array>
#include <set>
#include <tuple>
#include <zlib.h>

namespace frusta {
namespace {

constexpr uint64_t ac_a_block = 63;

// As a chunk starts. The sections follow the rules, in this order: deflated, AC, DC, runs.
struct preamble {
    uint64_t version;
    uint64_t deflated_size, deflated_packed;
    uint64_t ac_packed, dc_packed;
    uint64_t runs_packed, runs_inflated, runs_size;
    uint64_t ac_count, dc_count;
    uint64_t ac_is_deflated; // or else Huffman coded
};

enum class scheme {
    deflate,
    dct,
    runs,
};

struct rule {
    std::string word; // after a channel's last dot
    int type;
    scheme way;
    int primary; // 1 to 3 for red, green and blue, which are decoded together
    bool ignores_case;
};

struct needs {
    uint64_t deflated_size = 0, runs_size = 0, blocks = 0;
    bool is_one_pass = false; // over the AC section
};

std::string_view take(std::string_view &bytes, uint64_t count) {
    require_pixels(count <= bytes.size());
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
}

template <typename Value> Value take(std::string_view &bytes) {
    Value value;
    std::memcpy(&value, take(bytes, sizeof value).data(), sizeof value);
    return value;
}

// Before version 2, a chunk lists none.
std::vector<rule> implied_rules() {
    std::vector<rule> rules;
    for (const int type : {Imf::HALF, Imf::FLOAT}) {
        for (const char *word : {"r", "red", "g", "grn", "green", "b", "blu", "blue", "y", "by", "ry"}) {
            rules.push_back({word, type, scheme::dct, 0, true});
        }
    }
    for (const int type : {Imf::UINT, Imf::HALF, Imf::FLOAT}) {
        rules.push_back({"a", type, scheme::runs, 0, true});
    }
    return rules;
}

std::vector<rule> take_rules(std::string_view &chunk) {
    std::string_view listed = take(chunk, take<uint16_t>(chunk) - sizeof(uint16_t));
    std::vector<rule> rules;
    while (!listed.empty()) {
        const std::string word(take(listed, listed.find('\0')));
        const auto [terminator, bits, type] = take<std::array<uint8_t, 3>>(listed);
        require_pixels(word.size() < Imf::Name::MAX_LENGTH); // the library would read a longer one differently
        rules.push_back({word, type, static_cast<scheme>(bits >> 2 & 3), bits >> 4, (bits & 1) != 0});
    }
    return rules;
}

rule rule_for(const std::vector<rule> &rules, const std::string &word, int type) {
    const std::string lower = lower_case(word);
    const auto fits = [&](const rule &one) {
        return one.type == type && one.word == (one.ignores_case ? lower : word);
    };
    const auto found = std::find_if(rules.begin(), rules.end(), fits);
    if (found == rules.end()) {
        return {};
    }
    if (std::any_of(found + 1, rules.end(), fits)) { // it could be decoded as two primaries
        throw Iex::InputExc("a chunk has two rules for one channel");
    }
    return *found;
}

needs needs_of(const std::vector<rule> &rules, const Imf::ChannelList &channels, const Imath::Box2i &pixels) {
    needs sum;
    std::multiset<int> primaries;
    std::set<std::tuple<std::string, int, int>> layers;
    for (auto next = channels.begin(); next != channels.end(); ++next) {
        const Imf::Channel &channel = next.channel();
        const std::string name = next.name();
        const size_t word = name.rfind('.') + 1;
        const rule found = rule_for(rules, name.substr(word), channel.type);
        if (found.way == scheme::dct) {
            const Imath::Vec2<uint64_t> samples = count_samples(channel, pixels);
            sum.blocks += (samples.x + 7) / 8 * ((samples.y + 7) / 8);
            primaries.insert(found.primary);
            layers.emplace(name.substr(0, word), channel.xSampling, channel.ySampling);
        } else {
            (found.way == scheme::runs ? sum.runs_size : sum.deflated_size) += count_bytes(channel, pixels);
        }
    }
    sum.is_one_pass = primaries.size() <= 1 || (layers.size() == 1 && primaries == std::multiset<int>{1, 2, 3});
    return sum;
}

// A value whose high byte is 0xff stands for as many zeros as its low byte says, or with 0 for the rest of the block.
uint64_t count_ac_blocks(std::string_view packed, const preamble &claims) {
    std::vector<uint16_t> values(claims.ac_count);
    if (claims.ac_is_deflated) {
        uLongf size = static_cast<uLongf>(values.size() * sizeof(uint16_t));
        const int result =
            uncompress(reinterpret_cast<Bytef *>(values.data()), &size, reinterpret_cast<const Bytef *>(packed.data()),
                       static_cast<uLong>(packed.size()));
        if (result == Z_MEM_ERROR) {
            throw std::bad_alloc();
        }
    } else {
        Imf::hufUncompress(packed.data(), static_cast<int>(packed.size()), values.data(),
                           static_cast<int>(values.size()));
    }
    uint64_t blocks = 0;
    uint64_t filled = 0;
    for (const uint16_t value : values) {
        filled += value < 0xff00 ? 1 : value == 0xff00 ? ac_a_block : value & 0xff;
        blocks += filled >= ac_a_block;
        filled = filled >= ac_a_block ? 0 : filled;
    }
    return blocks;
}

} // namespace

void check_dwa_chunk(std::string_view chunk, const Imf::ChannelList &channels, const Imath::Box2i &pixels) {
    const auto claims = take<preamble>(chunk);
    const needs needed = needs_of(claims.version < 2 ? implied_rules() : take_rules(chunk), channels, pixels);
    require_pixels(claims.runs_size >= needed.runs_size && claims.dc_count >= needed.blocks);
    require_pixels(inflated_size(take(chunk, claims.deflated_packed), needed.deflated_size) >= needed.deflated_size);
    require_pixels(needed.blocks == 0 || claims.ac_packed > 0);
    // The library stops only its first pass at the section's end.
    if (!needed.is_one_pass) {
        require_pixels(claims.ac_count <= needed.blocks * ac_a_block &&
                       count_ac_blocks(take(chunk, claims.ac_packed), claims) >= needed.blocks);
    }
}

} // namespace frusta
