// Frusta's targets against a real driver's.
#ifndef FRUSTA_TESTS_CONFORMANCE_COMPARE_H
#define FRUSTA_TESTS_CONFORMANCE_COMPARE_H

#include "seeded.h"

// Adds draws to a scene, which starts with float targets and one sample.
typedef void scene_maker(author *by);
// Makes one of a preset's choices wrongly.
typedef void mistake(fr_convention *convention);

// Under each API, `count` scenes agree within their leeway, draw enough, and leave little undecided.
void assert_conforms(scene_maker *make, uint32_t count);
// Under each API, the first scene agrees with the preset, and no longer does after the mistake.
void assert_caught(scene_maker *make, mistake *spoil);

#endif
