foreach(subject determinism large load memory mtl obj ply stl)
    frusta_add_test(model-${subject} SOURCES ${subject}_test.c fixture.c LIBRARIES frusta-io)
endforeach()
frusta_add_test(model-gltf SOURCES gltf_test.c fixture.c LIBRARIES frusta-io meshoptimizer::meshoptimizer)
frusta_add_test(model-number SOURCES number_test.c LIBRARIES frusta-io)
frusta_add_test(model-plain_lines SOURCES plain_lines_test.c LIBRARIES frusta-io)

frusta_use_locale(de_DE ISO-8859-1 test-model-load test-model-gltf) # for its decimal comma

if(WIN32)
    enable_language(RC)
    target_sources(test-model-load PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/windows/utf8.rc)
endif()
