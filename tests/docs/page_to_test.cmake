# Writes a cmocka program from a page of the manual: cmake -DPAGE=... -DHEADER=... -DOUTPUT=... -P page_to_test.cmake
# Each block of C is the body of a test, and `#line` sends the compiler's and cmocka's messages back to the page.
# A block that starts with `typedef` or `static` stands outside the tests, for the later ones to use.
cmake_minimum_required(VERSION 3.21)

file(READ ${PAGE} page)
set(source "#include \"${HEADER}\"\n#include \"support/test.h\"\n\n#undef assert\n#define assert assert_true\n\n")

# Functions, types and constants all have a type, so this compiles only if each name is declared or a macro.
string(REGEX MATCHALL "[A-Za-z0-9_]+" names "${page}")
list(FILTER names INCLUDE REGEX "^(fr|FR)_")
list(REMOVE_DUPLICATES names)
foreach(name IN LISTS names)
    string(APPEND source "#ifndef ${name}\ntypedef __typeof__(${name}) *mention_of_${name};\n#endif\n")
endforeach()

set(line 1)
set(tests "")
while(page MATCHES "\n```c\n")
    string(FIND "${page}" "\n```c\n" start)
    math(EXPR start "${start} + 6")
    string(SUBSTRING "${page}" 0 ${start} before)
    string(SUBSTRING "${page}" ${start} -1 page)
    string(FIND "${page}" "```" end)
    string(SUBSTRING "${page}" 0 ${end} example)
    string(REGEX REPLACE "[^\n]" "" newlines "${before}")
    string(LENGTH "${newlines}" skipped)
    math(EXPR line "${line} + ${skipped}")
    if(example MATCHES "^(typedef|static) ")
        string(APPEND source "\n#line ${line} \"${PAGE}\"\n${example}")
        continue()
    endif()
    string(APPEND source "\nTEST(example_at_line_${line}) {\n#line ${line} \"${PAGE}\"\n${example}}\n")
    string(APPEND tests "        cmocka_unit_test(example_at_line_${line}),\n")
endwhile()
if(NOT tests)
    message(FATAL_ERROR "${PAGE} has no C examples")
endif()

file(WRITE ${OUTPUT} "${source}
int main(void) {
    const struct CMUnitTest tests[] = {
${tests}    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
")
