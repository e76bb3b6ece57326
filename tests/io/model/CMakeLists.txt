foreach(subject determinism large load memory mtl obj ply stl)
    frusta_add_test(model-${subject} SOURCES ${subject}_test.c fixture.c LIBRARIES frusta-io)
endforeach()
frusta_add_test(model-gltf SOURCES gltf_test.c fixture.c LIBRARIES frusta-io meshoptimizer::meshoptimizer)
frusta_add_test(model-number SOURCES number_test.c LIBRARIES frusta-io)
frusta_add_test(model-plain_lines SOURCES plain_lines_test.c LIBRARIES frusta-io)

frusta_use_locale(de_DE ISO-8859-1 test-model-load test-model-gltf) # for its decimal comma
# Few machines have a locale with a decimal comma installed, so one is built. Without its source, that test is skipped.
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(NOT EXISTS ${locales}/de_DE/LC_NUMERIC)
    file(MAKE_DIRECTORY ${locales})
    execute_process(COMMAND localedef -i de_DE -f ISO-8859-1 ${locales}/de_DE OUTPUT_QUIET ERROR_QUIET)
endif()
set_property(TARGET test-model-load test-model-gltf APPEND PROPERTY COMPILE_DEFINITIONS COMMA_LOCALE_FOLDER="${locales}")

if(WIN32)
    enable_language(RC)
    target_sources(test-model-load PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/windows/utf8.rc)
endif()
