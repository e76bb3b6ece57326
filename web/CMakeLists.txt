# The web page, as a folder of static files in `site`. It is a project of its own, for Emscripten: see web/build.
cmake_minimum_required(VERSION 3.21)
project(FrustaWeb LANGUAGES C)

cmake_path(GET PROJECT_SOURCE_DIR PARENT_PATH root)
set(site ${PROJECT_BINARY_DIR}/site)
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(-msimd128)

foreach(feature CODECS THREADS DRACO CONVERTERS VULKAN)
    set(FRUSTA_USE_${feature} OFF CACHE BOOL "")
endforeach()
set(CMAKE_DISABLE_FIND_PACKAGE_PkgConfig ON) # which would offer the host's libraries
add_subdirectory(${root} frusta)

# Emscripten has no Jansson, meshoptimizer or libzip, so these are the importers that need none.
set(io ${root}/src/io)
file(GLOB importers CONFIGURE_DEPENDS ${io}/builder/*.c ${io}/soup/*.c ${io}/source/*.c ${io}/text/*.c
    ${io}/formats/*.c ${io}/formats/obj/*.c ${io}/formats/ply/*.c ${io}/formats/stl/*.c port/*.c)
list(REMOVE_ITEM importers ${io}/text/json.c)
add_library(web-importers STATIC ${importers} ${io}/image/no_codecs.c ${io}/input_file.c ${io}/scene_load.c ${io}/zip.c
    ${root}/src/base/os/linux/code_pages.c ${root}/src/base/os/linux/files.c)
frusta_set_options(web-importers)
target_compile_definitions(web-importers PRIVATE FR_PLAIN_FORMATS_ONLY)
target_include_directories(web-importers PRIVATE ${root}/src)
target_link_libraries(web-importers PUBLIC frusta)

file(GLOB module CONFIGURE_DEPENDS module/*.c)
add_library(web-module OBJECT ${module} ${root}/examples/common/crate_scene.c ${root}/examples/common/crate_texture.c)
frusta_set_options(web-module)
target_include_directories(web-module PRIVATE ${root}/examples)
target_link_libraries(web-module PUBLIC web-importers)

# The kernels again, with the relaxed multiply-add. A program's own objects are linked before an archive's, so these
# take the place of libfrusta's, and the rest of it is compiled once.
add_library(web-fused-kernels OBJECT)
frusta_set_options(web-fused-kernels)
target_include_directories(web-fused-kernels PRIVATE ${root}/include ${root}/src)
target_compile_options(web-fused-kernels PRIVATE -DFR_LANES=4 -mrelaxed-simd)
get_directory_property(layers DIRECTORY ${root} SUBDIRECTORIES)
foreach(layer IN LISTS layers)
    cmake_path(GET layer FILENAME name)
    if(TARGET frusta-${name}-portable)
        get_target_property(kernels frusta-${name}-portable SOURCES)
        foreach(kernel IN LISTS kernels)
            cmake_path(ABSOLUTE_PATH kernel BASE_DIRECTORY ${layer})
            target_sources(web-fused-kernels PRIVATE ${kernel})
        endforeach()
    endif()
endforeach()

foreach(variant exact fused)
    add_executable(frusta-${variant})
    set_target_properties(frusta-${variant} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${site})
    target_link_libraries(frusta-${variant} PRIVATE web-module)
    # -O1 leaves out Binaryen's optimizer, of which conda-forge pairs an older release with Emscripten than it expects.
    target_link_options(frusta-${variant} PRIVATE -O1 --no-entry -sEXPORT_ES6 -sENVIRONMENT=web -sASSERTIONS=0
        -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sDYNAMIC_EXECUTION=0
        -sEXPORTED_FUNCTIONS=_malloc,_free -sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString)
endforeach()
target_link_libraries(frusta-fused PRIVATE web-fused-kernels)

add_custom_target(page ALL COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/page ${site} VERBATIM)
