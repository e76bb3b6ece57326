// The types of an accessor's numbers, by their codes in glTF.
#ifndef FRUSTA_IO_FORMATS_GLTF_COMPONENTS_H
#define FRUSTA_IO_FORMATS_GLTF_COMPONENTS_H

typedef enum fr_gltf_component {
    FR_INT8 = 5120,
    FR_UINT8 = 5121,
    FR_INT16 = 5122,
    FR_UINT16 = 5123,
    FR_UINT32 = 5125,
    FR_FLOAT32 = 5126,
} fr_gltf_component;

#endif
