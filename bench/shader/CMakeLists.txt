# A user's shaders beside the stock effect. They have ordinary flags, and none of the project's own.
set(FRUSTA_SHADER_FLAGS -O2 CACHE STRING "Flags of the shader benchmark's shaders")

foreach(build vector scalar)
    add_library(bench-shader-${build} OBJECT EXCLUDE_FROM_ALL shaders.c)
    target_link_libraries(bench-shader-${build} PRIVATE frusta)
    target_compile_definitions(bench-shader-${build} PRIVATE SHADERS=${build}_shaders)
    target_compile_options(bench-shader-${build} PRIVATE ${FRUSTA_SHADER_FLAGS} -Wall -Wextra)
endforeach()
target_compile_options(bench-shader-scalar PRIVATE -fno-tree-vectorize -fno-tree-slp-vectorize)

add_executable(bench-shader EXCLUDE_FROM_ALL main.c)
frusta_set_options(bench-shader)
target_link_libraries(bench-shader PRIVATE bench-shader-vector bench-shader-scalar frusta)
