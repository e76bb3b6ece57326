# The options of every target in the project.
function(frusta_set_options target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11
        C_STANDARD_REQUIRED ON
        C_EXTENSIONS OFF
        C_VISIBILITY_PRESET hidden
        POSITION_INDEPENDENT_CODE ON)
    target_compile_definitions(${target} PRIVATE _GNU_SOURCE)
    # The same input gives the same bytes only if a multiply and an add fuse where the source says, and nowhere else.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-fast-math -fno-math-errno)
    if(CMAKE_C_COMPILER_ID STREQUAL GNU)
        # GCC 12.2 splits a loop that fills an array of structs, and then zeroes members that it has already set.
        target_compile_options(${target} PRIVATE -fno-tree-loop-distribution)
    endif()
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64 AND CMAKE_C_COMPILER_ID STREQUAL GNU)
        # GCC 12.2 crashes when it vectorizes a loop that takes the least or greatest with these.
        target_compile_options(${target} PRIVATE -fno-builtin-fmin -fno-builtin-fmax -fno-builtin-fminf -fno-builtin-fmaxf)
    endif()
    if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
        # Windows aligns the stack to 16 bytes, and GCC spills wider vectors there as if it were more: its bug 54412.
        target_compile_options(${target} PRIVATE -Wa,-muse-unaligned-vector-move)
    endif()
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
        -Wno-missing-field-initializers -Wformat=2 -Wundef -Wvla $<$<BOOL:${FRUSTA_WARNINGS_AS_ERRORS}>:-Werror>)
    if(MINGW) # whose isfinite and isnan set it off
        target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
endfunction()
