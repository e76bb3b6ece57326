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
    set(map ${CMAKE_CURRENT_BINARY_DIR}/${target}.map)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteVersionScript.cmake)
    add_custom_command(OUTPUT ${map}
        COMMAND ${CMAKE_COMMAND} "-DHEADERS=${headers}" -DPUBLIC=FRUSTA_${FRUSTA_ABI}
            -DPRIVATE=$<$<BOOL:${EXPORT_FOR_IO}>:FRUSTA_PRIVATE_${PROJECT_VERSION}> -DOUTPUT=${map} -P ${script}
        DEPENDS ${headers} ${script} VERBATIM)
    target_sources(${target} PRIVATE ${map})
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${map})
    # Calls within a library go straight to its own functions, as they do in a static link.
    target_link_options(${target} PRIVATE LINKER:--version-script=${map} LINKER:-Bsymbolic-functions)
endfunction()
