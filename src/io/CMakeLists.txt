find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(FRUSTA_CODECS QUIET IMPORTED_TARGET GLOBAL libpng zlib libjpeg libwebp stb)
endif()
if(NOT FRUSTA_CODECS_FOUND)
    message(STATUS "Frusta: no libpng, zlib, libjpeg-turbo, libwebp or stb, so libfrusta-io and the program are left out")
    return()
endif()

pkg_check_modules(FRUSTA_JANSSON QUIET IMPORTED_TARGET GLOBAL jansson)
find_package(meshoptimizer QUIET)
if(NOT FRUSTA_JANSSON_FOUND OR NOT meshoptimizer_FOUND)
    message(STATUS "Frusta: no Jansson or meshoptimizer, so libfrusta-io and the program are left out")
    return()
endif()
set_target_properties(meshoptimizer::meshoptimizer PROPERTIES IMPORTED_GLOBAL TRUE)

add_library(frusta-io STATIC)
frusta_set_options(frusta-io)
target_include_directories(frusta-io PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(frusta-io PUBLIC frusta)
frusta_link_codec(PkgConfig::FRUSTA_CODECS FLAGS ${FRUSTA_CODECS_LDFLAGS} STATIC_FLAGS ${FRUSTA_CODECS_STATIC_LDFLAGS})
target_sources(frusta-io PRIVATE
    image_file.c image_save.c input_file.c mark.c output_file.c save.c scene_load.c ../base/os_files.c
    image/decoded.c image/jpeg.c image/measures.c image/npy.c image/png.c image/png_write.c image/radiance.c
    image/raw.c image/webp.c)

# By pattern, so that a new format's folder needs no line here.
file(GLOB_RECURSE importers CONFIGURE_DEPENDS builder/*.c formats/*.c soup/*.c source/*.c text/*.c)
target_sources(frusta-io PRIVATE ${importers})

add_subdirectory(camera)
add_subdirectory(formats/gltf)
add_subdirectory(image/exr)
