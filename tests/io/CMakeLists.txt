if(NOT TARGET frusta-io)
    return()
endif()

frusta_add_test(image-files SOURCES image_test.c LIBRARIES frusta-io PkgConfig::FRUSTA_CODECS)
frusta_add_test(camera-files SOURCES camera_test.c LIBRARIES frusta-io)
add_subdirectory(model)
