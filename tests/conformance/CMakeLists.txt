include(xna.cmake)

# Reports that the comparisons with real drivers are left out, which is a failure where every test must run.
function(frusta_lacks_drivers what)
    set(reason "no ${what}, so the comparisons with real drivers are left out")
    message(STATUS "Frusta: ${reason}")
    add_test(NAME conformance-drivers COMMAND sh -c "echo '${reason}'; test \"$CI\" = true && exit 1; exit 77")
    set_tests_properties(conformance-drivers PROPERTIES LABELS conformance SKIP_RETURN_CODE 77)
endfunction()

# frusta_add_conformance_test(SUBJECT [LIBRARY...])
function(frusta_add_conformance_test subject)
    frusta_add_test(conformance-${subject} SOURCES ${subject}_test.c LIBRARIES frusta-conformance ${ARGN}
        LABELS conformance)
endfunction()

# frusta_compare_with_drivers(SOURCE...)
# Adds the library frusta-conformance with those drivers, and the tests that every API takes.
function(frusta_compare_with_drivers)
    add_library(frusta-conformance STATIC api.c compare.c leeway.c seeded.c ../raster/rig.c drivers/frusta.c ${ARGN})
    frusta_set_options(frusta-conformance)
    target_include_directories(frusta-conformance PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests
        INTERFACE ${PROJECT_SOURCE_DIR}/examples)
    target_link_libraries(frusta-conformance PUBLIC frusta PkgConfig::CMOCKA PRIVATE frusta-test-support)
    foreach(subject blend camera coverage depth lines shading stencil)
        frusta_add_conformance_test(${subject})
    endforeach()
    if(TARGET examples-common)
        frusta_add_conformance_test(crates examples-common)
    endif()
endfunction()

if(WIN32)
    include(wine.cmake)
else()
    include(mesa.cmake)
endif()
