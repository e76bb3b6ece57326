if(NOT TARGET frusta-io)
    return()
endif()

frusta_add_test(image-files SOURCES image_test.c LIBRARIES frusta-io PkgConfig::FRUSTA_CODECS)
add_subdirectory(model)
