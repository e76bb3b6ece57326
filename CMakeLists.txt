cmake_minimum_required(VERSION 3.21)
project(Frusta VERSION 0.1.0 LANGUAGES C)

option(FRUSTA_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)
option(FRUSTA_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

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
foreach(layer base math raster scene frame cpu render)
    add_subdirectory(src/${layer})
endforeach()

add_subdirectory(src/io)
add_subdirectory(src/cli)
add_subdirectory(examples)
include(cmake/Install.cmake)

if(FRUSTA_BUILD_TESTS)
    enable_testing()
    include(cmake/Pytest.cmake)
    add_subdirectory(tests)
endif()
