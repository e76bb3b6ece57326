// A scene's fixed-function state in Direct3D 11.
#ifndef FRUSTA_TESTS_CONFORMANCE_DIRECT3D_STATE_H
#define FRUSTA_TESTS_CONFORMANCE_DIRECT3D_STATE_H

#include "conformance/api.h"
#include "direct3d_device.h"

void bind_state(const api *a, const scene *s, const scene_draw *draw);
D3D11_SAMPLER_DESC describe_sampler(const fr_sampler *sampler);

#endif
