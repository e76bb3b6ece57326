# What the shared libraries export. This number is in their sonames, and rises with any release that changes a public
# struct's layout or a function's signature, or that removes a function.
set(FRUSTA_ABI 1)

set(FRUSTA_IO_HEADERS ${PROJECT_SOURCE_DIR}/include/frusta/io.h)
file(GLOB_RECURSE FRUSTA_CORE_HEADERS CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.h)
list(REMOVE_ITEM FRUSTA_CORE_HEADERS ${FRUSTA_IO_HEADERS})

# frusta_export(TARGET [FOR_IO] header...)
# Exports the headers' symbols as the version FRUSTA_${FRUSTA_ABI}, and hides the rest. With FOR_IO, the functions
# marked FR_FOR_IO get a version that names the release, so the loader refuses to mix two releases' libraries.
function(frusta_export target)
    cmake_parse_arguments(PARSE_ARGV 1 EXPORT FOR_IO "" "")
    set(headers ${EXPORT_UNPARSED_ARGUMENTS})
    if(EXPORT_FOR_IO)
        file(GLOB_RECURSE internal_headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/*.h)
        list(APPEND headers ${internal_headers})
    endif()
    set(list ${CMAKE_CURRENT_BINARY_DIR}/${target}${FRUSTA_EXPORTS_SUFFIX})
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteExports.cmake)
    add_custom_command(OUTPUT ${list}
        COMMAND ${CMAKE_COMMAND} "-DHEADERS=${headers}" -DPUBLIC=FRUSTA_${FRUSTA_ABI}
            -DPRIVATE=FRUSTA_PRIVATE_${PROJECT_VERSION} -DOUTPUT=${list} -P ${script}
        DEPENDS ${headers} ${script} VERBATIM)
    target_sources(${target} PRIVATE ${list})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${list})
    frusta_link_exports(${target} ${list})
endfunction()

# Gives TARGET every object of the static libraries that follow, which no two linkers have the same option for.
function(frusta_take_objects target)
    foreach(archive IN LISTS ARGN)
        get_target_property(borrowed ${archive} SOURCES)
        list(FILTER borrowed INCLUDE REGEX "^\\$<TARGET_OBJECTS:")
        target_sources(${target} PRIVATE $<TARGET_OBJECTS:${archive}> ${borrowed})
    endforeach()
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
    if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize") # whose runtime is in the program
        target_link_options(${target} PRIVATE ${FRUSTA_LINK_WHOLE})
    endif()
endfunction()
