if(NOT TARGET frusta-cli)
    return()
endif()

add_executable(mistreat mistreat.c ../io/model/fixture.c)
frusta_set_options(mistreat)
set_target_properties(mistreat PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${FRUSTA_TEST_PROGRAMS})
target_include_directories(mistreat PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(mistreat PRIVATE frusta-io frusta PkgConfig::CMOCKA)

frusta_add_pytest(hostile)
if(TEST hostile)
    string(REGEX MATCH "-fsanitize" sanitizes "${CMAKE_C_FLAGS}")
    set_property(TEST hostile APPEND PROPERTY ENVIRONMENT
        "FRUSTA_HAS_DRACO=$<BOOL:${FRUSTA_HAS_DRACO}>" "FRUSTA_SANITIZES=$<BOOL:${sanitizes}>")
endif()
