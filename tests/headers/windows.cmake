# The headers beside windows.h, with MinGW's GCC and with Clang in its MSVC mode.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_program(FRUSTA_CLANG clang REQUIRED)
find_path(FRUSTA_MINGW_HEADERS windows.h REQUIRED)

add_test(NAME headers-windows-names
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_names.py ${CMAKE_C_COMPILER})

# MinGW's headers stand in for Microsoft's. They need __GNUC__, so each is wrapped to define it for that header alone.
foreach(header cmocka d3d11 float inttypes math setjmp stdarg stddef stdint string windows windowsx)
    file(CONFIGURE OUTPUT msvc/${header}.h @ONLY CONTENT [[
#pragma push_macro("__GNUC__")
#pragma push_macro("__GNUC_MINOR__")
#define __GNUC__ 12
#define __GNUC_MINOR__ 0
#include_next <@header@.h>
#pragma pop_macro("__GNUC_MINOR__")
#pragma pop_macro("__GNUC__")
]])
endforeach()

set(gcc_c ${CMAKE_C_COMPILER} -std=c11)
set(gcc_cxx ${CMAKE_CXX_COMPILER} -x c++ -std=c++11)
set(msvc ${FRUSTA_CLANG} --target=x86_64-pc-windows-msvc -isystem ${CMAKE_CURRENT_BINARY_DIR}/msvc
    -isystem ${FRUSTA_MINGW_HEADERS} -D__CRT__NO_INLINE) # or MinGW's inline functions are defined twice
set(msvc_c ${msvc} -std=c11)
set(msvc_cxx ${msvc} -x c++ -std=c++14) # the oldest that MSVC has

foreach(compiler gcc_c gcc_cxx msvc_c msvc_cxx)
    string(REPLACE _ - name headers-windows-${compiler})
    set(compile ${${compiler}} ${flags} -I${CMAKE_CURRENT_BINARY_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/beside_windows.c)
    add_test(NAME ${name}-first COMMAND ${compile} -DWINDOWS_FIRST)
    add_test(NAME ${name}-first-nominmax COMMAND ${compile} -DWINDOWS_FIRST -DNOMINMAX)
    add_test(NAME ${name}-last COMMAND ${compile})
    add_test(NAME ${name}-last-nominmax COMMAND ${compile} -DNOMINMAX)
endforeach()
add_test(NAME headers-msvc-c COMMAND ${msvc_c} ${flags} ${includers})
add_test(NAME headers-msvc-cxx COMMAND ${msvc_cxx} ${flags} ${includers})

frusta_add_test(headers-windows-program SOURCES beside_windows.c)
target_include_directories(test-headers-windows-program PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

# frusta_add_msvc_test(NAME SOURCE FLAG...)
# Compiles a test in MSVC mode, and links it with the library that GCC built.
function(frusta_add_msvc_test name source)
    cmake_path(ABSOLUTE_PATH source)
    set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.obj)
    list(TRANSFORM CMOCKA_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE cmocka)
    add_custom_command(OUTPUT ${object}
        COMMAND ${msvc_c} -O2 ${ARGN} -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/src
            -I${PROJECT_SOURCE_DIR}/tests -I${CMAKE_CURRENT_BINARY_DIR} ${cmocka}
            -MD -MF ${object}.d -c ${source} -o ${object}
        DEPENDS ${source} DEPFILE ${object}.d VERBATIM)
    frusta_add_test(${name} SOURCES ${object})
    set_target_properties(test-${name} PROPERTIES LINKER_LANGUAGE C)
endfunction()

# With the DLL alone, and as Microsoft's linker has it: no data is imported without `dllimport`.
frusta_add_msvc_test(headers-msvc-program beside_windows.c -DWINDOWS_FIRST)
set_target_properties(test-headers-msvc-program PROPERTIES LINK_LIBRARIES frusta-shared)
target_link_options(test-headers-msvc-program PRIVATE LINKER:--disable-auto-import)

# The inline math keeps its promises of the same bits.
frusta_add_msvc_test(headers-msvc-determinism ../math/determinism_test.c -ffp-contract=off)
frusta_add_msvc_test(headers-msvc-steady ../math/steady_test.c)
frusta_add_msvc_test(headers-msvc-steady-reordered ../math/steady_test.c
    -march=native -funsafe-math-optimizations -ffp-contract=fast)
