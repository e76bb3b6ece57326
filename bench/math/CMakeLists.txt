# The math beside cglm and GLM. Every library's entries have the same flags, and the compiler's defaults otherwise.
enable_language(CXX)
find_path(CGLM_INCLUDE_DIR cglm/cglm.h REQUIRED)
find_path(GLM_INCLUDE_DIR glm/glm.hpp REQUIRED)
set(FRUSTA_BENCH_FLAGS -O3 -march=native CACHE STRING "Flags of the math benchmark's entries")

add_library(bench-math-entries OBJECT frusta.c cglm.c glm.cpp)
add_library(bench-math-glm-aligned OBJECT glm.cpp)
target_compile_definitions(bench-math-glm-aligned PRIVATE GLM_FORCE_INTRINSICS GLM_FORCE_DEFAULT_ALIGNED_GENTYPES)
foreach(entries bench-math-entries bench-math-glm-aligned)
    target_include_directories(${entries} PRIVATE ${PROJECT_SOURCE_DIR}/include)
    target_include_directories(${entries} SYSTEM PRIVATE ${CGLM_INCLUDE_DIR} ${GLM_INCLUDE_DIR})
    target_compile_options(${entries} PRIVATE ${FRUSTA_BENCH_FLAGS} -Wall -Wextra)
endforeach()

add_executable(bench-math main.c inputs.c)
frusta_set_options(bench-math)
target_link_libraries(bench-math PRIVATE bench-math-entries bench-math-glm-aligned frusta)
