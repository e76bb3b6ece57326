// Hashes that mix well. They also replace random numbers where a cloud is sampled, so every run takes the same sample.
#ifndef FRUSTA_SCENE_SCRAMBLE_H
#define FRUSTA_SCENE_SCRAMBLE_H

#include "math/double.h"

// The finalizer of SplitMix64.
static inline uint64_t fr_scramble(uint64_t bits) {
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline uint64_t fr_scramble_place(fr_dvec3 place) {
    const union {
        fr_dvec3 place;
        uint64_t words[3];
    } key = {fr_dvec3_add(place, (fr_dvec3){0})}; // the sum has no -0
    return fr_scramble(fr_scramble(fr_scramble(key.words[0]) + key.words[1]) + key.words[2]);
}

#endif
