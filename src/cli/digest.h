// A 64-bit hash (FNV-1a), for telling whether things have changed.
#ifndef FRUSTA_CLI_DIGEST_H
#define FRUSTA_CLI_DIGEST_H

#include "os.h"

#include <string.h>

#define CLI_EMPTY_DIGEST 0xcbf29ce484222325

static inline uint64_t cli_digest_bytes(uint64_t digest, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        digest = (digest ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
    }
    return digest;
}

static inline uint64_t cli_digest_number(uint64_t digest, uint64_t number) {
    for (int shift = 0; shift < 64; shift += 8) {
        digest = cli_digest_bytes(digest, &(unsigned char){(unsigned char)(number >> shift)}, 1);
    }
    return digest;
}

// With its terminator, so that neighbours cannot run together.
static inline uint64_t cli_digest_text(uint64_t digest, const char *text) {
    return cli_digest_bytes(digest, text, strlen(text) + 1);
}

// Saving the file again changes it, even with the same size and date. The volume's number does not outlast a mount.
static inline uint64_t cli_digest_file(uint64_t digest, cli_file_facts file) {
    digest = cli_digest_number(cli_digest_number(digest, file.number), file.size);
    return cli_digest_number(cli_digest_number(digest, file.written_nanoseconds), file.changed_nanoseconds);
}

#endif
