#include "frusta/math.h"

fr_mat4 fr_mat4_identity(void) {
    return (fr_mat4){{[0] = 1, [5] = 1, [10] = 1, [15] = 1}};
}

// Each four floats of `first` are where it sends an axis, so the product sends those on through `second`.
fr_mat4 fr_mat4_then(fr_mat4 first, fr_mat4 second) {
    fr_mat4 both;
    for (size_t axis = 0; axis < 16; axis += 4) {
        for (size_t i = 0; i < 4; i++) {
            both.m[axis + i] = first.m[axis] * second.m[i] + first.m[axis + 1] * second.m[4 + i] +
                               first.m[axis + 2] * second.m[8 + i] + first.m[axis + 3] * second.m[12 + i];
        }
    }
    return both;
}
