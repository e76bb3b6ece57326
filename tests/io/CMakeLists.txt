if(NOT TARGET frusta-io)
    return()
endif()

frusta_add_test(image-files SOURCES image_test.c LIBRARIES frusta-io PkgConfig::FRUSTA_CODECS)
frusta_use_locale(tr_TR ISO-8859-9 test-image-files)
frusta_add_test(camera-files SOURCES camera_test.c LIBRARIES frusta-io)
frusta_add_test(movie-files SOURCES movie_test.c model/fixture.c LIBRARIES frusta-io)
add_subdirectory(model)

add_executable(load-image load_image.c)
frusta_set_options(load-image)
set_target_properties(load-image PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${FRUSTA_TEST_PROGRAMS})
target_link_libraries(load-image PRIVATE frusta-io)
