if(NOT TARGET frusta-io)
    return()
endif()

add_subdirectory(model)
