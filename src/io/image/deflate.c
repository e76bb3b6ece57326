// A piece is one block with its own Huffman codes. Each word is matched with the latest equal one, or sent as it is.
#include "io/image/deflate.h"

#include "base/memory.h"
#include "io/model/bytes.h"

#include <stdlib.h>
#include <string.h>

#define END_OF_BLOCK 256
#define FIRST_LENGTH_SYMBOL 257
#define SYMBOLS 286 // literals, the end and lengths
#define DISTANCE_SYMBOLS 30
#define LONGEST_MATCH 258
#define FURTHEST_MATCH 32768
#define LONGEST_CODE 14 // so that a word's four codes, and a byte's leftover bits, fit 64 bits
#define WORD 4
#define HASH_BITS 12

// ---- Bits -----------------------------------------------------------------------------------------------------------

typedef struct bit_writer {
    uint8_t *at;
    uint64_t pending;
    uint32_t pending_count;
} bit_writer;

typedef struct code {
    uint32_t bits, length;
} code;

static inline void append(bit_writer *to, code next) {
    to->pending |= (uint64_t)next.bits << to->pending_count;
    to->pending_count += next.length;
}

static inline void flush(bit_writer *to) {
    memcpy(to->at, &to->pending, sizeof to->pending);
    to->at += to->pending_count / 8;
    to->pending >>= to->pending_count / 8 * 8;
    to->pending_count %= 8;
}

static inline void put(bit_writer *to, code next) {
    append(to, next);
    flush(to);
}

// Huffman codes alone are sent from their highest bit.
static code reversed(uint32_t bits, uint32_t length) {
    code result = {0, length};
    for (uint32_t i = 0; i < length; i++) {
        result.bits |= (bits >> i & 1) << (length - 1 - i);
    }
    return result;
}

// ---- The Huffman code -----------------------------------------------------------------------------------------------

typedef struct node {
    uint32_t weight;
    uint16_t symbol, parent;
} node;

static int compare_leaves(const void *a, const void *b) {
    const node *first = a;
    const node *second = b;
    return first->weight == second->weight ? first->symbol - second->symbol : first->weight < second->weight ? -1 : 1;
}

// The sorted leaves are one queue and the nodes made from them another, so the lightest is at the head of one of them.
// Returns the longest length.
static uint32_t find_lengths(node *nodes, size_t leaf_count, code *codes) {
    const size_t root = 2 * leaf_count - 2;
    for (size_t made = leaf_count, leaf = 0, inner = leaf_count; made <= root; made++) {
        nodes[made].weight = 0;
        for (int child = 0; child < 2; child++) {
            const bool takes_leaf = leaf < leaf_count && (inner == made || nodes[leaf].weight <= nodes[inner].weight);
            node *lightest = &nodes[takes_leaf ? leaf++ : inner++];
            lightest->parent = (uint16_t)made;
            nodes[made].weight += lightest->weight;
        }
    }
    uint32_t longest = 0;
    for (size_t leaf = 0; leaf < leaf_count; leaf++) {
        uint32_t length = 0;
        for (size_t i = leaf; i != root; i = nodes[i].parent) {
            length++;
        }
        codes[nodes[leaf].symbol].length = length;
        longest = FR_MAX(longest, length);
    }
    return longest;
}

// At least two symbols occur. While the tree is too deep, the rarest are taken to be commoner.
static void make_codes(const uint32_t *counts, size_t symbol_count, code *codes) {
    node nodes[2 * SYMBOLS] = {{0}};
    size_t leaf_count = 0;
    for (size_t symbol = 0; symbol < symbol_count; symbol++) {
        nodes[leaf_count] = (node){.weight = counts[symbol], .symbol = (uint16_t)symbol};
        leaf_count += counts[symbol] > 0;
    }
    qsort(nodes, leaf_count, sizeof *nodes, compare_leaves);
    for (uint32_t least = 4; find_lengths(nodes, leaf_count, codes) > LONGEST_CODE; least *= 2) {
        for (size_t leaf = 0; leaf < leaf_count; leaf++) {
            nodes[leaf].weight = FR_MAX(nodes[leaf].weight, least);
        }
    }
    for (uint32_t length = 1, next = 0; length <= LONGEST_CODE; length++, next *= 2) {
        for (size_t symbol = 0; symbol < symbol_count; symbol++) {
            if (codes[symbol].length == length) {
                codes[symbol] = reversed(next++, length);
            }
        }
    }
}

// The lengths are themselves sent in a code. This fixed one has 4 bits for each length, and for a row of zeros (18).
static void put_header(bit_writer *to, const code *codes) {
    static const uint8_t order[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1};
    enum {
        COUNT = SYMBOLS + DISTANCE_SYMBOLS,
        ZEROS = LONGEST_CODE + 1,
        LEAST_ZEROS = 11,
        MOST_ZEROS = 138
    };
    put(to, (code){2 << 1, 3}); // not the last block; dynamic codes
    put(to, (code){SYMBOLS - FIRST_LENGTH_SYMBOL, 5});
    put(to, (code){DISTANCE_SYMBOLS - 1, 5});
    put(to, (code){FR_COUNT_OF(order) - 4, 4});
    for (size_t i = 0; i < FR_COUNT_OF(order); i++) {
        put(to, (code){order[i] == 16 || order[i] == 17 ? 0 : 4, 3});
    }
    for (uint32_t symbol = 0; symbol < COUNT;) {
        uint32_t zeros = 0;
        while (zeros < MOST_ZEROS && symbol + zeros < COUNT && codes[symbol + zeros].length == 0) {
            zeros++;
        }
        if (zeros >= LEAST_ZEROS) {
            put(to, reversed(ZEROS, 4));
            put(to, (code){zeros - LEAST_ZEROS, 7});
            symbol += zeros;
        } else {
            put(to, reversed(codes[symbol++].length, 4));
        }
    }
}

// ---- Matches --------------------------------------------------------------------------------------------------------

// Lengths and distances go like floats: a symbol holds the exponent and the mantissa, and the lower bits follow it.
typedef struct number {
    uint32_t symbol;
    code low_bits;
} number;

static inline number split_number(uint32_t value, uint32_t mantissa_bits, uint32_t first_symbol) {
    const uint32_t shift = 31 - mantissa_bits - (uint32_t)__builtin_clz(value | 1U << mantissa_bits);
    return (number){first_symbol + (shift << mantissa_bits) + (value >> shift), {value & ((1U << shift) - 1), shift}};
}

static inline number length_of(fr_deflate_match match) {
    return match.length == LONGEST_MATCH ? (number){SYMBOLS - 1}
                                         : split_number(match.length - 3U, 2, FIRST_LENGTH_SYMBOL);
}

static inline number distance_of(fr_deflate_match match) {
    return split_number(match.distance - 1U, 1, SYMBOLS);
}

static inline uint32_t hash_at(const uint8_t *at) {
    uint32_t word = 0;
    memcpy(&word, at, sizeof word);
    return word * 0x9e3779b1U >> (32 - HASH_BITS);
}

static inline size_t common_length(const char *a, const char *b, size_t most) {
    size_t length = 0;
    uint32_t same = 0;
    do {
        same = (uint32_t)__builtin_ctz(~FR_MARKS(fr_window_at(a + length) == fr_window_at(b + length)));
        length += same;
    } while (same == FR_WINDOW && length < most);
    return FR_MIN(length, most);
}

static inline fr_deflate_match counted(fr_deflate_match match, uint32_t *counts) {
    counts[length_of(match).symbol]++;
    counts[distance_of(match).symbol]++;
    return match;
}

// Counts the symbols too. Returns the end of the matches.
static fr_deflate_match *find_matches(fr_deflate_input input, uint32_t *restrict counts) {
    const uint8_t *bytes = input.lines;
    fr_deflate_match *next = input.matches;
    uint32_t latest[1 << HASH_BITS] = {0};
    for (size_t at = 0; at < input.size;) {
        const size_t end = at + input.line_bytes;
        counts[bytes[at++]]++;
        while (at + WORD <= end) {
            uint32_t *slot = &latest[hash_at(bytes + at)];
            const size_t earlier = *slot;
            *slot = (uint32_t)at;
            if (memcmp(bytes + at, bytes + earlier, WORD) != 0 || at - earlier > FURTHEST_MATCH) {
                for (size_t i = 0; i < WORD; i++) {
                    counts[bytes[at++]]++;
                }
                continue;
            }
            const char *text = (const char *)bytes;
            const size_t common = common_length(text + at, text + earlier, FR_MIN(2 * LONGEST_MATCH, end - at));
            // Matches end on words. The longest has the cheapest symbol, but does that only in pairs.
            const bool is_pair = common == 2 * LONGEST_MATCH;
            const size_t length = is_pair ? LONGEST_MATCH : FR_MIN(common, LONGEST_MATCH) / WORD * WORD;
            fr_deflate_match match = {(uint32_t)at, (uint16_t)length, (uint16_t)(at - earlier)};
            *next++ = counted(match, counts);
            at += length;
            if (is_pair) {
                match.start = (uint32_t)at;
                *next++ = counted(match, counts);
                at += length;
                latest[hash_at(bytes + at - WORD)] = (uint32_t)(at - WORD); // the run goes on cheaply from here
            }
        }
        while (at < end) {
            counts[bytes[at++]]++;
        }
    }
    return next;
}

// ---- The piece ------------------------------------------------------------------------------------------------------

static inline void put_literals(bit_writer *to, const uint8_t *at, const uint8_t *end, const code *codes) {
    while (end - at >= WORD) {
        for (size_t i = 0; i < WORD; i++) {
            append(to, codes[*at++]);
        }
        flush(to);
    }
    while (at < end) {
        put(to, codes[*at++]);
    }
}

static bit_writer put_symbols(bit_writer to, fr_deflate_input input, const fr_deflate_match *end, const code *codes) {
    const uint8_t *at = input.lines;
    for (const fr_deflate_match *match = input.matches; match < end; match++) {
        put_literals(&to, at, input.lines + match->start, codes);
        const number length = length_of(*match);
        const number distance = distance_of(*match);
        at = input.lines + match->start + match->length;
        append(&to, codes[length.symbol]);
        append(&to, length.low_bits);
        append(&to, codes[distance.symbol]);
        put(&to, distance.low_bits);
    }
    put_literals(&to, at, input.lines + input.size, codes);
    put(&to, codes[END_OF_BLOCK]);
    return to;
}

size_t fr_deflate_piece(const fr_deflate_input *input, uint8_t *piece) {
    // The distances' symbols follow the others. A code needs two symbols, so two are counted though they may not occur.
    uint32_t counts[SYMBOLS + DISTANCE_SYMBOLS] = {[END_OF_BLOCK] = 1, [SYMBOLS] = 1, [SYMBOLS + 1] = 1};
    const fr_deflate_match *matches_end = find_matches(*input, counts);
    code codes[SYMBOLS + DISTANCE_SYMBOLS] = {{0}};
    make_codes(counts, SYMBOLS, codes);
    make_codes(counts + SYMBOLS, DISTANCE_SYMBOLS, codes + SYMBOLS);

    bit_writer to = {0};
    to.at = piece;
    put_header(&to, codes);
    to = put_symbols(to, *input, matches_end, codes);
    // An empty stored block, whose length starts on a byte.
    put(&to, (code){input->is_last, 3});
    put(&to, (code){0, -to.pending_count % 8});
    put(&to, (code){0xffff0000, 32});
    return (size_t)(to.at - piece);
}
