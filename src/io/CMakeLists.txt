find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(FRUSTA_JANSSON QUIET IMPORTED_TARGET GLOBAL jansson)
    pkg_check_modules(FRUSTA_CODECS QUIET IMPORTED_TARGET GLOBAL libpng libdeflate zlib libjpeg libwebp stb)
endif()
find_package(meshoptimizer QUIET)
if(NOT FRUSTA_JANSSON_FOUND OR NOT meshoptimizer_FOUND)
    message(STATUS "Frusta: no Jansson or meshoptimizer, so libfrusta-io and the program are left out")
    return()
endif()
set_target_properties(meshoptimizer::meshoptimizer PROPERTIES IMPORTED_GLOBAL TRUE)

# Without the codecs the importers are a library by themselves, under a name that nothing takes for the whole.
set(io_library frusta-io)
if(NOT FRUSTA_USE_CODECS OR NOT FRUSTA_CODECS_FOUND)
    message(STATUS "Frusta: no libpng, libdeflate, zlib, libjpeg-turbo, libwebp or stb, so libfrusta-io and the program are left out")
    set(io_library frusta-importers)
endif()

# By pattern, so that a new format's folder needs no line here.
file(GLOB_RECURSE importers CONFIGURE_DEPENDS builder/*.c formats/*.c soup/*.c source/*.c text/*.c)
set(port ${PROJECT_SOURCE_DIR}/src/base/os/${FRUSTA_OS})
if(EXISTS ${port}/programs.c)
    list(APPEND importers ${port}/programs.c)
    list(FILTER importers EXCLUDE REGEX /no_converters.c$)
else()
    list(FILTER importers EXCLUDE REGEX /converted/run.c$)
endif()
add_library(${io_library} STATIC ${importers} input_file.c scene_load.c zip.c ${port}/code_pages.c ${port}/files.c)
frusta_set_options(${io_library})
target_include_directories(${io_library} PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(${io_library} PUBLIC frusta)
file(RELATIVE_PATH libraries_to_programs ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_BINDIR})
set_source_files_properties(formats/converted/run.c PROPERTIES
    COMPILE_DEFINITIONS FR_LIBRARIES_TO_PROGRAMS="${libraries_to_programs}")
frusta_use_optional_library(LIBZIP zip.h zip "ZIP archives and 3MF are not read")
frusta_use_optional_library(UTF8PROC utf8proc.h utf8proc "files' names must match in Unicode's form and case")
frusta_use_optional_library(EXPAT expat.h expat "3MF is not read")

if(TARGET frusta-importers)
    target_sources(frusta-importers PRIVATE image/no_codecs.c)
    add_subdirectory(formats/gltf)
    return()
endif()

frusta_link_codec(PkgConfig::FRUSTA_CODECS FLAGS ${FRUSTA_CODECS_LDFLAGS} STATIC_FLAGS ${FRUSTA_CODECS_STATIC_LDFLAGS})
target_sources(frusta-io PRIVATE
    image_file.c image_save.c movie.c save.c
    camera/colmap.c camera/colmap_file.c camera/frusta_json.c camera/frusta_json_write.c camera/nerf.c
    camera/shot_json.c camera/shot_list.c
    image/arrays.c image/gif.c image/jpeg.c image/jpeg_errors.c image/jpeg_write.c image/measures.c image/palette.c
    image/png.c image/png_rows.c image/png_write.c image/radiance.c image/tga_bmp.c image/tiff.c image/webp.c
    image/webp_animation.c)

target_compile_definitions(frusta-io PRIVATE FR_HAS_LIBDEFLATE)
frusta_use_optional_library(GIFLIB gif_lib.h gif "GIF is not written")
frusta_use_optional_library(LIBTIFF tiffio.h tiff "TIFF is not read")

add_subdirectory(formats/gltf)
add_subdirectory(image/exr)
