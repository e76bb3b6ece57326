# Fails unless the compiler reports, at plain -O2, that it vectorized every FR_EACH_LANE of some users' shaders:
# cmake -DCOMPILER=... -DCOMPILER_ID=... -DROOT=... -P loops_vectorize.cmake
cmake_minimum_required(VERSION 3.21)

set(report -Rpass=loop-vectorize)
if(COMPILER_ID STREQUAL GNU)
    set(report -fopt-info-vec-optimized)
endif()

foreach(source bench/shader/shaders.c examples/gbuffer.c examples/xna_effects/dual_texture.c
        examples/xna_effects/environment_map.c examples/xna_effects/skinned.c)
    execute_process(COMMAND ${COMPILER} -O2 -Iinclude ${report} -S ${source} -o /dev/null
        WORKING_DIRECTORY ${ROOT} ERROR_VARIABLE remarks COMMAND_ERROR_IS_FATAL ANY)
    execute_process(COMMAND grep -no FR_EACH_LANE ${source}
        WORKING_DIRECTORY ${ROOT} OUTPUT_VARIABLE loops COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "[0-9]+" lines "${loops}")
    foreach(line IN LISTS lines)
        if(NOT remarks MATCHES "${source}:${line}:[^\n]*(loop vectorized|vectorized loop)")
            message(SEND_ERROR "${source}:${line}: the loop stays scalar")
        endif()
    endforeach()
endforeach()
