// How an image is read between its texels and beyond its edges, by a sampler or by a material's map.
#ifndef FRUSTA_PUBLIC_BASE_FILTER_H
#define FRUSTA_PUBLIC_BASE_FILTER_H

typedef enum fr_address_mode {
    FR_ADDRESS_REPEAT = 0,
    FR_ADDRESS_CLAMP,
    FR_ADDRESS_MIRROR,
    FR_ADDRESS_BORDER,
} fr_address_mode;

typedef enum fr_filter {
    FR_FILTER_LINEAR = 0,
    FR_FILTER_NEAREST,
} fr_filter;

typedef enum fr_mip_filter {
    FR_MIP_LINEAR = 0,
    FR_MIP_NEAREST,
    FR_MIP_NONE, // the largest level alone
} fr_mip_filter;

#endif
