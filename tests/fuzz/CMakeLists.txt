if(NOT TARGET frusta-cli)
    return()
endif()

if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
    # Tracing the kernels' comparisons makes them many times slower, and leads to no new input.
    foreach(isa ${FRUSTA_ISAS})
        target_compile_options(frusta-raster-${isa} PRIVATE -fno-sanitize-coverage=trace-cmp)
        target_compile_options(frusta-cpu-${isa} PRIVATE -fno-sanitize-coverage=trace-cmp)
    endforeach()
endif()

set(has_libfuzzer FALSE)
if(CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_FLAGS MATCHES "-fsanitize=address")
    set(has_libfuzzer TRUE)
endif()

# Compiled only for a fuzzer that links them, but listed in every build for the lint.
function(frusta_add_fuzz_objects name)
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
    frusta_set_options(${name})
    target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(${name} PUBLIC frusta-cli-common)
endfunction()

frusta_add_fuzz_objects(fuzz-harness choices.c harness.c model.c)
frusta_add_fuzz_objects(fuzz-mutator mutator.c)

# libFuzzer adds to the first folder that it is given, so each pass starts from a new one.
set(corpus ${CMAKE_CURRENT_BINARY_DIR}/corpus)
if(has_libfuzzer)
    target_compile_options(fuzz-harness PRIVATE -fno-sanitize=fuzzer-no-link)
    target_compile_options(fuzz-mutator PRIVATE -fno-sanitize=fuzzer-no-link)
    add_custom_target(fuzzers)
    add_test(NAME fuzz-write-seeds COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/write_seeds.py ${corpus})
    add_test(NAME fuzz-remove-seeds COMMAND ${CMAKE_COMMAND} -E rm -rf ${corpus})
    set_tests_properties(fuzz-write-seeds PROPERTIES FIXTURES_SETUP fuzz-seeds)
    set_tests_properties(fuzz-remove-seeds PROPERTIES FIXTURES_CLEANUP fuzz-seeds)
endif()

# frusta_add_fuzzer(NAME RUNS count [SOURCES file...] [LIBRARIES target...])
function(frusta_add_fuzzer name)
    cmake_parse_arguments(PARSE_ARGV 1 FUZZER "" "RUNS" "SOURCES;LIBRARIES")
    frusta_add_fuzz_objects(fuzz-${name}-objects targets/${name}.c ${FUZZER_SOURCES})
    if(NOT has_libfuzzer)
        return()
    endif()
    target_compile_options(fuzz-${name}-objects PRIVATE -fsanitize=fuzzer-no-link)
    add_executable(fuzz-${name})
    set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    target_link_libraries(fuzz-${name} PRIVATE fuzz-${name}-objects fuzz-harness ${FUZZER_LIBRARIES})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz-${name})

    # The library may have no coverage to tell the seeds apart by, so all are kept. Operands that were compared include
    # addresses, which would make each pass different.
    add_test(NAME fuzz-${name} COMMAND fuzz-${name} ${corpus}/${name}
        -seed=1 -runs=${FUZZER_RUNS} -keep_seed=1 -entropic=0 -use_cmp=0 -use_memmem=0 -reload=0 -print_funcs=0)
    set_tests_properties(fuzz-${name} PROPERTIES LABELS fuzz FIXTURES_REQUIRED fuzz-seeds)
endfunction()

foreach(name obj stl ply xyz archive gltf cameras)
    frusta_add_fuzzer(${name} RUNS 2500 LIBRARIES fuzz-mutator)
endforeach()
frusta_add_fuzzer(3mf RUNS 1500 LIBRARIES fuzz-mutator z)
set(draw_reader draw_file.c json_fields.c json_text.c matrix_reading.c)
list(TRANSFORM draw_reader PREPEND ${PROJECT_SOURCE_DIR}/src/cli/explain/)
frusta_add_fuzzer(explain RUNS 1000 LIBRARIES fuzz-mutator SOURCES ${draw_reader})
frusta_add_fuzzer(draw RUNS 1000 SOURCES draw_parts.c draw_shaders.c)
