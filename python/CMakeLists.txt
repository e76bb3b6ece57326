# Both libraries as the one shared object that the Python package loads. setup.py puts it in the wheel.
if(NOT TARGET frusta-io)
    return()
endif()

add_library(frusta-python MODULE EXCLUDE_FROM_ALL)
set_target_properties(frusta-python PROPERTIES OUTPUT_NAME frusta BUILD_WITH_INSTALL_RPATH ON)
frusta_take_objects(frusta-python frusta frusta-io)
target_link_libraries(frusta-python PRIVATE frusta-io) # for what that links in turn
frusta_export(frusta-python ${FRUSTA_CORE_HEADERS} ${FRUSTA_IO_HEADERS})

if(TARGET frusta-converters) # which go beside it in the wheel
    add_dependencies(frusta-python frusta-converters)
endif()

if(TARGET frusta-exr AND FRUSTA_OWN_FOLDER) # likewise
    set_target_properties(frusta-python PROPERTIES FRUSTA_FINDS_EXR_MODULE ON INSTALL_RPATH $ORIGIN)
    add_custom_command(TARGET frusta-python POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:frusta-exr> $<TARGET_FILE_NAME:frusta-exr> VERBATIM)
endif()
