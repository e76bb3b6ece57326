# Some of the tests again, on other machines and under ThreadSanitizer. The Makefile's test-ports and test-threads build
# the target tests-GROUP, and run `ctest -C GROUP -L GROUP`. A plain ctest leaves them out.

# frusta_add_to_group(GROUP TESTS name... [LAUNCHER word...])
function(frusta_add_to_group group)
    cmake_parse_arguments(PARSE_ARGV 1 GROUP "" "" "TESTS;LAUNCHER")
    if(NOT TARGET tests-${group})
        add_custom_target(tests-${group})
    endif()
    foreach(name IN LISTS GROUP_TESTS)
        add_dependencies(tests-${group} test-${name})
        add_test(NAME ${group}:${name} CONFIGURATIONS ${group} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
            COMMAND ${GROUP_LAUNCHER} $<TARGET_FILE:test-${name}>)
        set_tests_properties(${group}:${name} PROPERTIES LABELS ${group} ENVIRONMENT FRUSTA_TEST_ONCE=1)
    endforeach()
endfunction()

function(frusta_add_pytest_to_group group name launcher)
    add_test(NAME ${group}:${name} CONFIGURATIONS ${group} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
        COMMAND ${launcher} ${CMAKE_COMMAND} -E env PYTHONDONTWRITEBYTECODE=1 FRUSTA_HAS_DRACO=$<BOOL:${FRUSTA_HAS_DRACO}> ${ARGN})
    set_tests_properties(${group}:${name} PROPERTIES LABELS ${group})
endfunction()

# What other builds take in the place of a part that they lack. This one only lints it.
set(substitutes base/os/no_threads.c io/formats/converted/no_converters.c io/image/no_codecs.c)
list(TRANSFORM substitutes PREPEND ${PROJECT_SOURCE_DIR}/src/)
add_library(frusta-substitutes OBJECT EXCLUDE_FROM_ALL ${substitutes})
frusta_set_options(frusta-substitutes)
target_include_directories(frusta-substitutes PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)

if(TARGET frusta-io)
    add_executable(load-each-format EXCLUDE_FROM_ALL importers_alone/load_each_format.c) # which this build only lints
    frusta_set_options(load-each-format)
    target_link_libraries(load-each-format PRIVATE frusta-io)
endif()

# This one is in the plain ctest. It builds the libraries again, so the sanitizers' builds leave it out.
if(TARGET frusta-io AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize")
    add_test(NAME importers-alone COMMAND ${CMAKE_CTEST_COMMAND}
        --build-and-test ${CMAKE_CURRENT_SOURCE_DIR}/importers_alone ${CMAKE_CURRENT_BINARY_DIR}/importers_alone
        --build-generator ${CMAKE_GENERATOR} --build-noclean
        --build-options -DCMAKE_C_COMPILER=${CMAKE_C_COMPILER} -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}
            -DFRUSTA_WARNINGS_AS_ERRORS=${FRUSTA_WARNINGS_AS_ERRORS}
        --test-command ${CMAKE_CTEST_COMMAND} --output-on-failure --no-tests=error)
endif()

set(pinned math-determinism raster-determinism render-determinism model-determinism)
set(pytest ${FRUSTA_PYTEST} -q -p no:cacheprovider)
set(this_build FRUSTA_BUILD=${PROJECT_BINARY_DIR})

if(CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    frusta_add_to_group(arm64 LAUNCHER ${CMAKE_CROSSCOMPILING_EMULATOR} TESTS ${pinned}
        base-context base-simd batch math-xna scene-normals camera-files image-files movie-files
        model-gltf model-load model-mtl model-number model-obj model-plain_lines model-ply model-stl)
    add_dependencies(tests-arm64 frusta-cli)
    list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
    # $FRUSTA_BUILD, the native build to compare with, comes from the Makefile.
    frusta_add_pytest_to_group(arm64 cli "" "FRUSTA_OTHER=${emulator} $<TARGET_FILE:frusta-cli>"
        ${pytest} tests/ports/test_same_bytes.py)
elseif(TARGET frusta-cli AND NOT CMAKE_CROSSCOMPILING)
    set(old_cpu qemu-x86_64 -cpu qemu64) # with nothing past SSE3, where libm and the codecs take other paths too
    frusta_add_to_group(no-avx LAUNCHER ${old_cpu} TESTS ${pinned})
    add_dependencies(tests-no-avx frusta-cli)
    if(TARGET draco-tent)
        add_dependencies(tests-no-avx draco-tent)
    endif()
    list(JOIN old_cpu " " old_cpu)
    frusta_add_pytest_to_group(no-avx cli "" ${this_build} "FRUSTA_OTHER=${old_cpu} $<TARGET_FILE:frusta-cli>"
        ${pytest} tests/ports/test_same_bytes.py tests/ports/test_no_avx.py
        -k "not high") # whose soft shadows take minutes with FMA emulated in software

    # ThreadSanitizer needs the addresses to itself that a recent kernel's random layout can take.
    set(fixed_layout setarch -R)
    frusta_add_to_group(threads LAUNCHER ${fixed_layout} TESTS
        base-parallel base-tasks image-files model-gltf model-large process-memory process-threads raster-determinism
        render-determinism render-kept_shadows render-views scene-framing scene-normals)
    add_dependencies(tests-threads frusta-cli)
    frusta_add_pytest_to_group(threads cli "${fixed_layout}" ${this_build} ${pytest} tests/cli/test_batch.py
        tests/gltf/test_motion.py tests/gltf/test_side_by_side.py)
endif()
