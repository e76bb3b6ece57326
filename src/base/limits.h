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
    FR_LIMIT_OVERDRAW,
} fr_limit;

fr_limits fr_limits_settle(fr_limits given);

// FR_ERROR_LIMIT if `amount` is past the limit. The message starts with `subject`, unless that is NULL.
FR_FOR_IO fr_status fr_check_limit(const fr_context *context, fr_limit limit, uint64_t amount, const char *subject,
                                   fr_error *error);

// What `limits.overdraw` allows one pass to a target of this size, and the failure of a pass that has more.
uint64_t fr_fragment_limit(const fr_context *context, uint32_t width, uint32_t height);
fr_status fr_refuse_overdraw(const fr_context *context, fr_error *error);

// A public call's last step, which gives a failure its true cause. That of a cancelled call becomes FR_ERROR_CANCELLED,
// and FR_ERROR_MEMORY gets the field "limits.memory", or "allocator" if the system refused.
FR_FOR_IO fr_status fr_conclude(const fr_context *context, fr_status status, fr_error *error);

#define FR_OUT_OF_MEMORY_IN(context, error)                                                                            \
    (fr_conclude(context, FR_OUT_OF_MEMORY(error), error) == FR_ERROR_MEMORY ? FR_ERROR_MEMORY : FR_ERROR_CANCELLED)

#endif
