// The flags that set the context's limits, which every command that reads a model takes.
#ifndef FRUSTA_CLI_LIMIT_FLAGS_H
#define FRUSTA_CLI_LIMIT_FLAGS_H

#include "values.h"

extern const cli_kind cli_limit_bytes, cli_limit_count;

// Rows of a table of options, for the fr_limits at `offset` in the command's settings.
// clang-format off
#define CLI_LIMIT_OPTIONS(offset)                                                                                      \
    {.help = "Limits (a number may end in K, M, G or T)"},                                                             \
    {"max-file-size", "BYTES", &cli_limit_bytes, (offset) + offsetof(fr_limits, file_size),                            \
     .help = "of any one file (default: 16G)"},                                                                        \
    {"max-triangles", "N", &cli_limit_count, (offset) + offsetof(fr_limits, triangles),                                \
     .help = "as drawn, with lines and points (default: 1G)"},                                                         \
    {"max-objects", "N", &cli_limit_count, (offset) + offsetof(fr_limits, objects),                                    \
     .help = "meshes placed, after instancing (default: 4M)"},                                                         \
    {"max-nesting", "N", &cli_limit_count, (offset) + offsetof(fr_limits, nesting),                                    \
     .help = "levels of nodes or of JSON (default: 100K)"},                                                            \
    {"max-texture-size", "N", &cli_limit_count, (offset) + offsetof(fr_limits, texture_size),                          \
     .help = "pixels a side of an image (default: 16384)"},                                                            \
    {"max-expansion", "N", &cli_limit_count, (offset) + offsetof(fr_limits, expansion),                                \
     .help = "times its size that a model unpacks to (default: 1024)"},                                                \
    {"max-memory", "BYTES", &cli_limit_bytes, (offset) + offsetof(fr_limits, memory),                                  \
     .help = "default: 7/8 of what the process may use"}
// clang-format on

// If the message ends by naming a field of fr_limits to raise, names its flag instead.
void cli_spell_limit(char *message, size_t capacity);
// Whether a message, so spelled, blames the limit on memory.
bool cli_blames_memory_limit(const char *message);

#endif
