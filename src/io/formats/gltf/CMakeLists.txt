frusta_link_codec(PkgConfig::FRUSTA_JANSSON
    FLAGS ${FRUSTA_JANSSON_LDFLAGS} STATIC_FLAGS ${FRUSTA_JANSSON_STATIC_LDFLAGS})
get_target_property(meshoptimizer_file meshoptimizer::meshoptimizer LOCATION)
frusta_link_codec(meshoptimizer::meshoptimizer FILE ${meshoptimizer_file})

if(FRUSTA_HAS_DRACO)
    target_sources(${io_library} PRIVATE draco.cpp)
    target_compile_definitions(${io_library} PRIVATE FR_HAS_DRACO)
    target_include_directories(${io_library} SYSTEM PRIVATE ${FRUSTA_DRACO_INCLUDE_DIR})
    frusta_link_codec(${FRUSTA_DRACO_LIBRARY} FILE ${FRUSTA_DRACO_LIBRARY})
    # CMake adds the C++ runtime only in a project that has C++ enabled, which a user's need not.
    set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(FILTER cxx_runtime INCLUDE REGEX "^(std)?c\\+\\+")
    foreach(library IN LISTS cxx_runtime)
        frusta_link_codec(${library} FLAGS -l${library})
    endforeach()
    set_target_properties(${io_library} PROPERTIES CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden)
endif()
