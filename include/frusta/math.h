// Vectors, matrices and cameras under any graphics API's conventions. Angles are in radians.
#ifndef FRUSTA_MATH_H
#define FRUSTA_MATH_H

#include "frusta/math/camera.h"
#include "frusta/math/convention.h"
#include "frusta/math/convert.h"
#include "frusta/math/dvec3.h"
#include "frusta/math/frustum.h"
#include "frusta/math/matrix.h"
#include "frusta/math/quaternion.h"
#include "frusta/math/shapes.h"
#include "frusta/math/transform.h"
#include "frusta/math/types.h"
#include "frusta/math/vector.h"
#include "frusta/math/viewport.h"
#include "frusta/math/xna.h"

#endif
