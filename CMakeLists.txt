cmake_minimum_required(VERSION 3.21)
project(Frusta VERSION 0.1.0 LANGUAGES C)

option(FRUSTA_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(FRUSTA_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(FRUSTA_BUILD_MATH_BENCH "Build the math benchmark, which needs C++, cglm and GLM" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
include(cmake/CompilerOptions.cmake)
include(cmake/Kernels.cmake)
find_package(Threads REQUIRED)

add_library(frusta STATIC)
frusta_set_options(frusta)
target_include_directories(frusta PUBLIC include PRIVATE src)
target_link_libraries(frusta PUBLIC Threads::Threads m)
foreach(layer base math batch raster scene frame cpu render)
    add_subdirectory(src/${layer})
endforeach()

if(CMAKE_C_COMPILER_ID STREQUAL GNU)
    # GCC 12's vectorizer can drop a conversion to float that is followed by one back to double. These layers rely on
    # such roundings, and the same bytes must come from every compiler.
    file(GLOB narrowing_sources CONFIGURE_DEPENDS src/scene/*.c src/frame/*.c)
    set_source_files_properties(${narrowing_sources} PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()

add_subdirectory(src/io)
add_subdirectory(src/cli)
add_subdirectory(src/viewer)
add_subdirectory(examples)
include(cmake/Install.cmake)

if(FRUSTA_BUILD_TESTS)
    enable_testing()
    include(cmake/Pytest.cmake)
    add_subdirectory(tests)
endif()
if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(bench/shader)
endif()
if(FRUSTA_BUILD_MATH_BENCH)
    add_subdirectory(bench/math)
endif()
