// The context's limits: their defaults, and the words in which they refuse.
#ifndef FRUSTA_BASE_LIMITS_H
#define FRUSTA_BASE_LIMITS_H

#include "base/error.h"

typedef enum fr_limit {
    FR_LIMIT_FILE_SIZE,
    FR_LIMIT_TRIANGLES,
    FR_LIMIT_OBJECTS,
    FR_LIMIT_NESTING,
    FR_LIMIT_TEXTURE_SIZE,
    FR_LIMIT_EXPANSION,
} fr_limit;

fr_limits fr_limits_settle(fr_limits given);

// FR_ERROR_LIMIT if `amount` is past the limit. The message starts with `subject`, unless that is NULL.
FR_FOR_IO fr_status fr_check_limit(const fr_context *context, fr_limit limit, uint64_t amount, const char *subject,
                                   fr_error *error);

// Returns `status`. If that is FR_ERROR_MEMORY, the message goes on to name the limit, ours or the system's. For a
// public call's last step.
FR_FOR_IO fr_status fr_name_memory_limit(const fr_context *context, fr_status status, fr_error *error);

#define FR_OUT_OF_MEMORY_IN(context, error)                                                                            \
    (fr_name_memory_limit(context, FR_OUT_OF_MEMORY(error), error), FR_ERROR_MEMORY)

#endif
