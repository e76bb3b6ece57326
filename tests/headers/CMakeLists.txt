# Every public header compiles alone, and twice over, as C11 and as C++11 with strict warnings.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include/*.h)
set(includers)
foreach(header IN LISTS headers)
    file(CONFIGURE OUTPUT ${header}.c CONTENT "#include <${header}>\n#include <${header}>\n")
    list(APPEND includers ${CMAKE_CURRENT_BINARY_DIR}/${header}.c)
endforeach()

set(flags -fsyntax-only -I${PROJECT_SOURCE_DIR}/include -Werror -Wall -Wextra -Wpedantic -Wshadow -Wconversion
    -Wsign-conversion -Wcast-qual -Wcast-align -Wundef -Wvla)
add_test(NAME headers-c COMMAND ${CMAKE_C_COMPILER} -std=c11 ${flags} -Wstrict-prototypes ${includers})
if(CMAKE_CXX_COMPILER)
    add_test(NAME headers-cxx COMMAND ${CMAKE_CXX_COMPILER} -x c++ -std=c++11 ${flags} ${includers})
endif()

# For beside_windows.c, which every build lints.
list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n" OUTPUT_VARIABLE lines)
string(JOIN "" lines ${lines})
file(CONFIGURE OUTPUT every_header.h CONTENT "${lines}")

if(WIN32)
    include(windows.cmake)
endif()
