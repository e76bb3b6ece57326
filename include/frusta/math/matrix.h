// Matrix arithmetic.
#ifndef FRUSTA_MATH_MATRIX_H
#define FRUSTA_MATH_MATRIX_H

#include "frusta/math/types.h"

#ifdef __cplusplus
extern "C" {
#endif

FR_API fr_mat4 fr_mat4_identity(void);
// The transform that does `first`, then `second`.
FR_API fr_mat4 fr_mat4_then(fr_mat4 first, fr_mat4 second);

#ifdef __cplusplus
}
#endif

#endif
