// Where, and by how much, two correct rasterizers may differ. It is worked out in double from the scene and the API's
// specification, without a look at either picture.
#ifndef FRUSTA_TESTS_CONFORMANCE_LEEWAY_H
#define FRUSTA_TESTS_CONFORMANCE_LEEWAY_H

#include "api.h"

typedef struct leeway {
    bool undecided; // a sample may or may not be covered, or two surfaces are too close there to say which wins
    double color, depth;
} leeway;

void find_leeway(const api *a, const scene *s, leeway pixels[PIXELS]);

#endif
